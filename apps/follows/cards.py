from datetime import datetime

from msgspec import Struct

from apps.accounts.cards import Author
from apps.accounts.profile_fields import ProfileField


class UserCard(Author, gc=False):
    """A member's profile, and the viewer's relationship with them."""

    url: str
    bio: str
    bio_html: str
    link: str
    fields: list[ProfileField]
    discoverable: bool | None  # In the directory. None for an early member who has not chosen.
    banner_url: str | None
    created_at: datetime
    follower_count: int
    following_count: int
    tweet_count: int
    following: bool
    notifying: bool  # The viewer follows them, and is notified of each of their tweets.
    followed_by: bool
    requested: bool
    muted: bool
    readable: bool  # False for a protected account that the viewer does not follow.


class FollowCard(Struct, gc=False):
    """As much of a `UserCard` as a follow button needs."""

    id: int
    username: str
    following: bool = False
    requested: bool = False
    followed_by: bool = False


class RelationshipCard(Struct, gc=False):
    """Everything between the viewer and the member with this id."""

    id: int
    following: bool = False
    followed_by: bool = False
    requested: bool = False
    requested_by: bool = False
    muting: bool = False
    blocking: bool = False
    notifying: bool = False  # Also while the follow is only requested.
