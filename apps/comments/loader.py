"""The one way from rows of comments to cards."""

from collections.abc import Sequence

from apps.accounts.cards import author_card
from apps.accounts.viewers import Viewer
from apps.comments.cards import CommentCard
from apps.comments.queries.rows import CommentRecord
from apps.core.ids import time_of
from apps.core.paging import Page, cut_page
from apps.core.url_templates import url_template
from apps.muting.models import Context
from apps.tweets import parts
from apps.tweets.muting import mark


def card(viewer: Viewer, row: CommentRecord) -> CommentCard:
    urls = viewer.urls
    comment = CommentCard(
        id=row.id,
        url=urls.origin + url_template("permalink") % row.id,
        tweet_id=row.tweet_id,
        parent_id=row.parent_id,
        root_id=row.root_id,
        created_at=time_of(row.id),
        reply_count=row.reply_count,
        continues=row.continues,
    )
    if row.author_id is None:
        return comment  # A placeholder.
    comment.deleted = False
    comment.is_answer = row.is_answer
    comment.author = author_card(urls, row)
    comment.text = row.text
    comment.html = row.html
    comment.edited_at = row.edited_at
    comment.language = row.language
    comment.like_count = row.like_count
    comment.liked = row.liked
    comment.reply_to = row.reply_to
    comment.reply_to_id = row.reply_to_id
    if row.parts:
        parts.fill(comment, row.parts, urls, private=row.parts_are_private)
    if viewer.muting_version:
        mark(viewer, comment, Context.THREAD)
    return comment


def page_by_id(viewer: Viewer, rows: Sequence[CommentRecord], limit: int) -> Page[CommentCard]:
    """A page of rows that were read in the order of their ids, with `limit + 1`."""
    return cut_page(rows, limit, card=lambda row: card(viewer, row), cursor=lambda row: row.id)
