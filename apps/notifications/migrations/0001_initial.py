import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("comments", "0001_initial"),
        ("tweets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ReadMarker",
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
                ("up_to_id", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        db_default=apps.core.ids.NextId(),
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("group_id", models.BigIntegerField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("mention", "Mention"),
                            ("comment", "Comment"),
                            ("reply", "Reply"),
                            ("like", "Like"),
                            ("retweet", "Retweet"),
                            ("quote", "Quote"),
                            ("follow", "Follow"),
                            ("follow_request", "Follow Request"),
                            ("notice", "Notice"),
                        ]
                    ),
                ),
                ("link", models.TextField(db_default="")),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "comment",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comments.comment",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tweet",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tweets.tweet",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["recipient", "id"], name="notifications_by_time"),
                    models.Index(
                        fields=["recipient", "group_id", "id"], name="notifications_by_group"
                    ),
                    models.Index(
                        fields=["recipient", "kind", "group_id"], name="notifications_by_kind"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("tweet__isnull", False)),
                        fields=("tweet", "actor", "kind", "recipient"),
                        name="notify_of_tweet_once",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("comment__isnull", False)),
                        fields=("comment", "actor", "kind", "recipient"),
                        name="notify_of_comment_once",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("comment", None), ("tweet", None)),
                        fields=("actor", "recipient", "kind"),
                        name="notify_of_member_once",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("actor", models.F("recipient")), _negated=True),
                        name="notify_another",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("tweet", None), ("comment", None), _connector="OR"),
                        name="notify_of_one_thing",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("actor", None), ("kind", "notice")),
                            models.Q(
                                models.Q(("kind", "notice"), _negated=True),
                                ("actor__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="only_notices_lack_an_actor",
                    ),
                ],
            },
        ),
    ]
