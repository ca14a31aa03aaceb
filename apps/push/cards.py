"""What the pages draw and the API encodes."""

from datetime import datetime

from msgspec import Struct


class PushDevice(Struct):
    id: int
    name: str  # Of the browser, the app or the token.
    service: str  # The host of the push service.
    created_at: datetime
    failing_since: datetime | None  # No push has been accepted since then.
    current: bool  # It belongs to the sign-in or the token that is asking.


class PushKey(Struct):
    public_key: str


class PushMessage(Struct):
    """What a push holds, unless it is for a Mastodon app."""

    id: int  # The notification's, or the direct message's.
    kind: str
    title: str
    body: str
    url: str
    icon: str | None
    tag: str  # A later push with the same tag takes this one's place on the screen.
    language: str  # Of the title: the member's, as a BCP 47 tag.
    direction: str  # "ltr" or "rtl".
    created_at: datetime
