"""Checks an uploaded image against the limits and has it rendered, or says why not."""

import shutil
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_CUR, SEEK_END
from tempfile import TemporaryFile
from typing import IO, Final, Literal

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from PIL import ExifTags, Image, UnidentifiedImageError

from apps.core import capacity, formats
from apps.core.disk import full_disk_as_refusal
from apps.core.errors import Invalid
from apps.media import ffmpeg, gifs, heic
from apps.media.renditions import (
    Kind,
    Plan,
    ProcessedImage,
    UnevenFrames,
    render,
    render_in_subprocess,
)
from apps.media.shapes import Size

# A phone's 200-megapixel photo takes up to about 60 MB.
MAX_IMAGE_BYTES: Final = 80_000_000
# A camera's JPEG can be decoded at an eighth of its width, so its size costs little.
MAX_JPEG_PIXELS: Final = 250_000_000
# Anything else is held whole in memory. This admits a 50-megapixel HEIC and a phone's panorama.
MAX_PIXELS: Final = 65_000_000
# Pillow holds a WebP or an AVIF up to four times over while it decodes one. A camera's usual 24
# megapixels fit.
MAX_WEBP_AVIF_PIXELS: Final = 25_000_000
# A TIFF may be held three times over. An A4 page that was scanned at 600 dpi fits.
MAX_TIFF_PIXELS: Final = 35_000_000
# Each row has a cost of its own, however narrow it is.
MAX_SIDE: Final = 65_500
# Each scan of a progressive JPEG is a pass over the whole image. Encoders write about ten.
MAX_JPEG_SCANS: Final = 100
MAX_FRAMES: Final = 500
# Frames times pixels: ten seconds of 480 x 360 at 25 frames a second fit.
MAX_ANIMATION_PIXELS: Final = 50_000_000
# Pillow holds the GIL while it decodes an AVIF or a BMP, copies a WebP or encodes an animation.
# From this size on, that would hold up the process's other requests, so a child process does it.
SUBPROCESS_PIXELS: Final = 500_000

# Only these are allowed. Pillow reads many more formats, some through outside programs.
FORMATS: Final = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
MIME_TYPES: Final = [f"image/{name.lower()}" for name in (*FORMATS, "HEIC", "HEIF")]

# Pillow's own bound would refuse the largest photos.
Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS

_SIGNATURES: Final = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*")
# Pillow's decoders share no class of error.
_DECODER_ERRORS: Final = (
    AssertionError,
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    LookupError,
    TypeError,
    OverflowError,
    struct.error,
)


def process_image(file: IO[bytes], *, kind: Kind) -> ProcessedImage:
    """Check and convert `file`, whatever its name. Only a post's image may stay animated."""
    if file.seek(0, SEEK_END) > MAX_IMAGE_BYTES:
        message = _("This file is too large. The limit is %(limit)d MB.")
        raise Invalid("file", message % {"limit": MAX_IMAGE_BYTES // 10**6})
    with capacity.IMAGES.slot():
        return _process_heic(file, kind) if heic.is_heic(file) else _process(file, kind)


def _process(file: IO[bytes], kind: Kind) -> ProcessedImage:
    with _translating_errors(file):
        _check_gif(file, kind)
        plan, needs_subprocess = _plan(file, kind)
        if not needs_subprocess:
            return render(file, plan)
    with _for_subprocess(file) as copy:
        outcome = render_in_subprocess(copy, plan)
    with _translating_errors(file):
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


@contextmanager
def _translating_errors(file: IO[bytes]) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise Invalid("file", _why_unreadable(file)) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels(MAX_PIXELS) from None
    except UnevenFrames:
        raise Invalid("file", _("The frames of this animation differ in size.")) from None
    except _DECODER_ERRORS as error:
        raise Invalid("file", _("This image is damaged or incomplete.")) from error


@contextmanager
def _for_subprocess(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """A copy on the disk. Through a pipe, the child would have to keep the file in memory too."""
    with full_disk_as_refusal(), _temporary_file() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        try:
            yield copy
        except subprocess.CalledProcessError as error:
            if error.returncode > 0:  # Not a signal, as from a crashed decoder or a lack of memory.
                raise
            raise _cannot_read() from error
        except (subprocess.TimeoutExpired, ffmpeg.OutOfTime, ffmpeg.Stopped) as error:
            raise _cannot_read() from error


def _temporary_file() -> IO[bytes]:
    return TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


def _cannot_read() -> Invalid:
    message = _("This image could not be read. Save it as a JPEG or a PNG, and try again.")
    return Invalid("file", message)


def _process_heic(file: IO[bytes], kind: Kind) -> ProcessedImage:
    with _for_subprocess(file) as copy, _temporary_file() as png:
        try:
            pictures = heic.pictures(copy)
            _check_pixels(pictures[0].size, MAX_PIXELS)
            profile = heic.decode(copy, pictures, png)
        except ValueError as error:
            raise Invalid("file", _("This image is damaged or incomplete.")) from error
        with _translating_errors(png):
            plan, _needs_subprocess = _plan(png, kind)
            return render(png, plan, profile)


def _check_gif(file: IO[bytes], kind: Kind) -> None:
    file.seek(0)
    if not file.read(6).startswith(gifs.SIGNATURES):
        return
    for count, size in enumerate(gifs.canvas_sizes(file), start=1):
        _check_pixels(size, MAX_PIXELS)
        if kind != "tweet":
            break
        if count > 1:
            _check_animation(count, size)


def _plan(file: IO[bytes], kind: Kind) -> tuple[Plan, bool]:
    """Check the limits without decoding. Also says whether it is work for a child process."""
    file.seek(0)
    with Image.open(file, formats=FORMATS) as image:
        if image.format in ("JPEG", "MPO"):
            return Plan(kind, "JPEG", may_draft=_check_jpeg(image, file)), False
        if image.format == "TIFF":
            _check_tiff(image)
            return Plan(kind, "TIFF"), True  # libtiff has many decoders, and any may crash.
        is_costly = image.format in ("WEBP", "AVIF")
        _check_pixels(image.size, MAX_WEBP_AVIF_PIXELS if is_costly else MAX_PIXELS)
        is_animated = kind == "tweet" and getattr(image, "is_animated", False)
        frames = getattr(image, "n_frames", 1) if is_animated else 1
        if is_animated:
            _check_animation(frames, image.size)
        is_large = frames * image.width * image.height >= SUBPROCESS_PIXELS
        return Plan(kind, str(image.format), is_animated=is_animated), is_large and (
            is_costly or is_animated or image.format == "BMP"
        )


def _check_tiff(image: Image.Image) -> None:
    _check_pixels(image.size, MAX_TIFF_PIXELS)
    # A camera's raw file is a TIFF whose first page is a small preview.
    if image.getexif().get(ExifTags.Base.NewSubfileType) == 1:
        raise Invalid("file", _("This is a camera’s raw file. Export it as a JPEG."))


def _check_animation(frames: int, size: Size) -> None:
    if frames > MAX_FRAMES or frames * size[0] * size[1] > MAX_ANIMATION_PIXELS:
        message = ngettext(
            "This animation is too long or too large. The limit is %(frames)d frame, and "
            "%(pixels)d megapixels over all of them.",
            "This animation is too long or too large. The limit is %(frames)d frames, and "
            "%(pixels)d megapixels over all of them.",
            MAX_FRAMES,
        )
        limits = {"frames": MAX_FRAMES, "pixels": MAX_ANIMATION_PIXELS // 10**6}
        raise Invalid("file", message % limits)


def _check_jpeg(image: Image.Image, file: IO[bytes]) -> bool:
    """Whether the decoder can skip the detail that would be thrown away."""
    coding = _jpeg_coding(file, channels=len(image.getbands()))
    _check_pixels(image.size, MAX_JPEG_PIXELS if coding == "one scan" else MAX_PIXELS)
    if coding != "one scan":
        file.seek(0)
        if file.read().count(b"\xff\xda") > MAX_JPEG_SCANS:
            raise Invalid("file", _("This JPEG has too many scans. Save it again and retry."))
    return coding != "other"


def _jpeg_coding(file: IO[bytes], *, channels: int) -> Literal["one scan", "scans", "other"]:
    """Several scans are buffered at full size, and lossless JPEG cannot be decoded small at all."""
    file.seek(2)
    markers: set[int] = set()
    while len(header := file.read(5)) == 5:
        marker, length, first_byte = struct.unpack(">HHB", header)
        if not 0xFFC0 <= marker < 0xFFFF or 0xFFD0 <= marker <= 0xFFD9 or length < 2:
            break
        if marker == 0xFFDA:  # The first scan, which starts with its number of channels.
            if markers & {0xFFC0, 0xFFC1}:
                return "one scan" if first_byte == channels else "scans"
            return "scans" if 0xFFC2 in markers else "other"
        markers.add(marker)
        file.seek(length - 3, SEEK_CUR)
    return "other"


def _check_pixels(size: Size, limit: int) -> None:
    if size[0] * size[1] > limit or max(size) > MAX_SIDE:
        raise _too_many_pixels(limit)


def _too_many_pixels(limit: int) -> Invalid:
    message = ngettext(
        "This image is too large. The limit is %(limit)d megapixel, and %(side)d a side.",
        "This image is too large. The limit is %(limit)d megapixels, and %(side)d a side.",
        limit // 10**6,
    )
    return Invalid("file", formats.fill(message, limit=limit // 10**6, side=MAX_SIDE))


def _why_unreadable(file: IO[bytes]) -> str:
    file.seek(0)
    head = file.read(1024)
    brand = head[8:12] if head[4:8] == b"ftyp" else None
    if not head:
        return _("This file is empty.")
    if brand in (b"avif", b"avis", b"mif1", b"msf1") or head.startswith(_SIGNATURES):
        return _("This image is damaged or incomplete.")
    # MP4 and QuickTime; WebM and Matroska; AVI.
    if brand or head.startswith(b"\x1a\x45\xdf\xa3") or head[8:12] == b"AVI ":
        return _("This is a video, not an image.")
    if b"<svg" in head:
        return _("SVG can carry scripts, so it is not accepted. Export it as a PNG.")
    return _(
        "This is not an image that can be used. Use JPEG, PNG, GIF, WebP, AVIF, HEIC, BMP or TIFF."
    )
