"""Erasing many of a member's posts, for an undone import and for a deleted account."""

from collections.abc import Sequence
from typing import Final

from apps.comments import bulk as comments
from apps.comments.models import Comment
from apps.notifications import erasure as notifications
from apps.search.services import unindex_tweets
from apps.tweets.models import Tweet
from apps.tweets.services import bulk as tweets

BATCH: Final = 1000


def erase_posts(*, author_id: int, ids: Sequence[int]) -> bool:
    """Erase these tweets and comments, or first some of the reactions to them. Says which.

    Go from new to old, so that the member's own comments go before what they hang from. Call it
    once in a transaction: each call takes its locks in the order of single writes.
    """
    if (
        tweets.sweep_reactions_to(ids)
        or comments.sweep_likes_of(ids)
        or notifications.sweep_about(ids)
    ):
        return False
    cited = tweets.cited_ids(author_id=author_id, ids=ids)
    unindex_tweets(tweet_ids=ids)
    comments.erase_comments(ids, keep_rows=cited)
    tweets.erase_tweets(ids, keep_rows=cited)
    return True


def removed_ids(ids: Sequence[int]) -> list[int]:
    """Those that a moderator has removed."""
    return [
        id_
        for posts in (Tweet.objects.all(), Comment.objects.all())
        for id_ in posts.filter(id__in=ids).exclude(removed_at=None).values_list("id", flat=True)
    ]
