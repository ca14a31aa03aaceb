"""What every kind of archive is read into."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal, Protocol

from msgspec import Meta, Struct

from apps.transfer.archives.zips import Zip

SourceId = Annotated[int, Meta(ge=1, le=2**63 - 1)]


class Post(Struct):
    source_id: int
    created_at: datetime
    text: str
    answers: int | None = None
    replaced_by: int | None = None
    photos: list[tuple[str, str]] = []  # Each is a name in the archive, and its alt text.
    videos: int = 0


class Note(Struct):
    """The whole text of a post that is cut short."""

    created_at: datetime
    text: str


Entry = Post | Note | Literal["retweet", "removed"]


class Archive(Protocol):
    origin: str
    zip: Zip
    parts: list[str]  # The only files, besides photos, that are ever opened.

    def entry(self, part: str, item: Any) -> Entry:
        """Raises `ValueError` for an item that is not of the part's shape."""
        ...


def entries(archive: Archive, part: str) -> Iterator[Entry | None]:
    """None stands for an item that could not be read."""
    for item in archive.zip.items(part):
        try:
            yield archive.entry(part, item)
        except ValueError:
            yield None
