from datetime import timedelta
from typing import Final

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.core.outgoing.urls import Url

TEST: Final = "webhook.test"
# A webhook hears nothing of a post that was last written this long before the webhook was made,
# so that erasure and retention do not flood it. The migration's trigger holds the same number.
OLDEST_POST: Final = timedelta(days=7)


class Topic(models.TextChoices):
    """The first half of an event's type."""

    TWEET = "tweet", _("Tweets")
    COMMENT = "comment", _("Comments")
    MEMBER = "member", _("Members who join or are erased")
    REPORT = "report", _("Reports to the moderators")


POST_TOPICS: Final = (Topic.TWEET, Topic.COMMENT)


class Source(models.TextChoices):
    """Whose tweets and comments a webhook is for."""

    OWN = "own", _("Mine")
    MENTIONS = "mentions", _("Those that mention me")
    FOLLOWING = "following", _("Mine, and those of the people I follow")
    EVERYONE = "everyone", _("Everybody’s")


class Webhook(models.Model):
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # Null: the site.
    url = models.TextField()
    topics = ArrayField(models.TextField(choices=Topic))
    source = models.TextField(choices=Source)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(db_default=Now())
    origin = models.TextField()  # The site's address, for the links in what is sent.

    secret = models.TextField()
    # It signs too for a while, so that the receiver can change over without missing anything.
    former_secret = models.TextField(default="")
    secret_replaced_at = models.DateTimeField(null=True)

    # A request is on its way until then, and no other starts.
    leased_until = models.DateTimeField(db_default=Now())
    # After a failure, only a test is sent before this time.
    paused_until = models.DateTimeField(db_default=Now())
    failures = models.PositiveIntegerField(default=0)  # In a row.
    failing_since = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("webhook")

    def __str__(self) -> str:
        return self.host

    @cached_property
    def host(self) -> str:
        """The rest of the address may be a secret."""
        return Url.parse(self.url).authority


class Happening(models.Model):
    """The ids of something that happened, and none of its text."""

    type = models.TextField()  # Such as `tweet.created`.
    subject_id = models.BigIntegerField(null=True)  # A post, a member or a report.
    member_id = models.IntegerField(null=True)  # A post's author.
    tweet_id = models.BigIntegerField(null=True)  # A comment's thread.
    occurred_at = models.DateTimeField(db_default=Now())

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.type} {self.subject_id}"

    @property
    def topic(self) -> str:
        return self.type.partition(".")[0]


class Event(Happening):
    """Triggers write it while the site has a webhook. It is soon exchanged for deliveries."""

    mention_ids = ArrayField(models.IntegerField(), null=True)
    written_at = models.DateTimeField(null=True)  # When a post was posted, or last edited.


class Delivery(Happening):
    """One event for one webhook: in the queue while `due_at` is set, and then in the log."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    due_at = models.DateTimeField(null=True, db_default=Now())
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True)
    status = models.PositiveSmallIntegerField(null=True)  # Of the last answer, if there was one.
    error = models.TextField(default="")  # Why there was none: see `failures`.

    class Meta:
        indexes = [
            models.Index(
                name="deliveries_due",
                fields=["webhook", "due_at", "id"],
                condition=Q(due_at__isnull=False),
            )
        ]


class Newcomer(models.Model):
    """A member who is announced once they can sign in."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.user_id)
