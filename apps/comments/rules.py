"""Who may see a comment, as SQL conditions. It takes both: the thread, and the comment in it."""

from apps.core.sql import exists
from apps.follows.rules import may_meet, may_read
from apps.tweets.rules import is_live


def may_see_thread(tweet_id: str) -> str:
    """A thread outlives its tweet, and keeps the tweet's audience."""
    return exists(f"""
        tweets_tweet thread JOIN accounts_user starter ON starter.id = thread.author_id
        WHERE thread.id = {tweet_id} AND {may_read("starter")}
    """)


def may_see_comment(comment: str, author: str) -> str:
    """A comment is as public as its thread, even if its author's account is protected."""
    return f"({is_live(comment)} AND {may_meet(author)})"
