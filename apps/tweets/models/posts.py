"""Tweets, what they share with comments, and the earlier versions of both."""

from datetime import datetime
from typing import Any, ClassVar, Final, Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import User
from apps.accounts.viewers import Viewer
from apps.core.ids import NextId, time_of
from apps.tweets.queries.visibility import tweet_visible_to

# Neither deleted nor removed: what the counts count.
LIVE: Final = Q(deleted_at=None, removed_at=None)
# What a profile's Media tab lists.
HAS_MEDIA: Final = Q(parts__overlap=["images", "video"])


class Post(models.Model):
    """What tweets and comments have in common."""

    # What deleting a post leaves in its row, whether it is deleted alone or with many.
    BLANK: ClassVar[dict[str, Any]] = {
        "text": "",
        "html": "",
        "mention_ids": None,
        "parts": None,
        "edited_at": None,
        "language": None,
    }

    id = models.BigIntegerField(primary_key=True, db_default=NextId(), editable=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    like_count = models.PositiveIntegerField(default=0, db_default=0)
    # Deleted by its author: the text is erased, and the row stays for what hangs from it.
    deleted_at = models.DateTimeField(null=True)
    # Removed by a moderator: only hidden, so that it can be restored.
    removed_at = models.DateTimeField(null=True)
    # Whether this comment or retweet is in its tweet's count. It follows its author's `counted`.
    counted = models.BooleanField(default=True, db_default=True)
    text = models.TextField()
    html = models.TextField()
    mention_ids = ArrayField(models.IntegerField(), null=True)
    # The names of the parts that it has (see `apps.tweets.parts`), or null if it has none.
    parts = ArrayField(models.TextField(), null=True)
    edited_at = models.DateTimeField(null=True)
    # A BCP 47 tag, or null if it is unknown.
    language = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                name="deleted_%(class)s_is_erased",
                condition=Q(deleted_at=None) | Q(text="", html=""),
            )
        ]
        indexes = [models.Index(name="%(class)s_by_author", fields=["author", "id"])]

    def __str__(self) -> str:
        return f"#{self.id}"

    @property
    def is_live(self) -> bool:
        return self.deleted_at is None and self.removed_at is None

    @property
    def created_at(self) -> datetime:
        return time_of(self.id)


class CommentPolicy(models.TextChoices):
    """Who may comment, besides the author."""

    EVERYONE = "everyone", pgettext_lazy("who may", "Everyone")
    FOLLOWING = "following", _("People I follow")
    MENTIONED = "mentioned", _("People I mention")


class TweetQuerySet(models.QuerySet["Tweet"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(tweet_visible_to(viewer.id))


class Tweet(Post):
    """A tweet, or a retweet: a row without text that points at its original."""

    BLANK = Post.BLANK | {"quote": None}

    retweet_of = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    quote = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", db_index=False)
    retweet_count = models.PositiveIntegerField(default=0, db_default=0)
    comment_count = models.PositiveIntegerField(default=0, db_default=0)
    # Of those comments, how many continue it, and how many are pinned as its answer (one at most).
    continuation_count = models.PositiveIntegerField(default=0, db_default=0)
    answer_count = models.PositiveSmallIntegerField(default=0, db_default=0)
    comment_policy = models.TextField(
        choices=CommentPolicy, default=CommentPolicy.EVERYONE, db_default="everyone"
    )
    # Two locks, so that the author cannot open the moderators' one.
    locked_by_author = models.BooleanField(default=False, db_default=False)
    locked_by_moderator = models.BooleanField(default=False, db_default=False)

    objects = TweetQuerySet.as_manager()

    class Meta(Post.Meta):
        constraints = [
            *Post.Meta.constraints,
            models.UniqueConstraint(
                name="retweet_once",
                fields=["retweet_of", "author"],
                condition=Q(retweet_of__isnull=False),
            ),
            models.CheckConstraint(
                name="retweet_adds_nothing",
                condition=Q(retweet_of=None) | Q(text="", quote=None, parts=None),
            ),
        ]
        indexes = [
            *Post.Meta.indexes,
            models.Index(
                name="retweets", fields=["retweet_of", "id"], condition=Q(retweet_of__isnull=False)
            ),
            models.Index(name="quotes", fields=["quote", "id"], condition=Q(quote__isnull=False)),
            models.Index(name="media_by_author", fields=["author", "id"], condition=HAS_MEDIA),
        ]


class Revision(models.Model):
    """A version of a tweet or a comment that an edit has replaced."""

    post_id = models.BigIntegerField(db_index=True)
    created_at = models.DateTimeField()  # When this version was written, not when it was replaced.
    text = models.TextField()
    html = models.TextField()
    warning = models.TextField()
    sensitive = models.BooleanField()
    descriptions = models.JSONField()  # Of the post's media, by their ids.

    def __str__(self) -> str:
        return f"{self.post_id} at {self.created_at}"
