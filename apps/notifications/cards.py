"""What the pages draw and the API encodes."""

from datetime import datetime

from msgspec import Struct

from apps.accounts.cards import Author
from apps.comments.cards import CommentCard
from apps.tweets.cards import TweetCard


class NotificationCard(Struct, gc=False):
    """One notification, or a group of them with the id and time of its newest."""

    id: int
    kind: str  # One of `models.Kind`.
    url: str
    created_at: datetime
    unread: bool
    actors: list[Author]  # The latest few, newest first. A notice has none.
    actor_count: int
    more_actors: bool  # Counting stopped at `actor_count`: "Ana and 99+ others".
    tweet: TweetCard | None  # A card has a tweet, a comment or neither.
    comment: CommentCard | None
