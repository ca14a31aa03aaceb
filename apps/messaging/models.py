from typing import Final

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import User
from apps.core.ids import NextId
from apps.search.models import PENDING_KILOBYTES

# The kinds of line whose text is a group's name.
NAMING_KINDS: Final = ("started", "renamed")


class Conversation(models.Model):
    """A pair or a group. Its row is the lock that puts its messages in order."""

    id = models.BigIntegerField(primary_key=True, db_default=NextId(), editable=False)
    is_group = models.BooleanField()
    name = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"conversation {self.id}"


class Participant(models.Model):
    """A member's place in a conversation. Leaving deletes it, and the lowest id leads a group."""

    class State(models.TextChoices):
        REQUEST = "request"
        ACCEPTED = "accepted"
        DECLINED = "declined"  # Only in a pair: declining a group is leaving it.

    conversation = models.ForeignKey(
        Conversation, models.PROTECT, related_name="participants", db_index=False
    )
    member = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    # The other one of a pair. Null in a group.
    other = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    state = models.TextField(choices=State)
    # They see the messages with higher ids. It is 0 for those who were there from the start.
    since_id = models.BigIntegerField(default=0)
    read_id = models.BigIntegerField(default=0)
    # The newest message that reached them, which orders their list. With 0 it is not listed.
    last_message_id = models.BigIntegerField(default=0)
    # The newest that came while it was muted or a request. Push and mail pass over all up to it.
    silent_id = models.BigIntegerField(db_default=0)
    muted = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="takes_part_once", fields=["conversation", "member"]),
            models.UniqueConstraint(name="one_conversation_a_pair", fields=["member", "other"]),
        ]
        indexes = [
            models.Index(
                name="conversation_lists", fields=["member", "state", "archived", "last_message_id"]
            ),
            models.Index(
                name="unread_conversations",
                fields=["member", "last_message_id"],
                condition=Q(state="accepted", muted=False, last_message_id__gt=F("read_id")),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.member_id} in {self.conversation_id}"


class Message(models.Model):
    """What somebody wrote, or a line about the group. A deleted one stays as a blank row."""

    class Kind(models.TextChoices):
        TEXT = "text"
        STARTED = "started"
        RENAMED = "renamed"
        ADDED = "added"
        REMOVED = "removed"
        LEFT = "left"

    # From the posts' id space, so that images and videos name it as their post.
    id = models.BigIntegerField(primary_key=True, db_default=NextId(), editable=False)
    conversation = models.ForeignKey(Conversation, models.PROTECT, related_name="+", db_index=False)
    sender = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    kind = models.TextField(choices=Kind, default=Kind.TEXT)
    # Who was added or removed.
    subject = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    parts = ArrayField(models.TextField(), null=True)  # Their names, as in `Post.parts`.
    tweet_id = models.BigIntegerField(null=True)  # The tweet that it shares.
    reply_to_id = models.BigIntegerField(null=True)  # Mastodon's apps thread messages by it.
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(name="messages_in_order", fields=["conversation", "id"]),
            models.Index(name="messages_by_sender", fields=["sender", "id"]),
            models.Index(
                name="lines_about_member", fields=["subject"], condition=Q(subject__isnull=False)
            ),
            models.Index(
                name="naming_lines",
                fields=["conversation", "id"],
                condition=Q(kind__in=NAMING_KINDS),
            ),
        ]

    def __str__(self) -> str:
        return f"message {self.id}"


class MessageEntry(models.Model):
    """What a message can be found by, and by whom. It only proposes candidates."""

    message = models.OneToOneField(Message, models.CASCADE, primary_key=True, related_name="+")
    terms = SearchVectorField()

    class Meta:
        indexes = [
            GinIndex(
                name="message_terms", fields=["terms"], gin_pending_list_limit=PENDING_KILOBYTES
            )
        ]
        verbose_name_plural = "message entries"

    def __str__(self) -> str:
        return str(self.message_id)


class WhoMayWrite(models.TextChoices):
    EVERYONE = "everyone", pgettext_lazy("who may", "Everyone")
    FOLLOWING = "following", _("People I follow")
    NOBODY = "nobody", _("Nobody new")


class MessageSettings(models.Model):
    """A member without a row has the defaults."""

    member = models.OneToOneField(User, models.PROTECT, primary_key=True, related_name="+")
    who_may_write = models.TextField(choices=WhoMayWrite, default=WhoMayWrite.EVERYONE)

    class Meta:
        verbose_name_plural = "message settings"

    def __str__(self) -> str:
        return self.who_may_write
