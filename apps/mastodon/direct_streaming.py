"""Direct messages as the events of Mastodon's streams."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from apps.accounts.models import User
from apps.mastodon import direct
from apps.mastodon.presenters import StatusBuilder, builders_for
from apps.messaging.cards import ConversationCard, MessageCard
from apps.streams.conversations import conversations_for
from apps.streams.models import DIRECT_KINDS, Event
from apps.streams.stream import (
    CONVERSATIONS,
    MESSAGE_NOTIFICATIONS,
    MESSAGES,
    Batch,
    Message,
    Topic,
)


class Outgoing(NamedTuple):
    position: int
    name: str
    payload: bytes
    topics: frozenset[Topic]


def direct_events(batches: Sequence[Batch]) -> list[list[Outgoing]]:
    """Each batch's, in a fixed number of statements, and in none if there are none."""
    own = [_direct_messages(batch) for batch in batches]
    readers = {batch.viewer.id for batch, messages in zip(batches, own, strict=True) if messages}
    if not readers:
        return [[] for _batch in batches]
    # A status mentions its reader, whose name a stream does not keep, since it can change.
    names = dict(User.objects.filter(id__in=readers).values_list("id", "username"))
    viewers = [replace(each.viewer, username=names.get(each.viewer.id, "")) for each in batches]
    cards = conversations_for(viewers, [[_conversation_id(each) for each in one] for one in own])
    people = [
        [
            *(person for card in theirs.values() for person in direct.people(card)),
            *(each.card.sender for each in messages if isinstance(each.card, MessageCard)),
        ]
        for theirs, messages in zip(cards, own, strict=True)
    ]
    arrivals = direct.arrivals_after(
        (card, each.card)
        for theirs, messages in zip(cards, own, strict=True)
        for each in messages
        if isinstance(each.card, MessageCard) and (card := theirs.get(_conversation_id(each)))
    )
    return [
        [
            Outgoing(message.event.position, name, msgspec.json.encode(entity), topics)
            for message in messages
            if (card := theirs.get(_conversation_id(message)))
            for topic, name, entity in _forms(builder, card, message, arrivals)
            if (topics := message.topics & {(topic, builder.viewer.id)})
        ]
        for builder, theirs, messages in zip(builders_for(viewers, people), cards, own, strict=True)
    ]


def _direct_messages(batch: Batch) -> list[Message]:
    """A first message or an answer also accepts its conversation. One event tells of both."""
    own = [each for each in batch.messages if each.event.kind in DIRECT_KINDS]
    with_news = {
        each.event.conversation_id for each in own if each.event.kind == Event.Kind.MESSAGE
    }
    return [
        each
        for each in own
        if each.event.kind != Event.Kind.CONVERSATION or each.event.subject_id not in with_news
    ]


def _conversation_id(message: Message) -> int:
    return message.event.conversation_id or message.event.subject_id


def _forms(
    builder: StatusBuilder, card: ConversationCard, message: Message, arrivals: direct.Arrivals
) -> Iterator[tuple[str, str, object]]:
    """The topic, the name and the entity of each event that this one becomes."""
    kind, sent = message.event.kind, message.card
    if card.last_message and not card.archived:
        yield CONVERSATIONS, "conversation", direct.conversation(builder, card)
    if kind == Event.Kind.MESSAGE_DELETE:
        yield MESSAGES, "delete", message.event.subject_id
    elif isinstance(sent, MessageCard):
        if kind == Event.Kind.MESSAGE_EDIT:
            yield MESSAGES, "status.update", direct.status(builder, card, sent, arrivals)
        elif direct.notifies(card, sent):
            notification = direct.notification(builder, card, sent, arrivals)
            yield MESSAGE_NOTIFICATIONS, "notification", notification
