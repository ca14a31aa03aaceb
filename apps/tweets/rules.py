"""Who may see a tweet, as SQL conditions on a row of `tweets_tweet` and its author's row."""

from apps.follows.rules import may_read


def is_live(post: str) -> str:
    return f"({post}.deleted_at IS NULL AND {post}.removed_at IS NULL)"


def may_see_tweet(tweet: str, author: str) -> str:
    return f"({is_live(tweet)} AND {may_read(author)})"
