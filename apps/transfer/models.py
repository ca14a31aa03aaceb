from datetime import timedelta
from typing import Final

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.tweets.models import CommentPolicy

# How long a preview waits for its answer.
UPLOAD_LIFETIME: Final = timedelta(hours=24)
EXPORT_LIFETIME: Final = timedelta(days=7)
RECOVERY_PERIOD: Final = timedelta(days=30)


class Origin(models.TextChoices):
    X = "x", _("X/Twitter archive")
    ROOST = "roost", _("Roost export")


class State(models.TextChoices):
    READING = "reading", _("Reading the archive")
    READY = "ready", _("Ready to import")
    IMPORTING = "importing", _("Importing")
    UNDOING = "undoing", _("Undoing")
    SETTLING = "settling", _("Finishing")
    DONE = "done", _("Imported")
    FAILED = "failed", _("Stopped")
    UNDONE = "undone", _("Undone")
    DISCARDED = "discarded", _("Discarded")


OPEN_STATES: Final = [State.READING, State.READY, State.IMPORTING, State.UNDOING, State.SETTLING]


class Import(models.Model):
    """One uploaded archive, from its preview to its report."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    origin = models.TextField(choices=Origin)
    file = models.TextField()  # A name in the storage; empty once it has been deleted.
    created_at = models.DateTimeField(default=timezone.now)
    state = models.TextField(choices=State, default=State.READING)
    # The state that follows settling.
    outcome = models.TextField(choices=State, blank=True)
    error = models.TextField(blank=True)
    # How far the present state has come: files read, posts handled, or the last follower told.
    position = models.BigIntegerField(default=0)
    total = models.IntegerField(default=0)
    # The member has asked for posts that only followers could see, whoever will see them here.
    include_protected = models.BooleanField(default=False, db_default=False)
    # The archive's profile fields that will come in, and later those that did.
    profile_fields = models.JSONField(null=True)
    # Both have the fields of `cards.Tally`.
    preview = models.JSONField(default=dict)
    report = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_open_import", fields=["user"], condition=Q(state__in=OPEN_STATES)
            )
        ]

    def __str__(self) -> str:
        return f"import {self.id}"


class StagedPost(models.Model):
    """A post that has been read from an archive and has yet to come in.

    These are many and short-lived, so their key has no constraint to check.
    """

    run = models.ForeignKey(
        Import, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    created_at = models.DateTimeField()
    source_id = models.BigIntegerField()
    answers = models.BigIntegerField(null=True)
    # The id of a later version of this post.
    replaced_by = models.BigIntegerField(null=True)
    text = models.TextField()
    # Pairs of a name in the archive and an alt text.
    photos = models.JSONField(null=True)
    # The post that an earlier import made of it, if this one only adds what that post lacks.
    completes = models.BigIntegerField(null=True)
    # These are as in `archives.posts.Post`.
    video = models.JSONField(null=True)
    missing_photos = models.PositiveSmallIntegerField(db_default=0)
    missing_videos = models.PositiveSmallIntegerField(db_default=0)
    warning = models.TextField(db_default="")
    sensitive = models.BooleanField(db_default=False)
    language = models.TextField(null=True)  # noqa: DJ001
    thread = models.BigIntegerField(null=True)
    comment_policy = models.TextField(choices=CommentPolicy, db_default="everyone")
    locked = models.BooleanField(db_default=False)
    protected = models.BooleanField(db_default=False)
    may_be_circle = models.BooleanField(db_default=False)

    class Meta:
        indexes = [
            models.Index(name="staged_in_order", fields=["run", "created_at", "source_id"]),
            models.Index(
                name="staged_to_complete",
                fields=["run", "completes"],
                condition=Q(completes__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return str(self.source_id)


class StagedNote(models.Model):
    """The whole text of a long post, which X keeps apart from its tweet."""

    run = models.ForeignKey(
        Import, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    created_at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        indexes = [models.Index(name="notes_in_order", fields=["run", "created_at"])]

    def __str__(self) -> str:
        return self.text


class ImportedPost(models.Model):
    """What a post of an archive became here. It keeps that post from coming in twice."""

    pk = models.CompositePrimaryKey("user_id", "origin", "source_id")
    user = models.ForeignKey(
        User, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    origin = models.TextField(choices=Origin)
    source_id = models.BigIntegerField()
    run = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    post_id = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(name="imported_by_run", fields=["run", "post_id"])]

    def __str__(self) -> str:
        return f"{self.source_id} → {self.post_id}"


class ListKind(models.TextChoices):
    FOLLOW = "follow", _("People to follow")
    BLOCK = "block", _("People to block")
    MUTE = "mute", _("People to mute")
    HIDE_RETWEETS = "hide_retweets", _("People whose retweets to hide")


class PendingList(models.Model):
    """The members on an imported list who have yet to be followed, blocked or muted."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    kind = models.TextField(choices=ListKind)
    member_ids = ArrayField(models.IntegerField())

    class Meta:
        constraints = [models.UniqueConstraint(name="one_list_a_kind", fields=["user", "kind"])]

    def __str__(self) -> str:
        return f"{self.kind} list of {self.user_id}"


class Export(models.Model):
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    requested_at = models.DateTimeField(default=timezone.now)
    file = models.TextField(blank=True)  # A name in the storage; empty until it is ready.
    byte_count = models.BigIntegerField(default=0)
    error = models.TextField(blank=True, default="", db_default="")  # Why it will never be ready.
    with_messages = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return f"export of {self.user_id}"


class Departure(models.Model):
    """A member has asked for their account to be deleted.

    A trigger deletes this row when the account is made active again, by whatever means. So an
    account that an administrator deactivates later has none, and signing in cannot recover it.
    """

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    erase_at = models.DateTimeField()
    erasing = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"departure of {self.user_id}"
