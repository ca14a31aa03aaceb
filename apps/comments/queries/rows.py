"""The query behind every list of comments: it checks and loads them in the list's own statement."""

from datetime import datetime

from apps.accounts.queries.authors import AUTHOR_COLUMNS, AuthorRecord
from apps.comments.queries.visibility import can_see_comment, is_protected_thread
from apps.core.db.sql import FENCE, exists
from apps.follows.queries.visibility import blocked_either_way
from apps.tweets import parts


class CommentRecord(AuthorRecord):
    """For a placeholder, the author and every other field before `id` is None."""

    text: str
    html: str
    edited_at: datetime | None
    language: str | None
    like_count: int
    liked: bool
    reply_to: str | None
    reply_to_id: int | None
    parts: str | None
    parts_are_private: bool
    id: int
    tweet_id: int
    parent_id: int | None
    root_id: int
    reply_count: int
    score: int
    continues: bool
    is_answer: bool


_LIKED = exists("comments_commentlike WHERE user_id = $viewer AND comment_id = comment.id")

_REPLY_TO = f"""(
    SELECT answered_author.username
    FROM comments_comment answered
    JOIN accounts_user answered_author ON answered_author.id = answered.author_id
    WHERE answered.id = COALESCE(comment.reply_to_id, comment.parent_id)
        AND {can_see_comment("answered", "answered_author")}
)"""

_HAS_VISIBLE_REPLY = exists(f"""
    comments_comment reply,
    LATERAL (SELECT * FROM accounts_user WHERE id = reply.author_id {FENCE}) replier
    WHERE reply.parent_id = comment.id AND {can_see_comment("reply", "replier")}
""")
# Members as the list of hidden comments shows them: a picture is not served across a block.
_ACROSS_BLOCKS = f"""(
    SELECT id, username, display_name, protected, is_bot, left_at, is_active, suspended_until,
        CASE WHEN {blocked_either_way("member.id")} THEN '' ELSE avatar END AS avatar
    FROM accounts_user member
)"""


# Leaves out what a thread's list has shown ahead of its order: see `apps.comments.top_level`.
NOT_SHOWN_FIRST = "comment.id <> $answer AND NOT (comment.continues AND comment.id <= $continued)"


def comments_where(
    condition: str,
    *,
    placeholders: bool = False,
    hidden: bool = False,
    thread: str = "comment.tweet_id",
    parent_author: str = "NULL",
) -> str:
    """A query for the `CommentRecord`s of visible comments. A caller adds ORDER BY and LIMIT.

    The caller answers for the thread being visible. With `placeholders`, a hidden comment that
    has visible replies comes too, without its content. Where all are under one tweet, `thread`
    is the parameter with its id, so that its audience is looked up once and not for each comment.
    `parent_author` likewise spares replies a look-up: it is their parent's author's username.
    """
    known = f"CASE WHEN comment.reply_to_id IS NULL THEN {parent_author} END"
    return f"""
        SELECT content.*, comment.id, comment.tweet_id, comment.parent_id, comment.root_id,
            comment.reply_count, comment.score, comment.continues, comment.is_answer
        FROM comments_comment comment LEFT JOIN LATERAL (
            SELECT {AUTHOR_COLUMNS}, comment.text, comment.html, comment.edited_at,
                comment.language, comment.like_count,
                comment.like_count > 0 AND {_LIKED} AS liked,
                CASE WHEN comment.parent_id IS NOT NULL THEN COALESCE({known}, {_REPLY_TO}) END
                    AS reply_to,
                comment.reply_to_id, {parts.column("comment")} AS parts,
                comment.parts IS NOT NULL AND (
                    comment.hidden_at IS NOT NULL OR {is_protected_thread(thread)}
                ) AS parts_are_private
            FROM {_ACROSS_BLOCKS if hidden else "accounts_user"} author
            WHERE author.id = comment.author_id
                AND {can_see_comment("comment", "author", hidden=hidden)}
            {FENCE}
        ) content ON true
        WHERE {condition}
            AND (content.author_id IS NOT NULL OR {_HAS_VISIBLE_REPLY if placeholders else "false"})
    """
