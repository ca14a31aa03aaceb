"""Finding members by name, and locking them.

Every profile and every mention looks a name up, and every follow locks its two members, so those
are prepared statements. The ORM has no advisory locks.
"""

from typing import Final

from apps.accounts.usernames import CONFUSABLE
from apps.core.db.sql import Query, Record, Statement, exists


class NameRecord(Record):
    name: str
    id: int


def _skeleton(column: str) -> str:
    """The same expression as `usernames.skeleton_of`, so that it can use the same index."""
    sql = f"lower(replace({column}, 'I', 'i'))"
    for written, read in CONFUSABLE.items():
        sql = f"replace({sql}, '{written}', '{read}')"
    return sql


# The index on upper(username) would not do: in a Turkish locale, the capital of i is not I.
BY_SKELETON: Final = Query(
    NameRecord,
    f"""
    SELECT lower(username COLLATE "C") AS name, id FROM accounts_user member
    WHERE {_skeleton("username")} = ANY ($skeletons::text[])
        AND (is_active OR NOT {exists("accounts_applicant WHERE user_id = member.id")})
    """,
)
# A source for `People`: whoever has `$name`, which is in lower case.
NAMED: Final = f"""
    SELECT 0, id FROM accounts_user
    WHERE {_skeleton("username")} = $skeleton AND lower(username COLLATE "C") = $name
"""

# These two run for every new member. Building their expression takes the ORM milliseconds.
NAMES_IN_USE: Final = Query(
    NameRecord,
    f"SELECT username AS name, id FROM accounts_user WHERE {_skeleton('username')} = $skeleton",
)
HELD_NAMES: Final = Statement(f"""
    SELECT name FROM accounts_formerusername
    WHERE {_skeleton("name")} = $skeleton AND given_up_at > $since AND user_id <> $unless_by
""")

LOCK_MEMBERS: Final = Statement("""
    SELECT FROM accounts_user WHERE id = ANY ($ids::bigint[]) ORDER BY id FOR NO KEY UPDATE
""")

# A name that is free has no row to lock. The lock is on its skeleton, which look-alikes share.
LOCK_USERNAME: Final = Statement("""
    SELECT pg_advisory_xact_lock(hashtext('username'), hashtext($skeleton))
""")
