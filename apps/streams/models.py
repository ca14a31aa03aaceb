from typing import Final

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now


class Event(models.Model):
    """A row of the event log: the ids of something that happened, and none of its text.

    Triggers write it, in the transaction of its cause: see the migrations. So a write
    takes no further statement, and no way of changing a post can forget its event.
    """

    class Kind(models.TextChoices):
        POST = "post"
        EDIT = "edit"  # Also when a post is restored, and when its link's card comes or goes.
        DELETE = "delete"  # Also when it is removed or hidden, and when a retweet is undone.
        NOTIFICATION = "notification"
        READ = "read"  # A member has read their notifications up to the subject.
        MESSAGE = "message"
        MESSAGE_EDIT = "message_edit"
        MESSAGE_DELETE = "message_delete"
        CONVERSATION = "conversation"  # A member's own place in it has changed.
        CONVERSATION_READ = "conversation_read"
        ANNOUNCEMENT = "announcement"  # It is new, edited or ended. Its member is 0.

    # Transactions commit out of the order of `id`, so no reader could resume from that. Positions
    # are given after the commit, and have no gaps. They are the ids that clients see.
    position = models.BigIntegerField(null=True, unique=True)
    kind = models.TextField(choices=Kind)
    subject_id = models.BigIntegerField()  # A post, a notification, a message or a conversation.
    member_id = models.IntegerField()  # Who wrote the subject, or else whom it is for.
    tweet_id = models.BigIntegerField(null=True)  # A comment's thread.
    conversation_id = models.BigIntegerField(null=True)  # A message's.
    # Whom a post mentioned before this change.
    mention_ids = ArrayField(models.IntegerField(), null=True)
    # A tweet's tags before this change, so that their readers hear of it.
    former_tags = ArrayField(models.TextField(), null=True)
    is_retweet = models.BooleanField(db_default=False)
    created_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return f"{self.kind} {self.subject_id}"


ABOUT_A_MESSAGE: Final = frozenset(
    {Event.Kind.MESSAGE, Event.Kind.MESSAGE_EDIT, Event.Kind.MESSAGE_DELETE}
)
DIRECT_KINDS: Final = ABOUT_A_MESSAGE | {Event.Kind.CONVERSATION, Event.Kind.CONVERSATION_READ}
