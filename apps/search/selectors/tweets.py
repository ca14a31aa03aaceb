"""Search tweets, newest first."""

from typing import Final

from apps.accounts.selectors import member_ids
from apps.accounts.viewers import Viewer
from apps.core.errors import NotFound
from apps.core.ids import first_id_at
from apps.core.paging import FIRST_PAGE, Page, PageRequest
from apps.follows.selectors import get_user
from apps.search.highlighting import highlight
from apps.search.limits import SEARCHES, allow_read
from apps.search.query import Query, parse_query
from apps.tweets.cards import TweetCard
from apps.tweets.loader import Feed

# Every search tries this many tweets before it turns to the index.
NEWEST_SCANNED: Final = 4000
# Fewer, as each of an author's tweets lies on another page of the table.
NEWEST_SCANNED_OF_AUTHOR: Final = 500
# With this many matches among them, a search tries so many times as many more. Those lie together
# and are in memory, whereas the index would fetch thousands of tweets from all over the table.
PROMISING: Final = 3
FURTHER: Final = 7

_MATCHES = "terms @@ (SELECT $terms::text::tsquery)"


def _search(newest: str, scanned: int) -> Feed:
    """Try the `newest` rows one by one, and turn to the index only if the page is not full.

    The index is slow for a common word, as it gives all its tweets in no order, and scanning is
    slow for a rare one. Each subquery allows only one plan, so the word cannot mislead the planner.
    """

    def entries(below: str) -> str:
        return f"""
            SELECT * FROM ({newest}) entry WHERE {below} AND id > $since AND id >= $start
            ORDER BY id DESC
        """

    first, rest = entries("id < $before AND id < $until"), entries("id <= (TABLE after_first)")
    source = f"""
        WITH in_first AS MATERIALIZED (
            SELECT id FROM ({first} LIMIT {scanned}) entry WHERE {_MATCHES}
            ORDER BY id DESC LIMIT $count
        ), after_first AS MATERIALIZED (
            SELECT id FROM ({first} OFFSET {scanned} LIMIT 1) entry
            WHERE (SELECT count(*) FROM in_first) < $count
        ), further AS MATERIALIZED (
            SELECT CASE WHEN count(*) >= {PROMISING} THEN {FURTHER * scanned} ELSE 0 END
            FROM in_first
        ), in_scanned AS MATERIALIZED (
            TABLE in_first
            UNION ALL (
                SELECT id FROM ({rest} LIMIT (TABLE further)) entry WHERE {_MATCHES}
                ORDER BY id DESC LIMIT $count - (SELECT count(*) FROM in_first)
            )
        ), unscanned AS MATERIALIZED (
            SELECT id FROM ({rest} OFFSET (TABLE further) LIMIT 1) entry
            WHERE (SELECT count(*) FROM in_scanned) < $count
        )
        SELECT id, id FROM in_scanned
        UNION ALL (
            SELECT id, id
            FROM (SELECT tweet_id AS id FROM search_entry WHERE {_MATCHES} OFFSET 0) hit
            WHERE EXISTS (SELECT FROM unscanned)
                AND id <= (SELECT id FROM unscanned) AND id > $since AND id >= $start
            ORDER BY 1 DESC LIMIT $count
        )
        ORDER BY 1 DESC LIMIT $count
    """
    return Feed(source, without_muted=True)


_BY_ANYONE = _search("SELECT tweet_id AS id, terms FROM search_entry", NEWEST_SCANNED)
_BY_AUTHOR = _search(
    """
    SELECT id, (SELECT terms FROM search_entry WHERE tweet_id = tweet.id) AS terms
    FROM tweets_tweet tweet WHERE author_id = $author
    """,
    NEWEST_SCANNED_OF_AUTHOR,
)


def search_tweets(*, viewer: Viewer, query: str, page: PageRequest = FIRST_PAGE) -> Page[TweetCard]:
    allow_read(viewer, SEARCHES)
    parsed = parse_query(query)
    found = _find(viewer, parsed, page)
    for card in found.results:
        card.html = highlight(card.html, parsed.wanted)
    return found


def _find(viewer: Viewer, query: Query, page: PageRequest) -> Page[TweetCard]:
    ids = member_ids(query.authors)
    if (tsquery := query.tsquery(ids)) is None:
        return Page([])
    parameters = {
        "terms": tsquery,
        "start": first_id_at(query.since) if query.since else 0,
        "until": first_id_at(query.until) if query.until else page.before,
    }
    if not query.wanted.authors:
        return _BY_ANYONE.page(viewer, page, **parameters)
    author_id = ids.get(query.wanted.authors[0], 0)
    # The loader would hide each of their tweets anyway, but only after reading them all.
    if not _is_heard(viewer, author_id):
        return Page([])
    return _BY_AUTHOR.page(viewer, page, author=author_id, **parameters)


def _is_heard(viewer: Viewer, author_id: int) -> bool:
    try:
        author = get_user(viewer=viewer, user_id=author_id)
    except NotFound:
        return False
    return author.readable and not author.muted
