"""Lists of related members, and the viewer's relationships with given members.

The lists are sources for `People`. The others take the ORM many times longer to build than to run,
and every profile asks `CAN_SEE_TWEETS`, and every new comment `IS_BLOCK_BETWEEN`.
"""

from typing import Final

from apps.accounts.queries.members import NAMED
from apps.core.db.sql import Query, Record, Statement
from apps.follows.queries import visibility
from apps.follows.queries.people import People, notify_of

MEMBER: Final = People("SELECT 0, $member::bigint")
MEMBER_NAMED: Final = People(NAMED)
FOLLOWERS: Final = People("SELECT id, source_id FROM follows_follow WHERE target_id = $member")
FOLLOWING: Final = People("SELECT id, target_id FROM follows_follow WHERE source_id = $member")
REQUESTS: Final = People(
    "SELECT id, source_id FROM follows_followrequest WHERE target_id = $viewer"
)

BY_IDS: Final = People("SELECT id, id FROM unnest($ids::bigint[]) id")

_BLOCKS = "SELECT id, target_id FROM follows_block WHERE source_id = $viewer"
BLOCKS: Final = People(_BLOCKS, even_hidden=True)
BLOCKED_MEMBER: Final = People(f"{_BLOCKS} AND target_id = $member", even_hidden=True)

# IS TRUE keeps the planner from making a join of the condition, which would sort every mute.
MUTES: Final = People(f"""
    SELECT id, target_id FROM follows_mute muted
    WHERE source_id = $viewer AND ({visibility.mutes("muted.target_id")}) IS TRUE
""")

# It gives no row if the viewer cannot see even the member's profile.
CAN_SEE_TWEETS: Final = Statement(f"""
    SELECT {visibility.can_see_tweets("member")} FROM accounts_user member
    WHERE member.id = $member::bigint AND {visibility.can_see_profile("member")}
""")

IS_BLOCK_BETWEEN: Final = Statement(f"SELECT {visibility.blocked_either_way('$member')}")


class RelationshipRecord(Record):
    id: int
    following: bool
    followed_by: bool
    requested: bool
    requested_by: bool
    muting: bool
    blocking: bool
    notifying: bool


_BLOCKING = visibility.related("block", "$viewer", "member.id")

RELATIONSHIPS: Final = Query(
    RelationshipRecord,
    f"""
    SELECT member.id,
        {visibility.follows("member.id")} AS following,
        {visibility.related("follow", "member.id", "$viewer")} AS followed_by,
        {visibility.related("followrequest", "$viewer", "member.id")} AS requested,
        {visibility.related("followrequest", "member.id", "$viewer")} AS requested_by,
        {visibility.mutes("member.id")} AS muting,
        {_BLOCKING} AS blocking,
        COALESCE(
            {notify_of("follow", "member.id")}, {notify_of("followrequest", "member.id")}, false
        ) AS notifying
    FROM accounts_user member
    WHERE member.id = ANY ($ids::bigint[])
        AND ({visibility.can_see_profile("member")} OR {_BLOCKING})
    """,
)


def newest_follows(member_id: str, count: int) -> str:
    """Those whom a member followed last, as `id`."""
    return f"""
        SELECT target_id AS id FROM follows_follow WHERE source_id = {member_id}
        ORDER BY follows_follow.id DESC LIMIT {count}
    """
