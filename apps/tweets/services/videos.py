"""Taking in a video, and erasing one that is never posted. `conversions` is the worker's half."""

import hashlib
from io import SEEK_END
from typing import IO, Final

from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats
from apps.core.disk import has_room
from apps.core.errors import DiskFull, Invalid, NotFound
from apps.core.idempotency import claim_id
from apps.core.ids import first_id_at, next_id
from apps.core.limits import Limit
from apps.media import storage
from apps.media.videos import check_size, check_upload
from apps.outbox import services as outbox
from apps.tweets.models import Video
from apps.tweets.parts.video import ERASED_AT_ONCE, VideoUploadCard, erase_videos, video_upload_card
from apps.tweets.selectors import get_video
from apps.tweets.services import images
from apps.tweets.services.images import DESCRIPTIONS, UNATTACHED_LIFETIME, clean_alt, room_left

UPLOADS: Final = Limit("video", 30, seconds=3600)
# The composer and the front each ask before an upload.
QUESTIONS: Final = Limit("video-question", 300, seconds=3600)
# What the form around a file may add to the size that is asked about.
FORM_BYTES: Final = 20_000
# Of each end of a file. Hashing a whole gigabyte would hold the upload up for seconds.
FINGERPRINT_BYTES: Final = 1_000_000


def check_may_upload_video(*, actor: Viewer, byte_count: int) -> None:
    """Asked before a large body is received, so that a refusal costs nobody the upload."""
    allow_write(actor, QUESTIONS)
    check_size(byte_count - FORM_BYTES)
    _check_quota(actor.id, byte_count - FORM_BYTES)
    if not has_room(byte_count):
        raise DiskFull


def upload_video(
    *, actor: Viewer, file: IO[bytes], alt: str = "", idempotency_key: str | None = None
) -> VideoUploadCard:
    """Keep a video for the actor to post once it is converted. Nobody else can see it until then.

    A repeat raises `NotFound` if the video has gone since.
    """
    allow_write(actor, UPLOADS)
    alt, byte_count = clean_alt(alt), check_upload(file)
    video = Video(id=next_id(), owner_id=actor.id, byte_count=byte_count, alt=alt)
    request = ("video", alt, fingerprint(file))
    with storage.storing_video(_content(file), row_id=video.id) as video.file, transaction.atomic():
        claimed_id, is_new = claim_id(
            user_id=actor.id, key=idempotency_key, request=request, new_id=video.id
        )
        if not is_new:
            storage.discard([video.file])
            return get_video(viewer=actor, video_id=claimed_id)
        _insert(video)
    return video_upload_card(actor, video)


def attach_video(
    *,
    owner_id: int,
    post_id: int,
    file: IO[bytes],
    alt: str = "",
    loops: bool = False,
    import_id: int | None = None,
) -> bool:
    """For an import: the post gains this video once it is converted. Raises `Invalid`.

    Returns False if the post has one already, ready or waiting.
    """
    earlier = Video.objects.filter(post_id=post_id)
    if earlier.exclude(state=Video.State.FAILED).exists():
        return False
    video = Video(
        id=next_id(), owner_id=owner_id, post_id=post_id, loops=loops, import_id=import_id
    )
    video.alt, video.byte_count = clean_alt(alt), check_upload(file)
    _check_quota(owner_id, video.byte_count)
    with storage.storing_video(_content(file), row_id=video.id) as video.file, transaction.atomic():
        erase_videos(earlier)
        _insert(video)
    return True


@transaction.atomic
def describe_video(*, actor: Viewer, video_id: int, alt: str) -> VideoUploadCard:
    """Set an upload's description. Once the video is posted, that is part of the post."""
    allow_write(actor, DESCRIPTIONS)
    upload = Video.objects.filter(id=video_id, owner_id=actor.id, post_id=None)
    if not upload.update(alt=clean_alt(alt)):
        raise NotFound(_("The video has expired or is already in a post."))
    return video_upload_card(actor, upload.get())


def discard_video(*, actor: Viewer, video_id: int) -> None:
    """Erase an upload that will not be posted, which frees its room and stops its conversion."""
    allow_write(actor, DESCRIPTIONS, reaches_others=False)
    free = Video.objects.filter(owner_id=actor.id, post_id=None, reserved=False)
    if not erase_videos(free.filter(id=video_id)):
        raise NotFound(_("The video has expired or is already in a post."))


def tidy_videos() -> None:
    cutoff = first_id_at(timezone.now() - UNATTACHED_LIFETIME)
    expired = Video.objects.filter(post_id=None, reserved=False, id__lt=cutoff).order_by("id")
    while erase_videos(expired[:ERASED_AT_ONCE]):
        pass
    storage.remove_orphans(
        "video", lambda name: Video.objects.filter(id=name.row_id, file=name.full).exists()
    )


def fingerprint(file: IO[bytes]) -> str:
    """Tells one recording from another."""
    size = file.seek(0, SEEK_END)
    digest = hashlib.sha256(b"%d" % size)
    for start in (max(0, size - FINGERPRINT_BYTES), 0):
        file.seek(start)
        digest.update(file.read(FINGERPRINT_BYTES))
    file.seek(0)
    return digest.hexdigest()


def _insert(video: Video) -> None:
    # Otherwise two uploads at once could each find room for one.
    lock_members(video.owner_id)
    _check_quota(video.owner_id, video.byte_count)
    # One job at a time works for a member, so that members take turns. It queues the next.
    if not Video.objects.filter(owner_id=video.owner_id, state=Video.State.PROCESSING).exists():
        outbox.enqueue("tweets.convert_video", owner_id=video.owner_id)
    video.save(force_insert=True)


def _content(file: IO[bytes]) -> "File[bytes]":
    """Given as it is, Django's own temporary file is moved instead of copied."""
    return file if isinstance(file, File) else File(file)


def _check_quota(owner_id: int, byte_count: int) -> None:
    if byte_count > room_left(owner_id):
        message = _(
            "This video does not fit into your %(limit)d MB for images and videos. Delete posts "
            "with some to make room."
        )
        raise Invalid("file", formats.fill(message, limit=images.STORAGE_QUOTA_BYTES // 10**6))
