from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_joining")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="erased_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="left_public_threads",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
    ]
