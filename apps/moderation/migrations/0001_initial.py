import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FilterVersion",
            fields=[
                ("id", models.SmallIntegerField(default=1, primary_key=True, serialize=False)),
                ("version", models.UUIDField()),
            ],
        ),
        migrations.CreateModel(
            name="Case",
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
                            ("tweet", "Tweet"),
                            ("comment", "Comment"),
                            ("account", "Account"),
                        ],
                        verbose_name="about",
                    ),
                ),
                ("post_id", models.BigIntegerField(null=True)),
                (
                    "opened_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "outcome",
                    models.TextField(
                        choices=[
                            ("open", "Waiting for a moderator"),
                            ("actioned", "Action was taken"),
                            ("dismissed", "No rule was broken"),
                        ],
                        default="open",
                    ),
                ),
                ("decided_at", models.DateTimeField(null=True)),
                ("quiet_until", models.DateTimeField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "report",
                "verbose_name_plural": "reports",
                "permissions": [("moderate", "Can work at the moderation desk")],
            },
        ),
        migrations.CreateModel(
            name="FilterRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "scope",
                    models.TextField(
                        choices=[("word", "Word or phrase"), ("domain", "Link domain")],
                        verbose_name="matches",
                    ),
                ),
                ("pattern", models.TextField(verbose_name="word or domain")),
                (
                    "effect",
                    models.TextField(
                        choices=[("flag", "Flag for review"), ("refuse", "Refuse")],
                        verbose_name="effect",
                    ),
                ),
            ],
            options={
                "verbose_name": "filter rule",
                "constraints": [
                    models.UniqueConstraint(fields=("scope", "pattern"), name="rule_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "deed",
                    models.TextField(
                        choices=[
                            ("removal", "Removed"),
                            ("lock", "Locked a thread"),
                            ("warning", "Warned"),
                            ("read_only", "Made read-only"),
                            ("suspension", "Suspended"),
                            ("lift", "Lifted a sanction"),
                            ("restore", "Restored"),
                            ("unlock", "Unlocked a thread"),
                            ("uphold", "Upheld a report"),
                            ("dismiss", "Dismissed a report"),
                            ("reopen", "Reopened a report"),
                            ("grant", "Granted an appeal"),
                            ("refuse", "Refused an appeal"),
                            ("wave", "Cleaned up spam"),
                            ("undo_wave", "Undid a clean-up"),
                            ("note", "Added a note"),
                            ("edit_profile", "Edited a profile"),
                            ("deactivate", "Deactivated"),
                            ("reactivate", "Reactivated"),
                            ("appoint", "Appointed a moderator"),
                            ("dismiss_moderator", "Dismissed a moderator"),
                            ("add_rule", "Added to the filter"),
                            ("drop_rule", "Dropped from the filter"),
                            ("change_site", "Changed the site’s settings"),
                            ("approve_applicant", "Approved a sign-up"),
                            ("refuse_applicant", "Refused a sign-up"),
                            ("invite", "Made an invitation"),
                            ("revoke_invitation", "Revoked an invitation"),
                            ("retry_job", "Retried a job"),
                        ],
                        verbose_name="action",
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("tweet", "Tweet"),
                            ("comment", "Comment"),
                            ("account", "Account"),
                        ],
                    ),
                ),
                ("post_id", models.BigIntegerField(null=True)),
                ("reason", models.TextField(blank=True, verbose_name="reason")),
                ("detail", models.TextField(blank=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "moderator",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log",
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "category",
                    models.TextField(
                        choices=[
                            ("spam", "Spam or a scam"),
                            ("abuse", "Abuse or harassment"),
                            ("hate", "Hateful content"),
                            ("violence", "Threats or violence"),
                            ("privacy", "Private information"),
                            ("impersonation", "Impersonation"),
                            ("illegal", "Illegal content"),
                            ("other", "Something else"),
                        ]
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="moderation.case",
                    ),
                ),
                (
                    "reporter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sanction",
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
                            ("tweet", "Tweet"),
                            ("comment", "Comment"),
                            ("account", "Account"),
                        ],
                        verbose_name="about",
                    ),
                ),
                ("post_id", models.BigIntegerField(null=True)),
                (
                    "measure",
                    models.TextField(
                        choices=[
                            ("removal", "Removal"),
                            ("lock", "Thread lock"),
                            ("warning", "Warning"),
                            ("read_only", "Read-only"),
                            ("suspension", "Suspension"),
                        ]
                    ),
                ),
                ("reason", models.TextField()),
                ("until", models.DateTimeField(null=True)),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("lifted_at", models.DateTimeField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sanctions",
                        to="moderation.case",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "sanction",
            },
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "verdict",
                    models.TextField(
                        choices=[
                            ("open", "Waiting for a moderator"),
                            ("granted", "Granted"),
                            ("refused", "Refused"),
                        ],
                        default="open",
                    ),
                ),
                ("answer", models.TextField(blank=True)),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sanction",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appeal",
                        to="moderation.sanction",
                    ),
                ),
            ],
            options={
                "verbose_name": "appeal",
            },
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "originals",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "files",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "taken_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), db_index=True
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="moderation.case",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SweptPost",
            fields=[
                ("post_id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.TextField(
                        choices=[("tweet", "Tweet"), ("comment", "Comment"), ("account", "Account")]
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wave",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), size=None
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "moderator",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "spam clean-up",
            },
        ),
        migrations.AddField(
            model_name="sanction",
            name="wave",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sanctions",
                to="moderation.wave",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["outcome", "id"], name="cases_by_outcome"),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "open")),
                fields=("member", "post_id"),
                name="one_open_case",
                nulls_distinct=False,
            ),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                fields=("case", "reporter"), name="report_once", nulls_distinct=False
            ),
        ),
        migrations.AddIndex(
            model_name="appeal",
            index=models.Index(fields=["verdict", "id"], name="appeals_by_verdict"),
        ),
        migrations.AddConstraint(
            model_name="sanction",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lifted_at", None), ("measure__in", ["removal", "lock"])),
                fields=("post_id", "measure"),
                name="sanction_post_once",
            ),
        ),
    ]
