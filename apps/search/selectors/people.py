"""Find members by name, and suggest whom to follow."""

from typing import Final

from apps.accounts.usernames import USERNAME
from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid
from apps.core.paging import FIRST_PAGE, MAX_PAGE_SIZE, Page, PageRequest
from apps.core.text import fold
from apps.follows import rules
from apps.follows.cards import UserCard
from apps.follows.loader import People
from apps.search.limits import COMPLETIONS, SEARCHES, allow_read
from apps.search.query import clean_query

PEOPLE_OFFERED: Final = 8
SUGGESTIONS_SHOWN: Final = 5
# Suggestions read the newest follows of the viewer's newest follows: this many of each.
FOLLOWS_SAMPLED: Final = 40
MOST_SHARED_FOLLOWS: Final = 200
# They stand in on a site so new that nobody has been counted as popular yet.
NEWEST_MEMBERS: Final = 100


def _position(rank: str) -> str:
    """Order by a rank from 0 to 3, then by followers, then oldest first, within a cursor's bits."""
    return f"""(
        (({rank})::bigint << 51) + (LEAST(member.follower_count, {2**20 - 1})::bigint << 31)
        + ({2**31 - 1} - member.id)
    )"""


def _named(rank: str) -> People:
    # The functions, and the index on the first, are in the migration `names`.
    return People(f"""
        SELECT {_position(rank)}, member.id FROM accounts_user member
        WHERE roost_name_terms(username, display_name) @@ (SELECT roost_name_query($name, $handle))
        ORDER BY 1 DESC OFFSET 0
    """)


_EXACT = '(lower(member.username COLLATE "C") = $handle)::int'
_FOLLOWED = "(member.id IN (SELECT target_id FROM follows_follow WHERE source_id = $viewer))::int"

_SEARCH = _named(_EXACT)
_COMPLETIONS = _named(f"2 * {_FOLLOWED} + {_EXACT}")


def _newest_follows(member_id: str) -> str:
    return f"""
        SELECT target_id AS id FROM follows_follow WHERE source_id = {member_id}
        ORDER BY follows_follow.id DESC LIMIT {FOLLOWS_SAMPLED}
    """


_SUGGESTIONS = People(f"""
    WITH shared AS (
        SELECT theirs.id, count(*) AS votes
        FROM ({_newest_follows("$viewer")}) mine, LATERAL (
            SELECT FROM accounts_user member WHERE member.id = mine.id
                AND {rules.may_read("member")} AND NOT {rules.mutes("member.id")}
            OFFSET 0
        ) heard, LATERAL ({_newest_follows("mine.id")}) theirs
        GROUP BY theirs.id HAVING NOT {rules.follows("theirs.id")}
        ORDER BY votes DESC, theirs.id LIMIT {MOST_SHARED_FOLLOWS}
    ), candidate AS (
        SELECT id, max(votes) AS votes FROM (
            SELECT id, votes FROM shared
            UNION ALL SELECT user_id, 0 FROM search_popularmember
            UNION ALL (SELECT id, 0 FROM accounts_user ORDER BY id DESC LIMIT {NEWEST_MEMBERS})
        ) proposed
        GROUP BY id
    )
    SELECT row_number() OVER (ORDER BY votes, follower_count, tweet_count, member.id DESC),
        member.id
    FROM candidate, LATERAL (
        SELECT id, follower_count, tweet_count FROM accounts_user member
        WHERE member.id = candidate.id AND member.id <> $viewer AND NOT member.protected
            AND NOT {rules.follows("member.id")} AND NOT {rules.mutes("member.id")}
            AND NOT {rules.related("followrequest", "$viewer", "member.id")}
        OFFSET 0
    ) member
    ORDER BY 1 DESC OFFSET 0
""")


def search_people(*, viewer: Viewer, query: str, page: PageRequest = FIRST_PAGE) -> Page[UserCard]:
    """Those whose handle or name has words that start so: the exact handle, then the popular."""
    allow_read(viewer, SEARCHES)
    return _by_name(_SEARCH, viewer, query, page)


def complete_people(*, viewer: Viewer, prefix: str) -> list[UserCard]:
    """The same, with those whom the viewer follows first. A useless prefix offers nobody."""
    allow_read(viewer, COMPLETIONS)
    try:
        return _by_name(_COMPLETIONS, viewer, prefix, PageRequest(limit=PEOPLE_OFFERED)).results
    except Invalid:
        return []


def suggestions(*, viewer: Viewer, limit: int = SUGGESTIONS_SHOWN) -> list[UserCard]:
    """Whom the viewer's follows follow, then the popular."""
    return _SUGGESTIONS.page(viewer, PageRequest(limit=min(limit, MAX_PAGE_SIZE))).results


def _by_name(people: People, viewer: Viewer, query: str, page: PageRequest) -> Page[UserCard]:
    name = clean_query(query)
    handle = fold(name).removeprefix("@")
    return people.page(viewer, page, name=name, handle=handle if USERNAME.match(handle) else "")
