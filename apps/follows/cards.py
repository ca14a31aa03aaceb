from datetime import datetime

from apps.accounts.cards import Author


class UserCard(Author, gc=False):
    """A member's profile, and how the viewer stands with them."""

    url: str
    bio: str
    bio_html: str
    link: str
    banner_url: str | None
    created_at: datetime
    follower_count: int
    following_count: int
    tweet_count: int
    following: bool
    followed_by: bool
    requested: bool
    muted: bool
    readable: bool  # False for a protected account that the viewer does not follow.
