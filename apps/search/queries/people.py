"""Sources for `People`: members by name.

They are raw SQL because they run inside the loader's statement, and need lateral subqueries.
"""

from typing import Final

from apps.core.db.sql import FENCE
from apps.follows.queries import visibility
from apps.follows.queries.people import People
from apps.follows.queries.relationships import newest_follows

# Completion tries this many of the viewer's newest follows before it turns to the index.
FOLLOWS_TRIED_FIRST: Final = 500
# A search tries this many of the most followed below its cursor before it turns to the index.
MOST_FOLLOWED_TRIED: Final = 300


_EXACT = "SELECT id FROM accounts_user WHERE upper(username) = upper($handle)"
_FOLLOWED = "SELECT target_id FROM follows_follow WHERE source_id = $viewer"

# This function and its index are in the migration `0002_names`. It orders members by followers,
# then by age, as one number of 50 bits.
_POPULARITY = "roost_fame(follower_count, id)"

# The marks of the terms that a word may match, as the migration `people` writes them: the start of
# a word of the name, also the inside of one, and also the bio.
AT_START, IN_NAME, ANYWHERE = "^", "^~", "^~+"


def _most_followed(below: str) -> str:
    return f"""
        SELECT id FROM accounts_user WHERE {_POPULARITY} < {below}
        ORDER BY {_POPULARITY} DESC LIMIT {MOST_FOLLOWED_TRIED}
    """


def _matches(marks: str) -> str:
    return f"terms @@ (SELECT roost_person_query($name, $handle, '{marks}'))"


def _best(*, rank: str, matches: str, likely: str, needed: str = "true") -> str:
    """The first `$count` visible members whose terms match: by `rank`, followers and age.

    Sorting every match of a common prefix would be slow. So the members in `likely`, who would come
    first if they matched, are tried first. The index is used only if the page is not full.
    """

    def first(candidates: str, condition: str) -> str:
        return f"""
            SELECT position, id FROM (
                SELECT (({rank})::bigint << 50) + {_POPULARITY} AS position, member.*
                FROM ({candidates}) candidate (user_id), LATERAL (
                    SELECT id, follower_count, is_active, suspended_until FROM accounts_user
                    WHERE id = user_id {FENCE}
                ) member
                ORDER BY 1 DESC {FENCE}
            ) member
            WHERE position < $before AND {condition} AND {visibility.can_see_profile("member")}
                AND {needed}
            ORDER BY position DESC LIMIT $count
        """

    is_match = f"(SELECT {matches} FROM search_person WHERE user_id = member.id)"
    indexed = f"SELECT user_id FROM search_person WHERE {matches} {FENCE}"
    return f"""
        WITH tried AS MATERIALIZED ({first(likely, is_match)})
        SELECT * FROM tried WHERE (SELECT count(*) FROM tried) = $count
        UNION ALL ({first(indexed, "(SELECT count(*) FROM tried) < $count")})
    """


def _reaches(rank: int) -> str:
    """The cursor has not passed everybody of this rank."""
    return f"$before > ({rank}::bigint << 50)"


def _most_followed_of(rank: int) -> str:
    return _most_followed(f"$before - ({rank}::bigint << 50)")


def _further(rank: int, marks: str, *, but_not: str, found: str) -> str:
    """Those who match less well. They are looked for only if `found` has not filled the page."""
    return _best(
        rank=str(rank),
        matches=f"{_matches(marks)} AND NOT {_matches(but_not)}",
        likely=_most_followed_of(rank),
        needed=f"{_reaches(rank)} AND (SELECT count(*) FROM ({found}) found) < $count",
    )


_POPULAR = _most_followed("$before")
_IS_EXACT = f"(id IN ({_EXACT}))::int"
_BY_START = _best(
    rank=f"2 + {_IS_EXACT}",
    matches=_matches(AT_START),
    likely=f"({_EXACT}) UNION ({_most_followed_of(2)})",
    needed=_reaches(2),
)

NAMED: Final = People(f"{_BY_START} ORDER BY 1 DESC {FENCE}")
SEARCH: Final = People(f"""
    WITH by_start AS MATERIALIZED ({_BY_START}), by_name AS MATERIALIZED (
        TABLE by_start UNION ALL ({_further(1, IN_NAME, but_not=AT_START, found="TABLE by_start")})
    )
    TABLE by_name UNION ALL ({_further(0, ANYWHERE, but_not=IN_NAME, found="TABLE by_name")})
    ORDER BY 1 DESC {FENCE}
""")
_COMPLETED = _best(
    rank=f"2 * {_IS_EXACT} + (id IN ({_FOLLOWED}))::int",
    matches=_matches(AT_START),
    likely=f"""
        ({newest_follows("$viewer", FOLLOWS_TRIED_FIRST)}) UNION ({_EXACT}) UNION ({_POPULAR})
    """,
)
COMPLETIONS: Final = People(f"{_COMPLETED} ORDER BY 1 DESC {FENCE}")
