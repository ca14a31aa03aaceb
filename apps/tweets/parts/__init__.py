"""The parts that a tweet or a comment can hold beside its text.

docs/contributing.md has the steps for adding one.
"""

from collections.abc import Collection, Iterable, Mapping
from operator import attrgetter
from typing import Any, Final, Literal, Protocol, TypedDict

import msgspec
from django.http import QueryDict

from apps.accounts.card_urls import CardUrls
from apps.core.db.sql import int_array
from apps.media.export_zip import ExportZip
from apps.tweets.parts.base import Part
from apps.tweets.parts.images import ImageCard, Images
from apps.tweets.parts.link_card import LinkCardPart, LinkPreview
from apps.tweets.parts.poll import PollCard, PollPart
from apps.tweets.parts.video import VideoCard, VideoPart
from apps.tweets.parts.warning import SensitivePart, WarningPart
from apps.tweets.queries.parts import parts_column, parts_of_posts
from apps.tweets.queries.stored_parts import parts_with_rows

EXPORTED_AT_ONCE: Final = 1000

PARTS: Final[list[Part[Any, Any]]] = [
    WarningPart(),
    SensitivePart(),
    Images(),
    VideoPart(),
    LinkCardPart(),
    PollPart(),
]


class PartCards(msgspec.Struct, gc=False, kw_only=True):
    """What the cards of tweets and comments have for each part, and their value without it."""

    warning: str = ""
    sensitive: bool = False
    images: list[ImageCard] = []
    card: LinkPreview | None = None
    poll: PollCard | None = None
    video: VideoCard | None = None
    language: str | None = None  # Of the post's text, and so of what its author wrote in parts.
    # Only in a search's results: each text of a part that has a match, and its HTML with marks.
    marked: dict[str, str] | None = None

    @property
    def has_parts(self) -> bool:
        return any(_FIELDS_OF(self))


class HasParts(Protocol):
    """The row of a post, or of a direct message."""

    @property
    def id(self) -> int: ...

    @property
    def parts(self) -> list[str] | None: ...


class PartContent(msgspec.Struct):
    texts: list[str]
    pictures: list[str]  # Their names in the storage.


Inputs = Mapping[str, Any]  # By `Part.input_name`. An empty one is left out of the post.
Values = dict[Part[Any, Any], Any]

_BY_NAME: Final = {part.name: part for part in PARTS}
_VALUE_TYPES: Final = {part.name: part.value_type for part in PARTS}
# Gives the values of only those parts that a post has, by name.
_DECODER: Final[msgspec.json.Decoder[dict[str, Any]]] = msgspec.json.Decoder(
    TypedDict("Loaded", _VALUE_TYPES, total=False)  # type: ignore[operator]
)
_FIELDS_OF: Final = attrgetter(*_BY_NAME)
_EXPRESSIONS: Final = {part.name: part.sql for part in PARTS}
_IN_COMMENTS: Final = {part.name: part.sql for part in PARTS if part.in_comments}
_OF_POSTS: Final = parts_of_posts(_EXPRESSIONS)
_WITH_ROWS: Final = parts_with_rows({part.name: part.models for part in PARTS})


def read_form(form: QueryDict) -> dict[str, Any]:
    return {part.input_name: part.read_form(form) for part in PARTS}


def column(post: Literal["tweet", "comment"]) -> str:
    """For a loader's statement: the parts of the row named `post`, which `fill` then takes."""
    return parts_column(_EXPRESSIONS if post == "tweet" else _IN_COMMENTS, post)


def fill(card: PartCards, loaded: str, urls: CardUrls, *, private: bool) -> None:
    """Give a post's card the parts that were loaded with it."""
    for name, value in _DECODER.decode(loaded).items():
        setattr(card, name, _BY_NAME[name].card(value, urls, private=private))


def values_of(posts: Collection[HasParts]) -> dict[int, Values]:
    """By id, for those of these posts that have parts. No visibility rule is applied."""
    names = {post.id: post.parts for post in posts if post.parts}
    rows = _OF_POSTS.rows(viewer=0, posts=msgspec.json.encode(names).decode()) if names else []
    return {row.id: _decode(row.parts) for row in rows}


def export(posts: Iterable[HasParts], zip_: ExportZip) -> dict[int, dict[str, object]]:
    """The exported fields of each one's parts, by its id. Their files go into the zip."""
    rows = list(posts)
    return {
        id_: {part.name: part.export(id_, value, zip_) for part, value in values.items()}
        for start in range(0, len(rows), EXPORTED_AT_ONCE)
        for id_, values in values_of(rows[start : start + EXPORTED_AT_ONCE]).items()
    }


def content_of(post: HasParts) -> PartContent:
    """What moderators see of a post's parts."""
    values = values_of([post]).get(post.id, {})
    return PartContent(
        texts=[text for part, value in values.items() for text in part.texts(value)],
        pictures=[name for part, value in values.items() for name in part.pictures(value)],
    )


def texts_of(card: PartCards) -> list[str]:
    """What a reader can read in a card's parts."""
    values = ((part, getattr(card, part.name)) for part in PARTS)
    return [text for part, value in values if value for text in part.card_texts(value)]


def descriptions_of(card: PartCards) -> dict[str, str]:
    values = ((part, getattr(card, part.name)) for part in PARTS)
    return {
        id_: alt for part, value in values if value for id_, alt in part.descriptions(value).items()
    }


def erase(post_ids: Collection[int]) -> None:
    """The tables say which parts to erase.

    `Post.parts` does not name a link that waits for its card, or a video yet to be converted.
    """
    stored = _WITH_ROWS.values(posts=int_array(post_ids))
    for part in PARTS:
        if part.name in stored:
            part.erase(post_ids)


def erase_owned_by(member_id: int) -> bool:
    """Erase a portion of what parts keep of a member's outside their posts. False once done."""
    return any(part.erase_owned_by(member_id) for part in PARTS)


def _decode(loaded: str) -> Values:
    return {_BY_NAME[name]: value for name, value in _DECODER.decode(loaded).items()}
