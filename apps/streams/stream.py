"""What a view knows of a stream when it opens one, and what an API must say to give it a form."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Final, NamedTuple

from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.core import languages
from apps.messaging.cards import MessageCard
from apps.notifications.cards import NotificationCard
from apps.posts.selectors import PostCard
from apps.streams.queries import EventRecord

# The key of a `Handover` in `request.META`.
HANDOVER: Final = "roost.stream"

# A name, and the member, thread or tag that it is about.
Topic = tuple[str, int | str]

HOME: Final = "home"
NOTIFICATIONS: Final = "notifications"
MESSAGES: Final = "messages"
# These two have the same events, which Mastodon's streams send in other forms.
CONVERSATIONS: Final = "conversations"
MESSAGE_NOTIFICATIONS: Final = "message notifications"
THREAD: Final = "thread"
TAG: Final = "tag"
LIST: Final = "list"
# Nobody subscribes to it. On a message, it names a followed tag that alone brought it to Home.
BY_TAG: Final = "by tag"
PUBLIC: Final[Topic] = ("public", "")
PUBLIC_MEDIA: Final[Topic] = ("public", "media")
ANNOUNCEMENTS: Final[Topic] = ("announcements", "")


def list_topic(owner_id: int, list_id: int) -> Topic:
    """It names the owner, so somebody else who subscribes to this list's id gets nothing."""
    return LIST, f"{owner_id}:{list_id}"


class Credential(NamedTuple):
    """A token's checksum, or a session's key and the password's hash, whose change ends it."""

    key: str
    password: str = ""


class Notice(Enum):
    """What a stream says about itself."""

    OPENED = auto()
    HEARTBEAT = auto()
    RESET = auto()  # Events are missing, so the client must fetch what it shows anew.
    REVOKED = auto()


@dataclass(eq=False, slots=True, kw_only=True)
class Stream:
    """Only the event loop changes one, and only by replacing a field, so threads may read it."""

    member_id: int
    origin: str  # Of the addresses in its cards.
    credential: Credential
    format: "Format"
    language: str = field(default_factory=languages.active)  # That of the request that opened it.
    position: int = 0  # Every event up to this one has been dealt with.
    topics: frozenset[Topic] = frozenset()
    # For a format with subscriptions: the token's scopes, and the topics under each name.
    scopes: Sequence[str] = ()
    subscriptions: Mapping[tuple[str, ...], frozenset[Topic]] = field(default_factory=dict)

    def set_subscriptions(self, subscriptions: Mapping[tuple[str, ...], frozenset[Topic]]) -> None:
        self.subscriptions = subscriptions
        self.topics = frozenset().union(*subscriptions.values())


class Reading(Struct):
    """How far a member has read a conversation."""

    id: int
    read_id: int
    unread_count: int


class Message(NamedTuple):
    event: EventRecord
    topics: frozenset[Topic]  # Those of the stream's that it belongs to.
    card: PostCard | NotificationCard | MessageCard | Reading | None


class Batch(NamedTuple):
    stream: Stream
    viewer: Viewer
    messages: list[Message]


class Format(ABC):
    """An API's wire format. One instance serves many streams."""

    has_heartbeat = True

    @abstractmethod
    def encode(self, batches: Sequence[Batch]) -> list[list[bytes]]:
        """Each batch's frames. It runs in a thread, and may read the database once for them all."""

    @abstractmethod
    def notice(self, stream: Stream, notice: Notice) -> bytes:
        """A frame, or nothing if the format has no such notice."""

    def answer(self, stream: Stream, text: str) -> bytes:
        """Act on a message from a WebSocket's client. It runs on the event loop."""
        return b""


@dataclass(slots=True)
class Handover:
    """The front offers this to a view, which puts in the stream that is to be kept open."""

    is_websocket: bool
    stream: Stream | None = None


def server_sent_event(name: str, data: bytes, position: int) -> bytes:
    """`data` is one line, as JSON is."""
    return b"id: %d\nevent: %s\ndata: %s\n\n" % (position, name.encode(), data)
