"""A zip that somebody else made, read within bounds."""

import json
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from io import SEEK_END, BytesIO, TextIOWrapper
from typing import IO, Any, Final
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.utils.translation import gettext as _

from apps.core import formats
from apps.core.errors import Invalid

# Videos make up most of a large archive.
MAX_ARCHIVE_BYTES: Final = 30_000_000_000
# The directory is held in memory. This is about 250,000 files.
MAX_DIRECTORY_BYTES: Final = 30_000_000
# Unpacked. X starts a new part at about 100 MB, and one job reads one part.
MAX_PART_BYTES: Final = 500_000_000
MAX_ALL_PARTS_BYTES: Final = 2_000_000_000
MAX_PARTS: Final = 200
# One tweet's JSON is a few thousand.
MAX_ITEM_CHARACTERS: Final = 1_000_000

_CLIMBS_OUT: Final = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")
_BETWEEN_ITEMS: Final = re.compile(r"[\s,]*")
# What zipfile and zlib raise for bytes that make no sense.
_DAMAGE: Final = (BadZipFile, EOFError, NotImplementedError, ValueError, struct.error, zlib.error)
_ENCRYPTED: Final = 0x1


class Zip:
    def __init__(self, file: ZipFile) -> None:
        self._file = file
        self.sizes = {entry.filename: entry.file_size for entry in file.infolist()}

    def check_parts(self, names: list[str]) -> None:
        sizes = [self.sizes[name] for name in names]
        if (
            len(names) > MAX_PARTS
            or max(sizes) > MAX_PART_BYTES
            or sum(sizes) > MAX_ALL_PARTS_BYTES
        ):
            message = _(
                "The tweets in this zip unpack to more than any archive holds. The limit is "
                "%(parts)d files of %(part)d MB each, and %(all)d MB in all."
            )
            limits = {"part": MAX_PART_BYTES // 10**6, "all": MAX_ALL_PARTS_BYTES // 10**6}
            raise Invalid("file", formats.fill(message, **limits, parts=MAX_PARTS))

    def read(self, name: str, *, limit: int) -> IO[bytes]:
        with self.stream(name, limit=limit) as file:
            # Without a size, zipfile would unpack a gigabyte before it compared the two.
            return BytesIO(file.read(self.sizes[name]))

    def stream(self, name: str, *, limit: int) -> AbstractContextManager[IO[bytes]]:
        """For a file that is too large to hold in memory. Read it in pieces."""
        if self.sizes.get(name, limit + 1) > limit:
            raise Invalid("file", _("%(name)s is missing or too large.") % {"name": name})
        return self._open(name)

    def items(self, name: str) -> Iterator[Any]:
        """The items of the JSON list in a file, whatever is assigned it, one at a time.

        Not ijson, whose memory grows with the square of the nesting, and which gives up on the
        whole file at one broken character.
        """
        decode = json.JSONDecoder().raw_decode
        with self._open(name) as file:
            stream = TextIOWrapper(file, "utf-8-sig", newline="")
            text = stream.read(MAX_ITEM_CHARACTERS)
            at = text.index("[") + 1
            while True:
                if len(text) - at < MAX_ITEM_CHARACTERS and (
                    more := stream.read(MAX_ITEM_CHARACTERS)
                ):
                    text, at = text[at:] + more, 0
                at = _BETWEEN_ITEMS.match(text, at).end()  # type: ignore[union-attr]
                if text.startswith("]", at):
                    return
                item, at = decode(text, at)
                yield item

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        try:
            with self._file.open(name) as file:
                yield file
        except (*_DAMAGE, RecursionError) as error:
            message = _("%(name)s in this zip is damaged or cut short. Download the archive again.")
            raise Invalid("file", message % {"name": name}) from error


@contextmanager
def opened(file: IO[bytes]) -> Iterator[Zip]:
    check_size(file.seek(0, SEEK_END))
    bounded = _Bounded(file)
    try:
        zip_file = ZipFile(bounded)
    except _DAMAGE as error:
        file.seek(0)
        if file.read(2) == b"PK":
            message = _("This zip is damaged or cut short. Download the archive again.")
        else:
            message = _("This is not a zip file. Upload the zip as you downloaded it.")
        raise Invalid("file", message) from error
    bounded.limit = None
    with zip_file:
        _check_entries(zip_file)
        yield Zip(zip_file)


def check_size(byte_count: int) -> None:
    if byte_count > MAX_ARCHIVE_BYTES:
        message = _(
            "This file is over the limit of %(count)d GB. Remove its videos and zip it anew."
        )
        raise Invalid("file", message % {"count": MAX_ARCHIVE_BYTES // 10**9})


def _check_entries(zip_file: ZipFile) -> None:
    for entry in zip_file.infolist():
        if _CLIMBS_OUT.search(entry.filename):
            message = _("This zip has a path that leads outside it, which no real archive has.")
        elif entry.flag_bits & _ENCRYPTED:
            message = _("This zip has a password. Zip it again without one.")
        # The other methods can unpack to any size in one step.
        elif entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            message = _("This zip is packed in an unusual way. Zip it again, with Deflate.")
        elif not 0 <= entry.header_offset <= MAX_ARCHIVE_BYTES:
            message = _("This zip is damaged or cut short. Download the archive again.")
        else:
            continue
        raise Invalid("file", message)


class _Bounded:
    """zipfile reads the whole directory in one call, of whatever size the file claims."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.limit: int | None = MAX_DIRECTORY_BYTES

    def read(self, size: int = -1) -> bytes:
        if self.limit is not None and size > self.limit:
            raise Invalid("file", _("This zip holds too many files. The limit is about 250,000."))
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)
