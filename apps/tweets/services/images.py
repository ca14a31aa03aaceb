"""Uploading and describing an image, and erasing one that is never posted."""

from datetime import timedelta
from typing import IO, Final

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats, text
from apps.core.errors import Invalid, NotFound
from apps.core.idempotency import claim_id
from apps.core.ids import first_id_at, next_id
from apps.core.limits import Limit
from apps.media import storage
from apps.media.images import process_image
from apps.media.renditions import ProcessedImage
from apps.tweets.models import Image, Video
from apps.tweets.parts.images import ERASED_AT_ONCE, ImageCard, erase_images
from apps.tweets.selectors import upload_card

MAX_ALT_LENGTH: Final = 1500
# For each member. A photo takes about half a megabyte in all its sizes.
STORAGE_QUOTA_BYTES: Final = 2_000_000_000
# Long enough for a draft that is left overnight.
UNATTACHED_LIFETIME: Final = timedelta(days=2)

UPLOADS: Final = Limit("upload", 100, seconds=1800)
DESCRIPTIONS: Final = Limit("description", 600, seconds=900)


def upload_image(
    *, actor: Viewer, file: IO[bytes], alt: str = "", idempotency_key: str | None = None
) -> ImageCard:
    """Keep an image for the actor to post. Until they do, nobody else can see it.

    A repeat raises `NotFound` if the image has gone with its post since.
    """
    allow_write(actor, UPLOADS)
    alt = clean_alt(alt)
    processed = process_image(file, kind="tweet")
    request = ("image", alt, processed.full.data)
    image_id = next_id()
    with storage.storing(processed, kind="tweet", row_id=image_id) as name, transaction.atomic():
        claimed_id, is_new = claim_id(
            user_id=actor.id, key=idempotency_key, request=request, new_id=image_id
        )
        if not is_new:
            if earlier := Image.objects.filter(id=claimed_id).first():
                return upload_card(actor, earlier)  # This request's files are left to the sweep.
            raise NotFound
        # Otherwise two uploads at once could each find room for one.
        lock_members(actor.id)
        image = image_row(image_id, actor.id, processed, name, alt)
        _check_quota(actor, image.byte_count)
        image.save(force_insert=True)
    return upload_card(actor, image)


def room_left(owner_id: int) -> int:
    """In bytes, of the member's quota."""
    owned = Image.objects.filter(owner_id=owner_id), Video.objects.filter(owner_id=owner_id)
    used = (int(rows.aggregate(used=Sum("byte_count", default=0))["used"]) for rows in owned)
    return STORAGE_QUOTA_BYTES - sum(used)


def image_row(
    image_id: int, owner_id: int, processed: ProcessedImage, name: str, alt: str
) -> Image:
    """The unsaved row of an image that is stored under `name`."""
    return Image(
        id=image_id,
        owner_id=owner_id,
        file=name,
        preview_file=storage.small_name(name),
        width=processed.full.width,
        height=processed.full.height,
        thumbnail_width=processed.thumbnail.width if processed.thumbnail else 0,
        byte_count=processed.byte_count,
        alt=alt,
    )


@transaction.atomic
def describe_image(*, actor: Viewer, image_id: int, alt: str) -> ImageCard:
    """Set an upload's alt text. Once the image is posted, its text is part of the post."""
    allow_write(actor, DESCRIPTIONS)
    upload = Image.objects.filter(id=image_id, owner_id=actor.id, post_id=None)
    if not upload.update(alt=clean_alt(alt)):
        raise NotFound(_("This image has expired or is already in a post."))
    return upload_card(actor, upload.get())


def expire_uploads() -> None:
    cutoff = first_id_at(timezone.now() - UNATTACHED_LIFETIME)
    # In the order in which posting locks them, so that the two cannot deadlock.
    expired = Image.objects.filter(post_id=None, reserved=False, id__lt=cutoff).order_by("id")
    while erase_images(expired[:ERASED_AT_ONCE]):
        pass


def remove_orphaned_images() -> None:
    storage.remove_orphans(
        "tweet", lambda name: Image.objects.filter(id=name.row_id, file=name.full).exists()
    )


def clean_alt(alt: str) -> str:
    return text.clean_line(alt, limit=MAX_ALT_LENGTH, field="alt")


def _check_quota(actor: Viewer, byte_count: int) -> None:
    if byte_count > room_left(actor.id):
        message = _("Your images fill your %(limit)d MB. Delete posts with images to make room.")
        raise Invalid("file", formats.fill(message, limit=STORAGE_QUOTA_BYTES // 10**6))
