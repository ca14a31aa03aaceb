"""Which notifications their recipient may see, as SQL conditions made of the lower apps' rules."""

from apps.comments.rules import may_see_comment, may_see_thread
from apps.core.sql import exists
from apps.follows.rules import may_meet, mutes
from apps.tweets.rules import may_see_tweet


def may_see_actor(notification: str) -> str:
    welcome = exists(f"""
        accounts_user actor WHERE actor.id = {notification}.actor_id
        AND {may_meet("actor")} AND NOT {mutes("actor.id")}
    """)
    return f"({notification}.actor_id IS NULL OR {welcome})"


def may_see_subject(notification: str) -> str:
    """The same for a whole group, so it is asked once for each."""
    tweet = exists(f"""
        tweets_tweet tweet JOIN accounts_user writer ON writer.id = tweet.author_id
        WHERE tweet.id = {notification}.tweet_id AND {may_see_tweet("tweet", "writer")}
    """)
    comment = exists(f"""
        comments_comment comment JOIN accounts_user writer ON writer.id = comment.author_id
        WHERE comment.id = {notification}.comment_id
        AND {may_see_comment("comment", "writer")} AND {may_see_thread("comment.tweet_id")}
    """)
    return f"""(
        ({notification}.tweet_id IS NULL OR {tweet})
        AND ({notification}.comment_id IS NULL OR {comment})
    )"""
