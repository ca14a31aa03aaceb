"""Only its author sees a scheduled post."""

from collections.abc import Iterator, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from msgspec.structs import asdict

from apps.accounts.viewers import Viewer
from apps.comments.continuing import Piece
from apps.core.errors import NotFound
from apps.core.paging import Page, PageRequest, cut_page
from apps.core.post_languages import language_if_valid
from apps.scheduling import stored
from apps.scheduling.cards import ScheduledCard, ScheduledPiece
from apps.scheduling.models import ScheduledPost
from apps.tweets.parts.images import Images
from apps.tweets.parts.video import VideoPart
from apps.tweets.selectors import own_videos, unattached_images


def scheduled_posts(*, viewer: Viewer, page: PageRequest) -> Page[ScheduledCard]:
    """The one that was scheduled last comes first."""
    rows = _own(viewer).filter(id__lt=page.before, id__gt=page.since_id).order_by("-id")
    found = cut_page(
        list(rows[: page.limit + 1]), page.limit, card=lambda row: row, cursor=lambda row: row.id
    )
    return Page(_cards(viewer, found.results), found.cursor)


def by_time(*, viewer: Viewer) -> list[ScheduledCard]:
    """All of them, which `MAX_SCHEDULED` bounds, the next to go out first."""
    return _cards(viewer, list(_own(viewer).order_by("publish_at", "id")))


def get_scheduled(*, viewer: Viewer, scheduled_id: int) -> ScheduledCard:
    for card in _cards(viewer, list(_own(viewer).filter(id=scheduled_id))):
        return card
    raise not_waiting()


def not_waiting() -> NotFound:
    return NotFound(_("This post is no longer scheduled: it has gone out, or was cancelled."))


def exported(*, viewer: Viewer) -> Iterator[object]:
    for row in _own(viewer).order_by("id"):
        facts = {"id": row.id, "publish_at": row.publish_at, "problem": row.problem or None}
        yield facts | stored.as_plain(stored.decode(row.content))


def _own(viewer: Viewer) -> QuerySet[ScheduledPost]:
    return ScheduledPost.objects.filter(author_id=viewer.id)


def _cards(viewer: Viewer, rows: Sequence[ScheduledPost]) -> list[ScheduledCard]:
    threads = [stored.decode(row.content) for row in rows]
    pieces = [piece for thread in threads for piece in (thread.tweet, *thread.continuations)]
    image_ids = [id_ for piece in pieces for id_ in piece.parts.get(Images.input_name, ())]
    images = {image.id: image for image in unattached_images(viewer=viewer, ids=image_ids)}
    video_ids = [id_ for piece in pieces if (id_ := piece.parts.get(VideoPart.input_name))]
    videos = {video.id: video for video in own_videos(viewer=viewer, ids=video_ids)}

    def shown(piece: Piece) -> ScheduledPiece:
        ids = piece.parts.get(Images.input_name, ())
        return ScheduledPiece(
            text=piece.text,
            parts=dict(piece.parts),
            images=[images[id_] for id_ in ids if id_ in images],
            video=videos.get(piece.parts.get(VideoPart.input_name, 0)),
        )

    return [
        ScheduledCard(
            **asdict(shown(thread.tweet)),
            id=row.id,
            publish_at=row.publish_at,
            problem=row.problem or None,
            quote_id=thread.quote_id,
            comment_policy=thread.comment_policy,
            language=language_if_valid(thread.language),
            continuations=[shown(piece) for piece in thread.continuations],
        )
        for row, thread in zip(rows, threads, strict=True)
    ]
