"""The statement behind every list of tweets: it finds, checks and loads them in one round trip."""

from datetime import datetime
from typing import Final

from apps.accounts.queries.authors import AUTHOR_COLUMNS, AuthorRecord
from apps.core.db.sql import FENCE, Query, exists
from apps.follows.queries.visibility import mutes
from apps.tweets import parts
from apps.tweets.queries.visibility import can_see_tweet


class TweetRecord(AuthorRecord):
    """For a tweet that the viewer may not see, every field but `position` is None."""

    id: int
    retweet_of_id: int | None
    quote_id: int | None
    text: str
    html: str
    edited_at: datetime | None
    language: str | None
    like_count: int
    retweet_count: int
    comment_count: int
    continuation_count: int
    answer_count: int
    liked: bool
    retweeted: bool
    bookmarked: bool
    parts: str | None
    position: int | None  # None for a tweet that is here only because another refers to it.


_TWEET: Final = """
    SELECT id, author_id, retweet_of_id, quote_id, text, html, edited_at, language, parts,
        like_count, retweet_count, comment_count, continuation_count, answer_count,
        deleted_at, removed_at
    FROM tweets_tweet
"""


def _reacted(table: str) -> str:
    """Whether the viewer has a row for the tweet there. One newer than all of theirs has none."""
    own = f"tweets_{table} WHERE user_id = $viewer"
    newest = f"(SELECT COALESCE(max(tweet_id), 0) FROM {own})"
    return f"tweet.id <= {newest} AND {exists(f'{own} AND tweet_id = tweet.id')}"


# Whether the viewer has retweeted it. The ORDER BY makes the planner use the index on
# (retweet_of, author). With `author_id = $viewer` it may read all of the tweet's retweets.
_RETWEETED = """$viewer IS NOT DISTINCT FROM (
    SELECT author_id FROM tweets_tweet mine
    WHERE mine.retweet_of_id = tweet.id AND mine.author_id >= $viewer ORDER BY author_id LIMIT 1
)"""


def feed_query(source: str, *, without_muted: bool) -> Query[TweetRecord]:
    # The recursion takes at most two steps: from a retweet to its original, and from there or from
    # a candidate to what it quotes.
    return Query(
        TweetRecord,
        f"""
        WITH RECURSIVE wanted AS (
            SELECT candidate.position::bigint, true AS leads_on, tweet.*
            FROM ({source}) candidate (position, id)
            LEFT JOIN LATERAL ({_TWEET} WHERE id = candidate.id {FENCE}) tweet ON true
            UNION ALL
            SELECT NULL, wanted.retweet_of_id IS NOT NULL, tweet.*
            FROM wanted, LATERAL (
                {_TWEET} WHERE id = COALESCE(wanted.retweet_of_id, wanted.quote_id)
            ) tweet
            WHERE wanted.leads_on AND COALESCE(wanted.retweet_of_id, wanted.quote_id) > 0
        )
        SELECT card.*, tweet.position FROM wanted tweet LEFT JOIN LATERAL (
            SELECT {AUTHOR_COLUMNS}, tweet.id, tweet.retweet_of_id, tweet.quote_id,
                tweet.text, tweet.html, tweet.edited_at, tweet.language,
                tweet.like_count, tweet.retweet_count, tweet.comment_count,
                tweet.continuation_count, tweet.answer_count,
                tweet.like_count > 0 AND {_reacted("like")} AS liked,
                tweet.retweet_count > 0 AND {_RETWEETED} AS retweeted,
                {_reacted("bookmark")} AS bookmarked,
                {parts.column("tweet")} AS parts
            FROM accounts_user author
            WHERE author.id = tweet.author_id AND {can_see_tweet("tweet", "author")}
                {f"AND NOT {mutes('author.id')}" if without_muted else ""}
            {FENCE}
        ) card ON true
        """,
    )


def newest(table: str, condition: str, *, position: str = "id", tweet_id: str = "id") -> str:
    """The source for a table's rows that meet a condition. An index must end in `position`."""
    return f"""
        SELECT {position}, {tweet_id} FROM {table}
        WHERE {condition} AND {position} < $before AND {position} > $since
        ORDER BY {position} DESC LIMIT $count
    """
