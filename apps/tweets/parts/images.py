"""Up to four uploaded images. `apps.tweets.services.images` takes the uploads."""

from collections.abc import Collection, Sequence
from typing import Final

from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from apps.accounts.card_urls import CardUrls
from apps.accounts.viewers import Viewer
from apps.core.db.bulk import among
from apps.core.errors import Invalid
from apps.core.inputs import parse_number
from apps.media import shapes, storage
from apps.media.export_zip import ExportZip
from apps.tweets.models import MAX_IMAGES, Image
from apps.tweets.parts.base import Part
from apps.tweets.queries.parts import json_rows

ERASED_AT_ONCE: Final = 200


class StoredImage(Struct, gc=False):
    """Its fields are columns of `Image`."""

    id: int
    file: str
    width: int
    height: int
    thumbnail_width: int
    alt: str


class ImageCard(Struct, gc=False):
    id: int
    url: str
    preview_url: str
    width: int
    height: int
    alt: str
    srcset: str  # The sizes for a list, as HTML's attribute has them. Empty if there is only one.
    crop: shapes.Crop | None  # The part of a long image that a list shows.


class ExportedImage(Struct):
    file: str
    alt: str = ""


class Images(Part[Sequence[int], list[StoredImage]]):
    name = "images"
    input_name = "image_ids"
    value_type = list[StoredImage]
    models = (Image,)
    replaces_text = True

    def read_form(self, form: QueryDict) -> list[int]:
        kept = [id_ for id_ in form.getlist("image_id") if f"remove-{id_}" not in form]
        return [parse_number("image_id", id_) for id_ in kept]

    def fingerprint(self, given: Sequence[int]) -> tuple[int, ...]:
        return tuple(given)

    def validate(self, actor: Viewer, given: Sequence[int]) -> list[StoredImage]:
        check_image_count(len(given))
        # Locked in id order, so that two posts that race for the same images cannot deadlock.
        free = _uploads(actor.id).filter(id__in=given, reserved=False).select_for_update()
        found = {image.id: image for image in _stored(free)}
        if len(found) < len(given):
            raise Invalid("image_ids", _("An image has expired or is already in a post."))
        return [found[id_] for id_ in given]

    def texts(self, value: list[StoredImage]) -> list[str]:
        return [image.alt for image in value if image.alt]

    def descriptions(self, value: list[StoredImage]) -> dict[str, str]:
        return {str(image.id): image.alt for image in value}

    def pictures(self, value: list[StoredImage]) -> list[str]:
        return [image.file for image in value]

    def store(self, post_id: int, value: list[StoredImage]) -> None:
        for position, image in enumerate(value):
            Image.objects.filter(id=image.id).update(post_id=post_id, position=position)

    def sql(self, post_id: str) -> str:
        return json_rows(Image, StoredImage, post_id, order_by="position")

    def card(self, value: list[StoredImage], urls: CardUrls, *, private: bool) -> list[ImageCard]:
        return [image_card(image, urls, private=private) for image in value]

    def export(self, post_id: int, value: list[StoredImage], zip_: ExportZip) -> object:
        return _export(zip_, {f"{post_id}-{n}": image for n, image in enumerate(value, start=1)})

    def erase(self, post_ids: Collection[int]) -> None:
        erase_images(Image.objects.filter(among("post_id", post_ids)))

    def reserve(self, actor: Viewer, given: Sequence[int]) -> None:
        self.validate(actor, given)
        Image.objects.filter(id__in=given).update(reserved=True)

    def release(self, given: Sequence[int]) -> None:
        Image.objects.filter(id__in=given).update(reserved=False)

    def export_owned_by(self, member_id: int, zip_: ExportZip) -> None:
        uploads = {f"unposted-{image.id}": image for image in _stored(_uploads(member_id))}
        zip_.add_json("unposted_images.json", _export(zip_, uploads))

    def erase_owned_by(self, member_id: int) -> bool:
        return bool(erase_images(_uploads(member_id)[:ERASED_AT_ONCE]))


def check_image_count(count: int) -> None:
    if count > MAX_IMAGES:
        message = ngettext(
            "A post can have %(count)d image at most.",
            "A post can have %(count)d images at most.",
            MAX_IMAGES,
        )
        raise Invalid("image_ids", message % {"count": MAX_IMAGES})


def image_card(image: StoredImage | Image, urls: CardUrls, *, private: bool) -> ImageCard:
    width, height = image.width, image.height
    url = urls.media(image.file, private=private)
    preview_url = storage.small_name(url)
    crop, srcset = shapes.crop_of(width, height), ""
    if half := image.thumbnail_width:
        srcset = f"{storage.thumbnail_name(url)} {half}w, {preview_url} {2 * half}w"
    elif crop and shapes.PREVIEW_SIDE < height <= shapes.PHOTO_SIDE:
        # An older Roost shrank a long image whole, which left a sliver as its preview.
        srcset = f"{url} {width}w"
    return ImageCard(image.id, url, preview_url, width, height, image.alt, srcset, crop)


def erase_images(images: QuerySet[Image]) -> int:
    """Delete the rows now and the files after the commit, and say how many."""
    with transaction.atomic(savepoint=False):
        files = dict(images.select_for_update().values_list("id", "file"))
        if files:
            Image.objects.filter(id__in=files).delete()
            storage.discard(files.values())
    return len(files)


def _uploads(owner_id: int) -> QuerySet[Image]:
    return Image.objects.filter(owner_id=owner_id, post_id=None).order_by("id")


def _stored(images: QuerySet[Image]) -> list[StoredImage]:
    return [StoredImage(**row) for row in images.values(*StoredImage.__struct_fields__)]


def _export(zip_: ExportZip, by_stem: dict[str, StoredImage]) -> list[ExportedImage]:
    return [
        ExportedImage(file=path, alt=image.alt)
        for stem, image in by_stem.items()
        if (path := zip_.add_file(image.file, f"images/{stem}.webp"))
    ]
