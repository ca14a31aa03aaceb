import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Departure",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("erase_at", models.DateTimeField()),
                ("erasing", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("file", models.TextField(blank=True)),
                ("byte_count", models.BigIntegerField(default=0)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.TextField(
                        choices=[("x", "X/Twitter archive"), ("roost", "Roost export")]
                    ),
                ),
                ("file", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("reading", "Reading the archive"),
                            ("ready", "Ready to import"),
                            ("importing", "Importing"),
                            ("undoing", "Undoing"),
                            ("settling", "Finishing"),
                            ("done", "Imported"),
                            ("failed", "Stopped"),
                            ("undone", "Undone"),
                            ("discarded", "Discarded"),
                        ],
                        default="reading",
                    ),
                ),
                (
                    "outcome",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("reading", "Reading the archive"),
                            ("ready", "Ready to import"),
                            ("importing", "Importing"),
                            ("undoing", "Undoing"),
                            ("settling", "Finishing"),
                            ("done", "Imported"),
                            ("failed", "Stopped"),
                            ("undone", "Undone"),
                            ("discarded", "Discarded"),
                        ],
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("position", models.BigIntegerField(default=0)),
                ("total", models.IntegerField(default=0)),
                ("preview", models.JSONField(default=dict)),
                ("report", models.JSONField(default=dict)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedPost",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "user_id",
                        "origin",
                        "source_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "origin",
                    models.TextField(
                        choices=[("x", "X/Twitter archive"), ("roost", "Roost export")]
                    ),
                ),
                ("source_id", models.BigIntegerField()),
                ("post_id", models.BigIntegerField()),
                (
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="transfer.import",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PendingList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("follow", "People to follow"),
                            ("block", "People to block"),
                            ("mute", "People to mute"),
                        ]
                    ),
                ),
                (
                    "member_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StagedNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("text", models.TextField()),
                (
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="transfer.import",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StagedPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("source_id", models.BigIntegerField()),
                ("answers", models.BigIntegerField(null=True)),
                ("replaced_by", models.BigIntegerField(null=True)),
                ("text", models.TextField()),
                ("photos", models.JSONField(null=True)),
                (
                    "run",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="transfer.import",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="import",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("state__in", ["reading", "ready", "importing", "undoing", "settling"])
                ),
                fields=("user",),
                name="one_open_import",
            ),
        ),
        migrations.AddIndex(
            model_name="importedpost",
            index=models.Index(fields=["run", "post_id"], name="imported_by_run"),
        ),
        migrations.AddConstraint(
            model_name="pendinglist",
            constraint=models.UniqueConstraint(fields=("user", "kind"), name="one_list_a_kind"),
        ),
        migrations.AddIndex(
            model_name="stagednote",
            index=models.Index(fields=["run", "created_at"], name="notes_in_order"),
        ),
        migrations.AddIndex(
            model_name="stagedpost",
            index=models.Index(fields=["run", "created_at", "source_id"], name="staged_in_order"),
        ),
    ]
