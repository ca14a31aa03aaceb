"""The lists of comments. Each is one prepared statement around `comments_where`."""

from typing import Any, Final

from apps.comments.cards import INLINE_REPLIES
from apps.comments.queries.rows import NOT_SHOWN_FIRST, CommentRecord, comments_where
from apps.comments.queries.visibility import can_see_comment, can_see_thread
from apps.core.db.sql import FENCE, Query


def _older(condition: str, **options: Any) -> Query[CommentRecord]:
    query = comments_where(f"{condition} AND comment.id < $start", **options)
    return Query(CommentRecord, f"{query} ORDER BY comment.id DESC LIMIT $count")


def _newer(condition: str, **options: Any) -> Query[CommentRecord]:
    query = comments_where(f"{condition} AND comment.id > $start", **options)
    return Query(CommentRecord, f"{query} ORDER BY comment.id LIMIT $count")


_TOP_LEVEL = f"comment.tweet_id = $of AND comment.parent_id IS NULL AND {NOT_SHOWN_FIRST}"
NEW: Final = _older(_TOP_LEVEL, placeholders=True, thread="$of")
OLD: Final = _newer(_TOP_LEVEL, placeholders=True, thread="$of")
_CONTINUATION = "comment.tweet_id = $of AND comment.continues"
LATER_CONTINUATIONS: Final = _newer(_CONTINUATION, placeholders=True)
EARLIER_CONTINUATIONS: Final = _older(_CONTINUATION)
LATER_REPLIES: Final = _newer("comment.parent_id = $of")
EARLIER_REPLIES: Final = _older("comment.parent_id = $of")
HIDDEN: Final = _older("comment.tweet_id = $of AND comment.hidden_at IS NOT NULL", hidden=True)
BY_AUTHOR: Final = _older(f"comment.author_id = $of AND {can_see_thread('comment.tweet_id')}")

ANSWER: Final = Query(CommentRecord, comments_where("comment.tweet_id = $of AND comment.is_answer"))
_ANSWERS_ROOT = f"""(
    SELECT answer.root_id
    FROM comments_comment answer JOIN accounts_user answerer ON answerer.id = answer.author_id
    WHERE answer.tweet_id = $of AND answer.is_answer AND {can_see_comment("answer", "answerer")}
)"""
# The top-level comment that is the answer or has it as a reply, unless it is a continuation.
ANSWERS_BRANCH: Final = Query(
    CommentRecord,
    comments_where(f"comment.id = {_ANSWERS_ROOT} AND NOT comment.continues", placeholders=True),
)

_BY_ID = comments_where(
    f"comment.id = listed.id AND {can_see_thread('comment.tweet_id')}", placeholders=True
)
BY_IDS: Final = Query(
    CommentRecord,
    f"""
    SELECT shown.* FROM unnest($ids::bigint[]) listed (id), LATERAL ({_BY_ID} {FENCE}) shown
""",
)

# `$authors` has each root's username, or `-` for a placeholder, with spaces between.
FIRST_REPLIES: Final = Query(
    CommentRecord,
    f"""
    SELECT shown.*
    FROM unnest($roots::bigint[], string_to_array($authors, ' ', '-')) root (id, author), LATERAL (
        {comments_where("comment.parent_id = root.id", parent_author="root.author")}
        ORDER BY comment.id LIMIT {INLINE_REPLIES}
    ) shown
    ORDER BY shown.id
""",
)

MORE_REPLIES: Final = Query(
    CommentRecord,
    f"""
    SELECT shown.* FROM unnest($roots::bigint[], $after::bigint[]) root (id, after), LATERAL (
        {comments_where("comment.parent_id = root.id AND comment.id > root.after")}
        ORDER BY comment.id LIMIT $count
    ) shown
    ORDER BY shown.id
""",
)

_LATER = "comment.tweet_id = $of AND comment.id > $start"
# The oldest after `$start`, of the top-level comments and of the replies to `$roots`.
ARRIVED: Final = Query(
    CommentRecord,
    f"""
    SELECT * FROM (
        ({comments_where(f"{_LATER} AND comment.parent_id IS NULL")}
            ORDER BY comment.id LIMIT $count)
        UNION ALL SELECT shown.* FROM unnest($roots::bigint[]) root (id), LATERAL (
            {comments_where(f"{_LATER} AND comment.parent_id = root.id")}
            ORDER BY comment.id LIMIT $count
        ) shown
    ) arrived
    WHERE {can_see_thread("$of")} ORDER BY id LIMIT $count
""",
)

_LIKED = comments_where(f"comment.id = given.comment_id AND {can_see_thread('comment.tweet_id')}")
LIKED_COMMENTS: Final = Query(
    CommentRecord,
    f"""
    SELECT shown.* FROM comments_commentlike given, LATERAL ({_LIKED} {FENCE}) shown
    WHERE given.user_id = $viewer AND given.comment_id < $before
    ORDER BY given.comment_id DESC LIMIT $count
""",
)

# A source for `People`.
LIKERS: Final = (
    "SELECT user_id::bigint, user_id FROM comments_commentlike WHERE comment_id = $comment"
)
