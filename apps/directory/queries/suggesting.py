"""Whom to follow, and what to read meanwhile. Both run inside a loader's statement."""

from typing import Final

from apps.core.db.sql import FENCE, exists
from apps.follows.queries import visibility
from apps.follows.queries.people import People
from apps.follows.queries.relationships import newest_follows
from apps.tweets.queries.feed import newest

# Suggestions read the newest follows of the viewer's newest follows: this many of each.
FOLLOWS_SAMPLED: Final = 40
MOST_SHARED_FOLLOWS: Final = 200
MOST_FOLLOWED_TRIED: Final = 300
# Added to the position of somebody whom the viewer's follows follow.
SHARED: Final = 1_000_000
# A first Home picks from this many of the site's newest tweets.
NEWEST_TWEETS_TRIED: Final = 2000

_MAY_BE_OFFERED: Final = f"""(
    member.id <> $viewer AND member.discoverable IS NOT FALSE AND NOT member.protected
    AND member.left_at IS NULL AND {visibility.in_good_standing("member")}
    AND member.id NOT IN (SELECT target_id FROM directory_dismissal WHERE source_id = $viewer)
)"""


# Those whom most of the viewer's newest follows have followed lately, and then the most followed.
# `roost_fame` and its index are in search's migration `0002_names`.
SUGGESTIONS: Final = People(f"""
    WITH shared AS (
        SELECT theirs.id, count(*) AS votes
        FROM ({newest_follows("$viewer", FOLLOWS_SAMPLED)}) mine, LATERAL (
            SELECT FROM accounts_user member WHERE member.id = mine.id
                AND {visibility.can_see_tweets("member")} AND NOT {visibility.mutes("member.id")}
            {FENCE}
        ) visible, LATERAL ({newest_follows("mine.id", FOLLOWS_SAMPLED)}) theirs
        GROUP BY theirs.id HAVING NOT {visibility.follows("theirs.id")}
        ORDER BY votes DESC, theirs.id LIMIT {MOST_SHARED_FOLLOWS}
    ), popular AS (
        SELECT id, 0 FROM accounts_user member WHERE {_MAY_BE_OFFERED}
        ORDER BY roost_fame(follower_count, id) DESC LIMIT {MOST_FOLLOWED_TRIED}
    ), candidate AS (
        SELECT id, max(votes) AS votes FROM (TABLE shared UNION ALL TABLE popular) proposed
        GROUP BY id
    )
    SELECT position, id FROM (
        SELECT row_number() OVER (ORDER BY votes, follower_count, tweet_count, id DESC)
            + (votes > 0)::int * {SHARED} AS position, id
        FROM candidate, LATERAL (
            SELECT follower_count, tweet_count FROM accounts_user member
            WHERE id = candidate.id AND {_MAY_BE_OFFERED} {FENCE}
        ) counts
        ORDER BY 1 DESC
    ) member
    WHERE NOT {visibility.follows("member.id")} AND NOT {visibility.mutes("member.id")}
        AND NOT {visibility.related("followrequest", "$viewer", "member.id")}
    ORDER BY position DESC {FENCE}
""")

RECENT_TWEETS: Final = newest(
    f"""(
        SELECT id, author_id FROM tweets_tweet WHERE retweet_of_id IS NULL
        ORDER BY id DESC LIMIT {NEWEST_TWEETS_TRIED}
    ) recent""",
    exists(f"accounts_user member WHERE member.id = recent.author_id AND {_MAY_BE_OFFERED}"),
)
