from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("comments", "0007_editing")]

    # Nullable and without a default, so no row is rewritten.
    operations = [migrations.AddField("comment", "language", models.TextField(null=True))]
