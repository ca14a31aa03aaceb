"""Who may see a comment, as SQL conditions. It takes both: the thread, and the comment in it."""

from apps.core.sql import exists
from apps.follows.rules import may_meet, may_read
from apps.tweets.rules import is_live


def may_see_thread(tweet_id: str) -> str:
    """A thread outlives its tweet, and even its starter's account, and keeps its audience."""
    return exists(f"""
        tweets_tweet thread JOIN accounts_user starter ON starter.id = thread.author_id
        WHERE thread.id = {tweet_id} AND (starter.left_public_threads OR {may_read("starter")})
    """)


def may_see_comment(comment: str, author: str, *, hidden: bool = False) -> str:
    """A comment is as public as its thread, even if its author's account is protected.

    With `hidden`, it is about those that the tweet's author hid, and that only they may list.
    """
    hidden_at = "IS NOT NULL" if hidden else "IS NULL"
    return f"({is_live(comment)} AND {comment}.hidden_at {hidden_at} AND {may_meet(author)})"
