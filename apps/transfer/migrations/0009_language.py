from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("transfer", "0008_messages")]

    # Nullable and without a default, so no row is rewritten.
    operations = [migrations.AddField("stagedpost", "language", models.TextField(null=True))]
