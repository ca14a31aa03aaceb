"""The statements behind the list of conversations, and the unread counts."""

from typing import Final, Literal

from apps.accounts.queries.authors import AuthorRecord
from apps.core.db.sql import FENCE, Query, Record, exists
from apps.follows.queries.visibility import (
    blocked_either_way,
    can_see_profile,
    in_good_standing,
    related,
)
from apps.messaging.cards import Box
from apps.messaging.limits import MOST_UNREAD, OTHERS_IN_A_LIST
from apps.messaging.queries.messages import MEMBER_COLUMNS, SENDER, VISIBLE, between
from apps.messaging.queries.visibility import (
    brings_news,
    can_see_conversation,
    can_see_member,
    has_content,
    is_news,
)

# Deleted and hidden messages are passed over in a count, but never more than this many rows.
MOST_EXAMINED: Final = 2 * MOST_UNREAD


class ConversationRecord(Record):
    id: int
    is_group: bool
    name: str
    state: Literal["request", "accepted"]
    muted: bool
    archived: bool
    since_id: int
    read_id: int
    position: int
    other_id: int | None
    size: int
    unread_count: int
    last_visible_id: int | None


class OtherRecord(AuthorRecord):
    conversation_id: int
    is_visible: bool
    is_blocked: bool  # By the viewer.
    has_block: bool  # Either way.
    has_accepted: bool
    is_senior: bool  # They have been in it for longer than the viewer.


class UnreadRecord(Record):
    conversations: int
    requests: int


_UNREAD: Final = f"({between('me.read_id', 'me.last_message_id + 1')} LIMIT {MOST_EXAMINED})"
_HAS_UNREAD: Final = exists(f"{_UNREAD} message, {SENDER} WHERE {is_news('message', 'author')}")
# Each sender is looked up once, however much they wrote.
_UNREAD_COUNT: Final = f"""(
    SELECT LEAST(COALESCE(sum(message.count), 0), {MOST_UNREAD})::integer FROM (
        SELECT sender_id, count(*) FROM {_UNREAD} unread
        WHERE {has_content("unread")} GROUP BY sender_id
    ) message, {SENDER}
    WHERE {brings_news("author")}
)"""
_LAST_VISIBLE: Final = f"""(
    SELECT message.id FROM ({between("me.since_id", "me.last_message_id + 1")}) message, {SENDER}
    WHERE {VISIBLE} ORDER BY message.conversation_id DESC, message.id DESC LIMIT 1
)"""
# A request goes from the list while whoever wrote in it is blocked or suspended.
_IS_LISTED: Final = f"""(
    CASE WHEN me.other_id IS NULL THEN {_LAST_VISIBLE} IS NOT NULL ELSE
        {exists(f"accounts_user other WHERE other.id = me.other_id AND {can_see_profile('other')}")}
    END
)"""


def _loading(places: str) -> Query[ConversationRecord]:
    """`places` is a query for the viewer's rows of `messaging_participant`."""
    return Query(
        ConversationRecord,
        f"""
        SELECT me.conversation_id AS id, me.other_id IS NULL AS is_group,
            (SELECT name FROM messaging_conversation WHERE id = me.conversation_id) AS name,
            me.state, me.muted, me.archived, me.since_id, me.read_id,
            me.last_message_id AS position, me.other_id,
            (SELECT count(*) FROM messaging_participant WHERE conversation_id = me.conversation_id)
                AS size,
            {_UNREAD_COUNT} AS unread_count,
            {_LAST_VISIBLE} AS last_visible_id
        FROM ({places}) me ORDER BY me.last_message_id DESC
        """,
    )


def _page(*boxes: str) -> Query[ConversationRecord]:
    """Each box is one range of the index, and several are merged."""
    newest = "ORDER BY last_message_id DESC LIMIT $count"
    ranges = " UNION ALL ".join(
        f"""(
            SELECT * FROM messaging_participant me
            WHERE member_id = $viewer AND {box}
                AND last_message_id < $before AND last_message_id > $since
            {newest}
        )"""
        for box in boxes
    )
    return _loading(f"SELECT * FROM ({ranges}) merged {newest}")


_INBOX: Final = "state = 'accepted' AND NOT archived"
_REQUESTS: Final = "state = 'request' AND NOT archived"
PAGES: Final[dict[Box, Query[ConversationRecord]]] = {
    "all": _page(_INBOX, f"{_REQUESTS} AND {_IS_LISTED}"),
    "inbox": _page(_INBOX),
    "requests": _page(f"{_REQUESTS} AND {_IS_LISTED}"),
    "archived": _page("state = 'accepted' AND archived"),
}
BY_IDS: Final = _loading(f"""
    SELECT me.* FROM unnest($ids::bigint[]) wanted (id), LATERAL (
        SELECT * FROM messaging_participant
        WHERE conversation_id = wanted.id AND member_id = $viewer {FENCE}
    ) me
    WHERE {can_see_conversation("me")}
""")


def _others(ending: str) -> Query[OtherRecord]:
    """`ending` can cut each conversation's people short, before the rest are looked up."""
    return Query(
        OtherRecord,
        f"""
        SELECT found.* FROM unnest($ids::bigint[]) wanted (id),
            LATERAL (
                SELECT * FROM messaging_participant
                WHERE conversation_id = wanted.id AND member_id = $viewer {FENCE}
            ) me,
            LATERAL (
                SELECT {MEMBER_COLUMNS}, me.conversation_id, {_IS_VISIBLE} AS is_visible,
                    block.found AND {related("block", "$viewer", "author.id")} AS is_blocked,
                    block.found AS has_block, other.state = 'accepted' AS has_accepted,
                    other.id < me.id AND other.state = 'accepted' AND author.left_at IS NULL
                        AND {in_good_standing("author")} AS is_senior
                FROM (
                        SELECT id, member_id, state FROM messaging_participant
                        WHERE conversation_id = wanted.id AND member_id <> $viewer
                        ORDER BY id {FENCE}
                    ) other,
                    LATERAL (SELECT * FROM accounts_user WHERE id = other.member_id {FENCE}) author,
                    LATERAL (SELECT {blocked_either_way("author.id")} AS found {FENCE}) block
                {ending}
            ) found
        """,
    )


_IS_VISIBLE: Final = can_see_member("author", "me")
OTHERS: Final = _others("ORDER BY other.id")
FIRST_OTHERS: Final = _others(f"WHERE {_IS_VISIBLE} ORDER BY other.id LIMIT {OTHERS_IN_A_LIST}")

UNREAD_TOTALS: Final = Query(
    UnreadRecord,
    f"""
    SELECT (
        SELECT count(*) FROM (
            SELECT FROM (
                SELECT * FROM messaging_participant
                WHERE member_id = $viewer AND state = 'accepted' AND NOT muted
                    AND last_message_id > read_id
                ORDER BY last_message_id DESC LIMIT {MOST_EXAMINED}
            ) me
            WHERE {_HAS_UNREAD} LIMIT {MOST_UNREAD}
        ) unread
    ) AS conversations, (
        SELECT count(*) FROM (
            SELECT FROM (
                SELECT * FROM messaging_participant
                WHERE member_id = $viewer AND {_REQUESTS} AND last_message_id > 0
                ORDER BY last_message_id DESC LIMIT {MOST_EXAMINED}
            ) me
            WHERE {_IS_LISTED} LIMIT {MOST_UNREAD}
        ) waiting
    ) AS requests
    """,
)
