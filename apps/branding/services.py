"""Changing the appearance. Callers check who may."""

from collections.abc import Mapping
from contextlib import ExitStack
from io import BytesIO
from typing import IO, Any, Final

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from PIL import Image

from apps.branding import drawing
from apps.branding.colours import clean_accent
from apps.branding.selectors import get_appearance, open_picture
from apps.core.errors import Invalid
from apps.core.models import Site
from apps.media import storage, svg
from apps.media.images import process_image
from apps.media.renditions import ProcessedImage

PICTURES: Final = ("logo", "dark_logo", "icon")
# Any smaller, and it is a blur on a phone's home screen. Old favicons have 16 or 32 pixels.
MIN_PICTURE_SIDE: Final = 48


def update_appearance(
    *, accent: str | None = None, pictures: Mapping[str, IO[bytes] | None]
) -> list[str]:
    """Change all that is given, or nothing. None removes a picture. Names what has changed."""
    changes: dict[str, Any] = {} if accent is None else {"accent": clean_accent(accent)}
    processed = {field: file and _process(field, file) for field, file in pictures.items()}
    with ExitStack() as stack:
        for field, image in processed.items():
            stored = image and storage.storing(image, kind="logo", row_id=1)
            changes[field] = stack.enter_context(stored) if stored else ""
        return _store(changes)


def remove_orphaned_pictures() -> None:
    storage.remove_orphans("logo", lambda name: name.full in get_appearance().files)


def _process(field: str, file: IO[bytes]) -> ProcessedImage:
    try:
        image = process_image(svg.rasterize(file) if svg.is_svg(file) else file, kind="logo")
    except Invalid as error:
        raise Invalid(field, error.message) from error
    if max(image.full.width, image.full.height) < MIN_PICTURE_SIDE:
        message = ngettext(
            "This image is too small. It needs %(least)d pixel, and 512 are best.",
            "This image is too small. It needs %(least)d pixels, and 512 are best.",
            MIN_PICTURE_SIDE,
        )
        raise Invalid(field, message % {"least": MIN_PICTURE_SIDE})
    if drawing.is_blank(Image.open(BytesIO(image.full.data)).convert("RGBA")):
        raise Invalid(field, _("This image is blank."))
    return image


@transaction.atomic
def _store(changes: dict[str, Any]) -> list[str]:
    Site.objects.select_for_update().get()
    old = get_appearance()
    new = msgspec.structs.replace(old, **changes)
    if (logo := new.logo or new.dark_logo) != (old.logo or old.dark_logo):
        size = drawing.logo_size(open_picture(logo)) if logo else (0, 0)
        new = msgspec.structs.replace(new, logo_size=size)
    Site.objects.update(appearance=msgspec.to_builtins(new))
    storage.discard(set(old.files) - set(new.files))
    return [field for field, value in changes.items() if value != getattr(old, field)]
