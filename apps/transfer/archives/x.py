"""The archive that X, and Twitter before it, gives its members."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Annotated, Any, Final, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from apps.core.errors import Invalid
from apps.core.post_languages import language_if_valid
from apps.transfer.archives.posts import Entry, Note, Post, SourceId, Video
from apps.transfer.archives.x_audience import Audience, files_about_audience
from apps.transfer.archives.zips import Zip
from apps.transfer.models import Origin

# A long post's tweet and its whole text agree for far longer than this.
COMPARED_CHARACTERS: Final = 40
# A long post is cut near 280, where each Chinese or Japanese character counts as two.
SHORTEST_CUT: Final = 120
# Over all the links of one post, once expanded.
MAX_LINK_CHARACTERS: Final = 100_000

# X allows four.
MAX_MEDIA: Final = 16

# People unpack the archive and zip the folder again, and the oldest have no `data`.
_TWEETS: Final = re.compile(r"((?:[^/]+/){0,2})tweets?(?:-part[0-9]+)?\.js")
_NOTES: Final = re.compile(r"((?:[^/]+/){0,2})note-tweet(?:-part[0-9]+)?\.js")
_MONTH: Final = re.compile(r"(?:[^/]+/)?data/js/tweets/[0-9]{4}_[0-9]{2}\.js")
_VIDEO_FILE: Final = re.compile(r"tweets?_media/([0-9]{1,19})-[^/]+\.mp4")
_RETWEET: Final = re.compile(r"RT @\w+:")
_SHORT_LINK: Final = re.compile(r"https?://t\.co/[A-Za-z0-9]+")
_LEADING_NAMES: Final = re.compile(r"(?:@\w+ )*")


class _Url(Struct):
    url: str = ""
    expanded_url: str | None = None


class _Variant(Struct):
    url: str = ""


class _VideoInfo(Struct):
    variants: list[_Variant] = []


class _Media(Struct):
    url: str = ""
    type: str = "photo"
    media_url: str = ""
    media_url_https: str = ""
    ext_alt_text: str | None = None
    video_info: _VideoInfo | None = None


class _Entities(Struct):
    urls: list[_Url] = []
    media: Annotated[list[_Media], Meta(max_length=MAX_MEDIA)] = []


class _Versions(Struct, rename="camel"):
    edit_tweet_ids: list[SourceId] = []


class _Edit(Struct, rename="camel"):
    edit_control_initial: _Versions | None = None


class _EditInfo(Struct):
    initial: _Versions | None = None
    edit: _Edit | None = None

    @property
    def version_ids(self) -> list[int]:
        versions = self.initial or (self.edit.edit_control_initial if self.edit else None)
        return versions.edit_tweet_ids if versions else []


class _Tweet(Struct):
    id_str: SourceId
    full_text: str
    created_at: str
    entities: _Entities = msgspec.field(default_factory=_Entities)
    extended_entities: _Entities | None = None
    in_reply_to_status_id_str: SourceId | None = None
    edit_info: _EditInfo | None = None
    possibly_sensitive: bool | None = None
    lang: str | None = None


class _NoteUrl(Struct, rename="camel"):
    short_url: str = ""
    expanded_url: str | None = None


class _NoteCore(Struct):
    text: str
    urls: list[_NoteUrl] = []


class _Note(Struct, rename="camel"):
    created_at: Annotated[datetime, Meta(tz=True)]
    core: _NoteCore


class XArchive:
    origin: str = Origin.X.value
    members_only = False

    def __init__(self, zip_: Zip, folder: str) -> None:
        self.zip, self.folder = zip_, folder
        self.parts = sorted(
            name
            for name in zip_.sizes
            if (match := _TWEETS.fullmatch(name) or _NOTES.fullmatch(name)) and match[1] == folder
        )
        zip_.check_parts(self.parts + files_about_audience(zip_, folder))
        self._audience: Audience | None = None
        self._video_files: dict[int, list[str]] | None = None

    @property
    def audience(self) -> Audience:
        """Read when it is first needed, which is in a job."""
        if self._audience is None:
            self._audience = Audience(self.zip, self.folder)
        return self._audience

    @classmethod
    def find(cls, zip_: Zip) -> Self | None:
        folders = [match[1] for match in map(_TWEETS.fullmatch, zip_.sizes) if match]
        if not folders:
            if any(map(_MONTH.fullmatch, zip_.sizes)):
                message = _(
                    "This archive has Twitter's format from before 2019, with a file for each "
                    "month, which Roost does not read. Ask X for a new archive."
                )
                raise Invalid("file", message)
            return None
        # The archive's own viewer, under `assets`, has scripts too.
        return cls(zip_, min(folders, key=lambda name: (not name.endswith("data/"), len(name))))

    def entry(self, part: str, item: Any) -> Entry:
        if not isinstance(item, dict):
            raise ValueError("Not an object.")
        if _NOTES.fullmatch(part):
            note = msgspec.convert(item.get("noteTweet", item), _Note)
            links = {url.short_url: url.expanded_url for url in note.core.urls}
            return Note(note.created_at, _expand(note.core.text, links))
        tweet = msgspec.convert(item.get("tweet", item), _Tweet, strict=False)
        versions = tweet.edit_info.version_ids if tweet.edit_info else []
        if any(id_ in ids for ids in self.private_ids() for id_ in (tweet.id_str, *versions)):
            return "private"
        if _RETWEET.match(tweet.full_text):
            return "retweet"
        return self._post(tweet, current_id=versions[-1] if versions else None)

    def private_ids(self) -> tuple[set[int], set[int]]:
        return self.audience.circle, self.audience.community

    def _post(self, tweet: _Tweet, current_id: int | None) -> Post:
        media = (tweet.extended_entities or tweet.entities).media
        links = {url.url: url.expanded_url for url in tweet.entities.urls}
        links |= {each.url: "" for each in media}
        created_at = _time(tweet.created_at)
        post = Post(
            source_id=tweet.id_str,
            created_at=created_at,
            text=_expand(_unescape(tweet.full_text), links).strip(),
            language=language_if_valid(tweet.lang),
            answers=tweet.in_reply_to_status_id_str,
            replaced_by=current_id if current_id != tweet.id_str else None,
            protected=self.audience.was_protected(created_at),
            may_be_circle=self.audience.may_be_circle(created_at),
        )
        if media:
            # X sets this for a link too, but covers only media.
            post.sensitive = bool(tweet.possibly_sensitive)
            post.photos = [
                (
                    self._file_of(tweet, each.media_url_https or each.media_url),
                    each.ext_alt_text or "",
                )
                for each in media
                if each.type == "photo"
            ]
            self._add_videos(post, tweet, [each for each in media if each.type != "photo"])
        return post

    def _add_videos(self, post: Post, tweet: _Tweet, media: list[_Media]) -> None:
        names = [self._variant_of(tweet, each) for each in media]
        # Some archives name a file otherwise than any of its variants.
        spare = (name for name in self._videos_of(tweet.id_str) if name not in names)
        videos = [
            Video(found, each.ext_alt_text or "", loops=each.type == "animated_gif")
            for each, name in zip(media, names, strict=True)
            if (found := name or next(spare, None))
        ]
        post.missing_videos = len(media) - len(videos)
        if videos and not post.replaced_by:
            post.video = videos[0]
            post.sequels = [_sequel(post, n, video) for n, video in enumerate(videos[1:], start=1)]

    def _variant_of(self, tweet: _Tweet, video: _Media) -> str | None:
        """An archive holds one of a video's qualities."""
        variants = video.video_info.variants if video.video_info else []
        names = (self._file_of(tweet, variant.url) for variant in variants)
        return next((n for n in names if n.endswith(".mp4") and n in self.zip.sizes), None)

    def _videos_of(self, tweet_id: int) -> list[str]:
        if self._video_files is None:
            self._video_files = {}
            for name in sorted(self.zip.sizes):
                if match := _VIDEO_FILE.fullmatch(name.removeprefix(self.folder)):
                    self._video_files.setdefault(int(match[1]), []).append(name)
        return self._video_files.get(tweet_id, [])

    def _file_of(self, tweet: _Tweet, url: str) -> str:
        name = f"{tweet.id_str}-{url.partition('?')[0].rpartition('/')[2]}"
        old, new = (f"{self.folder}{media}/{name}" for media in ("tweet_media", "tweets_media"))
        return old if old in self.zip.sizes else new


def _sequel(post: Post, number: int, video: Video) -> Post:
    """Its id is the same in every archive that has this post, and is no tweet's."""
    digest = hashlib.blake2b(b"%d-%d" % (post.source_id, number), digest_size=7).digest()
    return Post(
        source_id=-1 - int.from_bytes(digest),
        created_at=post.created_at + timedelta(milliseconds=number),
        text="",
        answers=post.source_id,
        video=video,
        sensitive=post.sensitive,
        protected=post.protected,
    )


def continuation(text: str, starts: Mapping[int, str]) -> int | None:
    """Which note continues this text, given the `start_of` each note of the same moment."""
    if "…" not in text and len(text) < SHORTEST_CUT:
        return None  # A thread's posts share their second, and may start alike.
    start = start_of(text).partition("…")[0]
    return next((id_ for id_, note in starts.items() if start and note.startswith(start)), None)


def start_of(text: str) -> str:
    """A reply's tweet begins with the names that it answers, and its note does not."""
    words = " ".join(text.split())
    return _LEADING_NAMES.sub("", words, count=1)[:COMPARED_CHARACTERS]


def _time(text: str) -> datetime:
    """Of the form `Sat Nov 09 12:14:18 +0000 2024`. `strptime` would read it in the locale."""
    _weekday, month, day, time, zone, year = text.split()
    if len(year) != 4 or len(day) > 2 or len(time) > 8:
        raise ValueError("Not a date.")
    moment = parsedate_to_datetime(f"{day} {month} {year} {time} {zone[:5]}")
    if moment.tzinfo is None:
        raise ValueError("No time zone.")
    return moment


def _unescape(text: str) -> str:
    """X escapes only these three. `html.unescape` would also turn a typed "&copy" into a sign."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _expand(text: str, links: dict[str, str | None]) -> str:
    room = MAX_LINK_CHARACTERS

    def expanded(match: re.Match[str]) -> str:
        nonlocal room
        target = links.get(match[0])
        if target is None:
            return match[0]
        if (room := room - len(target)) < 0:
            raise ValueError("The links are longer than any post.")
        return target

    return _SHORT_LINK.sub(expanded, text) if links else text
