"""What push and mail tell of messages: one alert for each conversation, however many it has."""

from django.db.models import F, OuterRef, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.core.text.direction import isolated
from apps.messaging.cards import MessageCard
from apps.messaging.models import Participant
from apps.messaging.queries.alerts import ALERTS
from apps.messaging.selectors import messages_by_id


class Alert(Struct):
    is_group: bool
    name: str
    message_ids: list[int]  # The unread ones, newest first. They stop at `MOST_UNREAD`.
    newest: MessageCard

    @property
    def path(self) -> str:
        return reverse("conversation", args=[self.newest.conversation_id])

    def sentence(self, *, with_name: bool) -> str:
        """A group's name is as private as its messages, so it goes only where their text may."""
        words = {"who": isolated(self.newest.sender.display_name), "group": isolated(self.name)}
        if not self.is_group:
            return _("%(who)s sent you a message") % words
        if self.name and with_name:
            return _("%(who)s wrote in “%(group)s”") % words
        return _("%(who)s wrote in a group") % words


def alerts(*, viewer: Viewer, after_id: int, limit: int) -> list[Alert]:
    """Of the messages after this id, the newest first. Requests and what is muted have none."""
    found = ALERTS.rows(viewer=viewer.id, after=after_id)
    rows = [row for row in found if row.message_ids][:limit]
    cards = messages_by_id(viewer=viewer, ids=[row.message_ids[0] for row in rows])
    return [
        Alert(row.is_group, row.name, row.message_ids, card)
        for row in rows
        if (card := cards.get(row.message_ids[0]))
    ]


def may_alert(member_id: OuterRef, after_id: OuterRef) -> QuerySet[Participant]:
    """Where `alerts` may find something. It takes one lookup in `unread_conversations`."""
    return Participant.objects.filter(
        member_id=member_id,
        state=Participant.State.ACCEPTED,
        muted=False,
        last_message_id__gt=F("read_id"),
    ).filter(last_message_id__gt=after_id)
