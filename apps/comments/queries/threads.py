"""Facts about a thread that every read of it needs."""

from typing import Final

from apps.comments.queries.visibility import can_see_comment, can_see_thread
from apps.core.db.sql import FENCE, Query, Record, Statement, exists
from apps.follows.queries.visibility import can_see_tweets, related
from apps.tweets.models import CommentPolicy
from apps.tweets.queries.visibility import is_live


class ThreadRecord(Record):
    id: int
    comment_count: int
    continuation_count: int
    has_answer: bool


class RulesRecord(Record):
    comment_policy: str
    locked_by_author: bool
    locked_by_moderator: bool
    admits_viewer: bool
    is_followed: bool


class HeadRecord(RulesRecord):
    """Also how the viewer stands to the tweet's author."""

    following: bool
    requested: bool
    followed_by: bool


class PlaceRecord(Record):
    id: int
    # A tweet or a comment. For a hidden reply, its top-level comment stands in. A continuation
    # answers the last piece before it that is still there.
    answers_id: int
    answers_author_id: int | None  # None if that post is hidden.
    protected: bool  # Whether the thread is for its starter's followers only.


# For a retweet, its original's thread. A tweet that is gone leaves one only if it has comments.
THREAD: Final = Query(
    ThreadRecord,
    f"""
    SELECT tweet.id, tweet.comment_count, tweet.continuation_count,
        tweet.answer_count > 0 AS has_answer
    FROM tweets_tweet entry
    JOIN accounts_user sender ON sender.id = entry.author_id
    JOIN tweets_tweet tweet ON tweet.id = COALESCE(entry.retweet_of_id, entry.id)
    WHERE entry.id = $tweet AND {can_see_thread("tweet.id")}
        AND (entry.retweet_of_id IS NULL OR {can_see_tweets("sender")})
        AND ({is_live("tweet")} OR tweet.comment_count > 0)
""",
)

_RULES: Final = f"""
    comment_policy, locked_by_author, locked_by_moderator,
    author_id = $viewer OR CASE comment_policy
        WHEN '{CommentPolicy.FOLLOWING}' THEN {related("follow", "author_id", "$viewer")}
        WHEN '{CommentPolicy.MENTIONED}' THEN $viewer = ANY (mention_ids)
        ELSE true
    END AS admits_viewer,
    {exists("tweets_threadsubscription WHERE tweet_id = $tweet AND NOT muted")} AS is_followed
"""
RULES: Final = Query(RulesRecord, f"SELECT {_RULES} FROM tweets_tweet WHERE id = $tweet")

HEAD: Final = Query(
    HeadRecord,
    f"""
    SELECT {_RULES}, {related("follow", "$viewer", "author_id")} AS following,
        {related("followrequest", "$viewer", "author_id")} AS requested,
        {related("follow", "author_id", "$viewer")} AS followed_by
    FROM tweets_tweet WHERE id = $tweet
""",
)


def _author_of(comment_id: str) -> str:
    return f"""(
        SELECT writer.id
        FROM comments_comment answered JOIN accounts_user writer ON writer.id = answered.author_id
        WHERE answered.id = {comment_id} AND {can_see_comment("answered", "writer")}
    )"""


_PREVIOUS_PIECE = f"""(
    SELECT piece.id FROM comments_comment piece
    WHERE comment.continues AND piece.tweet_id = comment.tweet_id AND piece.continues
        AND piece.id < comment.id AND piece.hidden_at IS NULL AND {is_live("piece")}
    ORDER BY piece.id DESC LIMIT 1
)"""

PLACES: Final = Query(
    PlaceRecord,
    f"""
    SELECT comment.id,
        CASE WHEN reply.author_id IS NOT NULL THEN comment.reply_to_id
            ELSE COALESCE(comment.parent_id, previous.id, comment.tweet_id) END AS answers_id,
        CASE WHEN comment.parent_id IS NOT NULL
                THEN COALESCE(reply.author_id, {_author_of("comment.parent_id")})
            WHEN thread.is_live OR previous.id IS NOT NULL THEN thread.author_id
        END AS answers_author_id,
        thread.protected
    FROM comments_comment comment,
        LATERAL (SELECT {_author_of("comment.reply_to_id")} AS author_id {FENCE}) reply,
        LATERAL (SELECT {_PREVIOUS_PIECE} AS id {FENCE}) previous,
        LATERAL (
            SELECT tweet.author_id, {is_live("tweet")} AS is_live,
                (SELECT protected FROM accounts_user WHERE id = tweet.author_id)
            FROM tweets_tweet tweet WHERE tweet.id = comment.tweet_id {FENCE}
        ) thread
    WHERE comment.id = ANY ($ids::bigint[])
""",
)

# Two pins of different comments share no row until the tweet's, which must be locked last.
LOCK_ANSWER: Final = Statement(
    "SELECT pg_advisory_xact_lock(hashtext('answer'), hashint8($tweet::bigint))"
)
