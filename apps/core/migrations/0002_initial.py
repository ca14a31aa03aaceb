import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_ids"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="IdempotencyKey",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "user_id",
                        "key",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.TextField()),
                ("request_digest", models.BinaryField()),
                ("created_id", models.BigIntegerField(db_index=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("task", models.TextField()),
                ("queue", models.TextField()),
                ("arguments", models.JSONField()),
                ("key", models.TextField(null=True)),
                ("delivers", models.BigIntegerField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "not_before",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("resend_at", models.DateTimeField()),
                ("attempts", models.IntegerField(db_default=0)),
                ("failures", models.IntegerField(db_default=0)),
                ("error", models.TextField(db_default="")),
                ("parked_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("parked_at", None)),
                        fields=["queue", "resend_at"],
                        name="job_overdue",
                    ),
                    models.Index(
                        condition=models.Q(("delivers__isnull", False)),
                        fields=["delivers"],
                        name="job_delivers",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("key__isnull", False)), fields=("key",), name="job_key"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                (
                    "epoch",
                    models.BigIntegerField(db_default=apps.core.ids.NextId(), editable=False),
                ),
                ("redis_replication_id", models.TextField(blank=True, editable=False)),
                (
                    "name",
                    models.TextField(db_default="Roost", default="Roost", verbose_name="name"),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True, db_default="", default="", verbose_name="description"
                    ),
                ),
                (
                    "rules",
                    models.TextField(blank=True, db_default="", default="", verbose_name="rules"),
                ),
                (
                    "sign_ups",
                    models.TextField(
                        choices=[
                            ("open", "Anyone can join"),
                            ("approval", "By a moderator’s approval"),
                            ("invitation", "By invitation only"),
                            ("closed", "Nobody can join"),
                        ],
                        db_default="open",
                        default="open",
                        verbose_name="sign-up",
                    ),
                ),
                (
                    "members_only",
                    models.BooleanField(
                        db_default=False, default=False, verbose_name="members only"
                    ),
                ),
            ],
            options={
                "verbose_name": "site settings",
                "verbose_name_plural": "site settings",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_site")
                ],
            },
        ),
    ]
