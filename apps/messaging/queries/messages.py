"""The statements that load messages. Each applies the visibility rule."""

from datetime import datetime
from typing import Final

from apps.accounts.queries.authors import AuthorRecord, author_columns
from apps.core.db.sql import FENCE, Query, Statement, exists
from apps.follows.queries.visibility import blocked_either_way, in_good_standing
from apps.messaging.parts import MESSAGE_PARTS
from apps.messaging.queries.visibility import can_open_attachments, can_see_message, may_interrupt
from apps.tweets.queries.parts import parts_column


class MessageRecord(AuthorRecord):
    id: int
    conversation_id: int
    kind: str
    text: str
    html: str
    edited_at: datetime | None
    deleted: bool
    reply_to_id: int | None
    tweet_id: int | None
    parts: str | None
    opens_attachments: bool
    alerts: bool
    subject: str | None  # An `AuthorRecord`'s values, as JSON.


# A block closes the avatar's file, so whoever is still shown across one gets the default.
MEMBER_COLUMNS: Final = author_columns(f"""
    CASE WHEN author.avatar = '' OR {blocked_either_way("author.id")} THEN '' ELSE author.avatar END
""")

_COLUMNS: Final = f"""
    {MEMBER_COLUMNS}, message.id, message.conversation_id, message.kind, message.text,
    message.html, message.edited_at, message.deleted_at IS NOT NULL AS deleted,
    CASE WHEN message.reply_to_id > me.since_id THEN message.reply_to_id END AS reply_to_id,
    message.tweet_id,
    {parts_column({part.name: part.sql for part in MESSAGE_PARTS}, "message")} AS parts,
    {can_open_attachments("me")} AS opens_attachments,
    {may_interrupt("message", "author")} AS alerts,
    CASE WHEN message.subject_id IS NOT NULL THEN (
        SELECT json_build_array(
            id, username, display_name, avatar, protected, is_bot, left_at IS NOT NULL
        )::text
        FROM accounts_user WHERE id = message.subject_id
    ) END AS subject
"""

# These three are fenced, so that each stays one index lookup whatever the tables' statistics say.
SENDER: Final = f"LATERAL (SELECT * FROM accounts_user WHERE id = message.sender_id {FENCE}) author"
_ME: Final = f"""LATERAL (
    SELECT * FROM messaging_participant
    WHERE conversation_id = message.conversation_id AND member_id = $viewer {FENCE}
) me"""
_MESSAGE: Final = f"LATERAL (SELECT * FROM messaging_message WHERE id = wanted.id {FENCE}) message"
VISIBLE: Final = can_see_message("message", "me", "author")


def _loading(candidates: str, ending: str = "") -> Query[MessageRecord]:
    return Query(
        MessageRecord,
        f"""
        SELECT {_COLUMNS} FROM {candidates}, {_MESSAGE}, {_ME}, {SENDER}
        WHERE {VISIBLE} {ending}
        """,
    )


def _page(direction: str) -> Query[MessageRecord]:
    return Query(
        MessageRecord,
        f"""
        SELECT page.* FROM messaging_participant me, LATERAL (
            SELECT {_COLUMNS} FROM (
                {between("GREATEST(me.since_id, $since::bigint)", "$before::bigint", direction)}
            ) message, {SENDER}
            WHERE {VISIBLE} ORDER BY message.conversation_id {direction}, message.id {direction}
            LIMIT $count
        ) page
        WHERE me.conversation_id = $conversation AND me.member_id = $viewer
        ORDER BY page.id {direction}
        """,
    )


def between(low: str, high: str, direction: str = "DESC") -> str:
    """The messages of `me`'s conversation with ids between these two, in order.

    Where one conversation has most of a site's messages, the planner would walk the primary key for
    any other too, and pass over all of them. With `ANY`, only the conversation's index gives this
    order. The limit is none, but the planner cannot tell, so it prefers that index to a sort.
    """
    order = f"ORDER BY conversation_id {direction}, id {direction}"
    return f"""
        SELECT * FROM (
            SELECT * FROM messaging_message
            WHERE conversation_id = ANY (ARRAY[me.conversation_id]) AND id > {low} AND id < {high}
            {order} LIMIT (SELECT NULL::bigint)
        ) run {order}
    """


BY_IDS: Final = _loading("unnest($ids::bigint[]) wanted (id)")
NEWEST_FIRST: Final = _page("DESC")
OLDEST_FIRST: Final = _page("ASC")

MATCHES: Final = _loading(
    f"""(
        SELECT message_id AS id FROM (
            SELECT message_id FROM messaging_messageentry WHERE terms @@ $terms::tsquery {FENCE}
        ) found
        WHERE message_id < $before AND message_id > $since ORDER BY message_id DESC {FENCE}
    ) wanted""",
    "ORDER BY wanted.id DESC LIMIT $count",
)

INDEX: Final = Statement("""
    INSERT INTO messaging_messageentry (message_id, terms) VALUES ($message, $terms::tsvector)
    ON CONFLICT (message_id) DO UPDATE SET terms = excluded.terms
""")


def _attachment(table: str) -> Statement:
    """A signed address outlives its request, and must not outlive a suspension."""
    asker = exists(f"accounts_user asker WHERE asker.id = $viewer AND {in_good_standing('asker')}")
    return Statement(f"""
        SELECT true
        FROM (SELECT post_id AS id FROM {table} WHERE id = $id AND file = $name) wanted,
            {_MESSAGE}, {_ME}, {SENDER}
        WHERE {VISIBLE} AND {can_open_attachments("me")} AND {asker}
    """)


IMAGE: Final = _attachment("tweets_image")
VIDEO: Final = _attachment("tweets_video")
