"""What a web process can tell of an upload from its size and its first bytes."""

from io import SEEK_END
from typing import IO, Final

from django.utils.translation import gettext as _

from apps.core import formats
from apps.core.errors import Invalid
from apps.media import gifs
from apps.media.videos.limits import MAX_VIDEO_BYTES
from apps.media.videos.problems import Problem, explain

# Matroska and WebM; Ogg; Flash; Windows Media; an MPEG program stream.
_SIGNATURES: Final = (b"\x1a\x45\xdf\xa3", b"OggS", b"FLV\x01", b"\x30\x26\xb2\x75", b"\0\0\1\xba")
# An old QuickTime file starts with one of these instead of `ftyp`.
_QUICKTIME_BOXES: Final = (b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot")
# HEIC and AVIF share MP4's container.
_IMAGE_BRANDS: Final = (b"hei", b"hev", b"mif", b"msf", b"avif", b"avis")
_IMAGE_SIGNATURES: Final = (b"\xff\xd8\xff", b"\x89PNG")
_MPEG_TS_SYNC: Final = b"GGG"


def is_video(file: IO[bytes]) -> bool:
    """Whether it starts as a video does. A GIF counts as an image."""
    head = _head(file)
    if head[4:8] == b"ftyp":
        return not head[8:12].startswith(_IMAGE_BRANDS)
    return (
        head.startswith(_SIGNATURES)
        or head[4:8] in _QUICKTIME_BOXES
        or head[8:12] == b"AVI "
        # Packets of 188 bytes, or of 192 from a camcorder.
        or _MPEG_TS_SYNC in (head[:400:188], head[4:400:192])
    )


def check_size(byte_count: int) -> None:
    if byte_count > MAX_VIDEO_BYTES:
        message = _("This video is too large. The limit is %(limit)d MB.")
        raise Invalid("file", formats.fill(message, limit=MAX_VIDEO_BYTES // 10**6))


def check_upload(file: IO[bytes]) -> int:
    """Refuse at once what no worker need look at. Returns the file's size."""
    byte_count = file.seek(0, SEEK_END)
    check_size(byte_count)
    if not byte_count:
        raise Invalid("file", _("This file is empty."))
    if not is_video(file) and not (head := _head(file)).startswith(gifs.SIGNATURES):
        is_image = head.startswith(_IMAGE_SIGNATURES) or head[4:8] == b"ftyp"
        raise Invalid("file", explain(Problem.STILL if is_image else Problem.NOT_VIDEO))
    return byte_count


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(400)
    file.seek(0)
    return head
