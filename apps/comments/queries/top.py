"""One page of a thread in Top order: `apps.comments.top` explains the parameters."""

from typing import Final

from apps.comments.queries.rows import NOT_SHOWN_FIRST, CommentRecord, comments_where
from apps.core.db.sql import FENCE, Query


class TopRecord(CommentRecord):
    place: int | None  # In the fixed order, from 1. None for the comments that come after those.


_ONE_OF_FIXED = comments_where(
    f"comment.id = listed.id AND {NOT_SHOWN_FIRST}", placeholders=True, thread="$tweet"
)
_AFTER_FIXED = comments_where(
    f"""comment.tweet_id = $tweet AND comment.parent_id IS NULL AND {NOT_SHOWN_FIRST}
    AND (comment.score, comment.id) < ($score::bigint, $id)
    AND comment.id <> ALL ($fixed::bigint[])""",
    placeholders=True,
    thread="$tweet",
)

_FIXED = f"""
    SELECT shown.*, listed.place + $done AS place
    FROM unnest(($fixed::bigint[])[$done::bigint + 1:]) WITH ORDINALITY listed (id, place),
        LATERAL ({_ONE_OF_FIXED} {FENCE}) shown
    ORDER BY listed.place LIMIT $count
"""

# PostgreSQL sets up all of a plan, even the half that a page within the fixed order never runs.
WITHIN_FIXED: Final = Query(TopRecord, _FIXED)

PAGE: Final = Query(
    TopRecord,
    f"""
    WITH fixed AS ({_FIXED})
    SELECT * FROM fixed
    UNION ALL
    SELECT *, NULL FROM (
        {_AFTER_FIXED} ORDER BY comment.score DESC, comment.id DESC
        LIMIT $count - (SELECT count(*) FROM fixed)
    ) rest
    ORDER BY place, score DESC, id DESC
""",
)
