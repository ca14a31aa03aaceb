"""Mastodon's streaming API: its named streams, and its two wire formats."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Final

import msgspec
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.oauth.scopes import covers, lacking
from apps.core.errors import DomainError, Forbidden, Invalid
from apps.core.inputs import one_of, parse_number
from apps.mastodon.announcement_streaming import announcement_events
from apps.mastodon.direct_streaming import Outgoing, direct_events
from apps.mastodon.presenters import Card, StatusBuilder, builders_for
from apps.notifications.cards import NotificationCard
from apps.notifications.mastodon import NOTIFICATION_TYPES
from apps.search.selectors.tags import stored_form
from apps.streams.limits import MAX_SUBSCRIPTIONS
from apps.streams.models import Event
from apps.streams.stream import (
    ANNOUNCEMENTS,
    CONVERSATIONS,
    HOME,
    MESSAGE_NOTIFICATIONS,
    MESSAGES,
    NOTIFICATIONS,
    PUBLIC,
    PUBLIC_MEDIA,
    TAG,
    Batch,
    Format,
    Message,
    Notice,
    Stream,
    Topic,
    list_topic,
    server_sent_event,
)

# Those without a topic stay silent. Apps subscribe to them unasked, and some stop at an error.
_SHARED: Final[dict[str, list[Topic]]] = {
    "public": [PUBLIC],
    "public:local": [PUBLIC],
    "public:media": [PUBLIC_MEDIA],
    "public:local:media": [PUBLIC_MEDIA],
    "public:remote": [],
    "public:remote:media": [],
}
_PERSONAL: Final = {
    "user": (HOME, NOTIFICATIONS, MESSAGES, MESSAGE_NOTIFICATIONS),
    "user:notification": (NOTIFICATIONS, MESSAGE_NOTIFICATIONS),
    "direct": (MESSAGES, CONVERSATIONS),
}
# A token that lacks these gets its stream without that topic.
_TOPIC_SCOPES: Final = {
    NOTIFICATIONS: ("read:notifications",),
    MESSAGES: ("read:messages",),
    CONVERSATIONS: ("read:messages",),
    MESSAGE_NOTIFICATIONS: ("read:messages", "read:notifications"),
}
_TAGGED: Final = ("hashtag", "hashtag:local")
STREAMS: Final = ("user", "user:notification", *_TAGGED, *_SHARED, "direct", "list")
_SCOPES: Final = {"user:notification": "read:notifications", "list": "read:lists"}

_EVENTS: Final[dict[str, str]] = {
    Event.Kind.POST: "update",
    Event.Kind.EDIT: "status.update",
    Event.Kind.DELETE: "delete",
    Event.Kind.NOTIFICATION: "notification",
}


def subscribe(stream: Stream, name: str, subject: str) -> None:
    """`subject` is the tag or the list's id, for the streams that have one."""
    label = _label(name, subject)
    subscriptions = {**stream.subscriptions, label: frozenset(_topics(stream, name, subject))}
    if len(subscriptions) > MAX_SUBSCRIPTIONS:
        message = ngettext(
            "A connection can have %(count)d subscription at most.",
            "A connection can have %(count)d subscriptions at most.",
            MAX_SUBSCRIPTIONS,
        )
        raise Invalid("stream", message % {"count": MAX_SUBSCRIPTIONS})
    stream.set_subscriptions(subscriptions)


def unsubscribe(stream: Stream, name: str, subject: str) -> None:
    label = _label(name, subject)
    stream.set_subscriptions({k: v for k, v in stream.subscriptions.items() if k != label})


def _label(name: str, subject: str) -> tuple[str, ...]:
    """Apps match events to subscriptions by it, so a tag stays as they wrote it."""
    return (name, subject) if name in (*_TAGGED, "list") else (name,)


def _topics(stream: Stream, name: str, subject: str) -> list[Topic]:
    one_of("stream", name, STREAMS)
    scope = _SCOPES.get(name, "read:statuses")
    if not covers(stream.scopes, scope):
        raise Forbidden(lacking(scope))
    if name in _SHARED:
        return _SHARED[name]
    if name == "list":
        return [list_topic(stream.member_id, parse_number("list", subject))]
    if name in _TAGGED:
        if not (folded := stored_form(subject)):
            raise Invalid("tag", _("Name a hashtag."))
        return [(TAG, folded)]
    topics: list[Topic] = [
        (topic, stream.member_id)
        for topic in _PERSONAL[name]
        if all(covers(stream.scopes, each) for each in _TOPIC_SCOPES.get(topic, ()))
    ]
    if name == "user" and covers(stream.scopes, "read:notifications"):
        topics.append(ANNOUNCEMENTS)
    return topics


class _MastodonFormat(Format):
    def encode(self, batches: Sequence[Batch]) -> list[list[bytes]]:
        known = [[each for each in batch.messages if _is_known(each)] for batch in batches]
        cards = [
            [each.card for each in messages if isinstance(each.card, Card)] for messages in known
        ]
        builders = builders_for([batch.viewer for batch in batches], cards)
        encoded = []
        for batch, builder, messages, direct, said in zip(
            batches,
            builders,
            known,
            direct_events(batches),
            announcement_events(batches),
            strict=True,
        ):
            events = [*(_outgoing(builder, message) for message in messages), *direct, *said]
            events.sort(key=attrgetter("position"))
            encoded.append([frame for each in events for frame in self.frames(batch.stream, each)])
        return encoded

    @abstractmethod
    def frames(self, stream: Stream, event: Outgoing) -> Iterator[bytes]: ...


class _ServerSentEvents(_MastodonFormat):
    def frames(self, stream: Stream, event: Outgoing) -> Iterator[bytes]:
        yield server_sent_event(event.name, event.payload, event.position)

    def notice(self, stream: Stream, notice: Notice) -> bytes:
        """Clients take a blank line for the end of an event, so a comment comes without one."""
        if notice is Notice.RESET:
            return server_sent_event("reset", b"{}", stream.position)
        return {Notice.OPENED: b":)\n", Notice.HEARTBEAT: b":thump\n"}.get(notice, b"")


class _Command(msgspec.Struct):
    type: str
    stream: str
    tag: str | None = None
    list: str | int | None = None


class _WebSocket(_MastodonFormat):
    has_heartbeat = False  # The server pings.

    def frames(self, stream: Stream, event: Outgoing) -> Iterator[bytes]:
        for label, topics in stream.subscriptions.items():
            if not topics.isdisjoint(event.topics):
                yield _frame(label, event.name, event.payload, event.position)

    def notice(self, stream: Stream, notice: Notice) -> bytes:
        if notice is not Notice.RESET:
            return b""
        return _frame(next(iter(stream.subscriptions), ()), "reset", b"{}", stream.position)

    def answer(self, stream: Stream, text: str) -> bytes:
        with translation.override(stream.language):
            return self._obey(stream, text)

    def _obey(self, stream: Stream, text: str) -> bytes:
        try:
            command = msgspec.json.decode(text, type=_Command)
            one_of("type", command.type, ("subscribe", "unsubscribe"))
            act = subscribe if command.type == "subscribe" else unsubscribe
            subject = command.list if command.stream == "list" else command.tag
            act(stream, command.stream, str(subject or ""))
        except (msgspec.DecodeError, RecursionError):
            return _error(_("Send a JSON object with a “type” and a “stream”."), 400)
        except Invalid as error:
            return _error(f"{error.field}: {error.message}", error.status)
        except DomainError as error:
            return _error(error.message, error.status)
        return b""


SERVER_SENT_EVENTS: Final = _ServerSentEvents()
WEBSOCKET: Final = _WebSocket()


def _is_known(message: Message) -> bool:
    """Whether Mastodon has such an event."""
    if isinstance(message.card, NotificationCard):
        return message.card.kind in NOTIFICATION_TYPES
    return message.event.kind in _EVENTS


def _outgoing(builder: StatusBuilder, message: Message) -> Outgoing:
    event = message.event
    return Outgoing(event.position, _EVENTS[event.kind], _payload(builder, message), message.topics)


def _payload(builder: StatusBuilder, message: Message) -> bytes:
    card = message.card
    if not isinstance(card, Card):
        return b"%d" % message.event.subject_id
    return msgspec.json.encode(
        builder.notification(card) if isinstance(card, NotificationCard) else builder.status(card)
    )


def _frame(label: tuple[str, ...], event: str, payload: bytes, position: int) -> bytes:
    """The payload is JSON inside a string. `id` is Roost's own, for `last_event_id`."""
    return msgspec.json.encode(
        {"stream": label, "event": event, "payload": payload.decode(), "id": str(position)}
    )


def _error(message: str, status: int) -> bytes:
    return msgspec.json.encode({"error": message, "status": status})
