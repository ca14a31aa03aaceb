"""What Mastodon's apps decode. Strict ones need every field, even of features that Roost lacks."""

from collections.abc import Sequence

from msgspec import Struct

from apps.mastodon.filters import FilterResult
from apps.mastodon.parts import Attachment, StatusParts
from apps.mastodon.polls import Poll
from apps.mastodon.times import Time

Nothing = tuple[()]


class Field(Struct, gc=False, kw_only=True):
    name: str
    value: str
    verified_at: None = None


class Account(Struct, gc=False, kw_only=True):
    id: str
    username: str
    acct: str
    display_name: str
    url: str
    note: str
    avatar: str
    avatar_static: str
    header: str
    header_static: str
    locked: bool
    created_at: Time
    followers_count: int
    following_count: int
    statuses_count: int
    fields: Sequence[Field] = ()
    emojis: Nothing = ()
    bot: bool = False
    group: bool = False
    discoverable: bool | None = True
    last_status_at: None = None


class Mention(Struct, gc=False, kw_only=True):
    id: str
    username: str
    acct: str
    url: str


class Tag(Struct, gc=False, kw_only=True, omit_defaults=True):
    name: str
    url: str
    history: list[dict[str, str]] | None = None
    following: bool | None = None


class Status(StatusParts, gc=False, kw_only=True):
    id: str
    uri: str
    url: str
    created_at: Time
    account: Account
    visibility: str
    content: str
    mentions: Sequence[Mention]
    tags: Sequence[Tag]
    favourites_count: int
    replies_count: int
    favourited: bool
    reblogs_count: int = 0
    reblogged: bool = False
    bookmarked: bool = False
    pinned: bool = False
    reblog: "Status | None" = None
    in_reply_to_id: str | None = None
    in_reply_to_account_id: str | None = None
    muted: bool = False
    filtered: Sequence[FilterResult] = ()
    emojis: Nothing = ()
    language: str | None = None
    edited_at: Time | None = None


class StatusEdit(Struct, gc=False, kw_only=True, omit_defaults=True):
    """One version in a status's history."""

    created_at: Time
    account: Account
    content: str
    spoiler_text: str
    sensitive: bool
    media_attachments: Sequence[Attachment]
    emojis: Nothing
    poll: Poll | None = None


class Relationship(Struct, gc=False, kw_only=True):
    id: str
    following: bool
    showing_reblogs: bool
    followed_by: bool
    requested: bool
    requested_by: bool
    muting: bool
    muting_notifications: bool
    blocking: bool
    blocked_by: bool = False  # Nobody is told who blocks them.
    notifying: bool = False
    domain_blocking: bool = False
    endorsed: bool = False
    languages: None = None
    note: str = ""


class Notification(Struct, gc=False, kw_only=True, omit_defaults=True):
    id: str
    type: str
    created_at: Time
    account: Account
    status: Status | None = None


class Conversation(Struct, gc=False, kw_only=True):
    id: str
    unread: bool
    accounts: Sequence[Account]
    last_status: Status | None


class Marker(Struct, gc=False, kw_only=True):
    last_read_id: str
    version: int
    updated_at: Time


class Announcement(Struct, gc=False, kw_only=True):
    id: str
    content: str
    published_at: Time
    updated_at: Time
    read: bool
    published: bool = True
    all_day: bool = False
    starts_at: None = None
    ends_at: None = None
    mentions: Nothing = ()
    statuses: Nothing = ()
    tags: Nothing = ()
    emojis: Nothing = ()
    reactions: Nothing = ()
