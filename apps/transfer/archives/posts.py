"""What every kind of archive is read into."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Final, Literal, Protocol

from django.utils.translation import ngettext
from msgspec import Meta, Struct

from apps.core import formats
from apps.core.errors import Invalid
from apps.transfer.archives.zips import Zip
from apps.tweets.models import CommentPolicy

# Planning holds every id in memory.
MAX_POSTS: Final = 500_000

SourceId = Annotated[int, Meta(ge=1, le=2**63 - 1)]


class Video(Struct, array_like=True):
    name: str  # In the archive.
    alt: str = ""
    loops: bool = False


class Post(Struct):
    source_id: int
    created_at: datetime
    text: str
    answers: int | None = None
    # The tweet to go under, if what it answers is somebody else's. Without one, an answer to a
    # piece of the member's own thread continues that thread, as on X.
    thread: int | None = None
    replaced_by: int | None = None
    photos: list[tuple[str, str]] = []  # Each is a name in the archive, and its alt text.
    video: Video | None = None
    # How many more it names, whose files the archive lacks.
    missing_photos: int = 0
    missing_videos: int = 0
    warning: str = ""
    sensitive: bool = False
    language: str | None = None
    comment_policy: str = CommentPolicy.EVERYONE.value
    locked: bool = False
    protected: bool = False  # Only followers could see it, or only a private site's members.
    may_be_circle: bool = False
    # A post here holds one video, so each further one is an answer to it. Their ids are negative.
    sequels: "list[Post]" = []


class Note(Struct):
    """The whole text of a post that is cut short."""

    created_at: datetime
    text: str


Entry = Post | Note | Literal["retweet", "removed", "hidden", "private"]


class Archive(Protocol):
    origin: str
    zip: Zip
    members_only: bool  # It comes from a site that showed nothing to visitors.
    parts: list[str]  # The files of posts.

    def entry(self, part: str, item: Any) -> Entry:
        """Raises `ValueError` for an item that is not of the part's shape."""
        ...

    def private_ids(self) -> tuple[set[int], set[int]]:
        """The tweets for a Circle, and those for a Community. Their entries are "private"."""
        ...


def too_many_posts(limit: int) -> Invalid:
    message = ngettext(
        "This archive has more than %(count)d post, which is the limit.",
        "This archive has more than %(count)d posts, which is the limit.",
        limit,
    )
    return Invalid("file", formats.fill(message, count=limit))


def entries(archive: Archive, part: str) -> Iterator[Entry | None]:
    """None stands for an item that could not be read."""
    for item in archive.zip.items(part):
        try:
            entry = archive.entry(part, item)
        except ValueError:
            yield None
            continue
        yield entry
        if isinstance(entry, Post):
            yield from entry.sequels
