from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tweets", "0010_subscriptions")]

    # Nullable and without a default, so no row is rewritten.
    operations = [migrations.AddField("tweet", "language", models.TextField(null=True))]
