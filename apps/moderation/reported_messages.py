"""What goes to the moderators with a reported message. They can read nothing else of its kind."""

from collections.abc import Collection
from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid
from apps.core.paging import PageRequest
from apps.messaging import selectors
from apps.messaging.cards import MessageCard
from apps.messaging.models import NAMING_KINDS, Message

# Enough to show what a message answered, and too few to hand over a conversation.
MOST_CONTEXT: Final = 5


def reportable_name(*, viewer: Viewer, message_id: int) -> Message | None:
    """A line that named a group: one that the viewer can see, or that of its present name."""
    line = Message.objects.filter(id=message_id, kind__in=NAMING_KINDS).exclude(text="").first()
    if line is None or selectors.messages_by_id(viewer=viewer, ids=[message_id]):
        return line
    present = selectors.naming_line(viewer=viewer, conversation_id=line.conversation_id)
    return line if line == present else None


def offered_context(*, viewer: Viewer, message: MessageCard) -> list[MessageCard]:
    """What was written just before it, oldest first."""
    page = PageRequest(cursor=str(message.id), limit=MOST_CONTEXT)
    earlier = selectors.messages(viewer=viewer, conversation_id=message.conversation_id, page=page)
    return [card for card in reversed(earlier.results) if _has_text(card)]


def chosen_context(
    *, viewer: Viewer, message_id: int, ids: Collection[int]
) -> list[dict[str, str]]:
    """For `Snapshot.context`. One that has been deleted since it was chosen is left out."""
    if not ids:
        return []
    if len(ids) > MOST_CONTEXT:
        sentence = ngettext(
            "A report can take %(count)d other message at most.",
            "A report can take %(count)d other messages at most.",
            MOST_CONTEXT,
        )
        raise Invalid("context_ids", sentence % {"count": MOST_CONTEXT})
    conversation_id = selectors.get_message(viewer=viewer, message_id=message_id).conversation_id
    found = selectors.messages_by_id(viewer=viewer, ids=ids, with_deleted=True)
    cards = [found.get(id_) for id_ in sorted(set(ids))]
    earlier = [
        card
        for card in cards
        if card and card.conversation_id == conversation_id and card.id < message_id
    ]
    if len(earlier) < len(cards):
        raise Invalid("context_ids", _("Each must be an earlier message of that conversation."))
    return [
        {"username": card.sender.username, "text": card.text} for card in earlier if _has_text(card)
    ]


def _has_text(card: MessageCard) -> bool:
    return card.kind == Message.Kind.TEXT and bool(card.text)
