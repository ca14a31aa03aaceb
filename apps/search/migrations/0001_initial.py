import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="RisingTag",
            fields=[
                ("tag", models.TextField(db_collation="C", primary_key=True, serialize=False)),
                ("score", models.FloatField()),
                ("author_count", models.PositiveIntegerField()),
                (
                    "witness_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TagUse",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "tag",
                        "tweet_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("tag", models.TextField(db_collation="C")),
                ("tweet_id", models.BigIntegerField(db_index=True)),
                ("spelling", models.TextField()),
                ("quiet", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("tweet_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("terms", django.contrib.postgres.search.SearchVectorField()),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["terms"], gin_pending_list_limit=128, name="search_terms"
                    )
                ],
            },
        ),
    ]
