"""Roost's own export. These structs are its format, for writing and for reading."""

import re
from datetime import datetime
from typing import Annotated, Any, Final, Self

import msgspec
from django.utils.translation import gettext as _
from msgspec import Meta, Struct

from apps.accounts.profile_fields import MAX_FIELDS, GivenField
from apps.core.errors import Invalid
from apps.core.post_languages import language_if_valid
from apps.transfer.archives.posts import Entry, Post, SourceId, Video
from apps.transfer.archives.zips import Zip
from apps.transfer.models import Origin
from apps.tweets.models import CommentPolicy
from apps.tweets.parts.images import ExportedImage
from apps.tweets.parts.poll import ExportedPoll
from apps.tweets.parts.video import ExportedVideo

FORMAT: Final = 1
MANIFEST, TWEETS, COMMENTS = "roost.json", "tweets.json", "comments.json"
MAX_MANIFEST_BYTES: Final = 1_000_000

_MANIFEST: Final = re.compile(rf"((?:[^/]+/)?){re.escape(MANIFEST)}")

Moment = Annotated[datetime, Meta(tz=True)]


class _ExportedParts(Struct):
    """The parts that an import brings back. Each part writes its own field of a post."""

    images: list[ExportedImage] = []
    poll: ExportedPoll | None = None
    video: ExportedVideo | None = None
    warning: str = ""
    sensitive: bool = False


class ExportedTweet(Struct):
    id: SourceId
    created_at: Moment
    text: str
    quote_url: str | None = None
    retweet_url: str | None = None
    removed: bool = False
    comment_policy: CommentPolicy = CommentPolicy.EVERYONE
    locked: bool = False
    language: str | None = None


class ExportedComment(Struct):
    id: SourceId
    created_at: Moment
    text: str
    tweet_id: SourceId
    answers_id: SourceId
    removed: bool = False
    hidden: bool = False
    continues: bool = False
    language: str | None = None


class _Profile(Struct):
    protected: bool = False
    discoverable: bool | None = None
    fields: Annotated[list[GivenField], Meta(max_length=MAX_FIELDS)] = []


class _Manifest(Struct):
    format: int
    members_only: bool = False
    profile: _Profile = msgspec.field(default_factory=_Profile)


class RoostArchive:
    origin: str = Origin.ROOST.value

    def __init__(self, zip_: Zip, folder: str, about: _Manifest) -> None:
        self.zip, self.folder = zip_, folder
        self.protected, self.members_only = about.profile.protected, about.members_only
        self.profile = about.profile
        self.parts = [folder + name for name in (TWEETS, COMMENTS) if folder + name in zip_.sizes]
        zip_.check_parts(self.parts)

    @classmethod
    def find(cls, zip_: Zip) -> Self | None:
        manifest = next(filter(None, map(_MANIFEST.fullmatch, zip_.sizes)), None)
        if manifest is None or manifest[1] + TWEETS not in zip_.sizes:
            return None
        content = zip_.read(manifest[0], limit=MAX_MANIFEST_BYTES).read()
        try:
            about = msgspec.json.decode(content, type=_Manifest)
        except (ValueError, RecursionError):
            raise Invalid("file", _("roost.json in this zip is damaged.")) from None
        if about.format != FORMAT:
            raise Invalid("file", _("This export is from a newer Roost than this site runs."))
        return cls(zip_, manifest[1], about)

    def entry(self, part: str, item: Any) -> Entry:
        entry = self._without_parts(part, item)
        if isinstance(entry, Post):
            parts = msgspec.convert(item, _ExportedParts)
            entry.photos = [(self.folder + image.file, image.alt) for image in parts.images]
            if video := parts.video:
                entry.video = Video(self.folder + video.file, video.alt, video.loops)
            entry.warning, entry.sensitive = parts.warning, parts.sensitive
        return entry

    def _without_parts(self, part: str, item: Any) -> Entry:
        if part.endswith(COMMENTS):
            comment = msgspec.convert(item, ExportedComment)
            if comment.removed:
                return "removed"
            if comment.hidden:
                return "hidden"
            return Post(
                comment.id,
                comment.created_at,
                comment.text,
                language=language_if_valid(comment.language),
                answers=comment.answers_id,
                thread=None if comment.continues else comment.tweet_id,
                protected=self.protected,
            )
        tweet = msgspec.convert(item, ExportedTweet)
        if tweet.retweet_url:
            return "retweet"
        if tweet.removed:
            return "removed"
        text = " ".join(filter(None, (tweet.text, tweet.quote_url)))
        # Ballots stay where they were cast, so a poll comes as a list of its options.
        if poll := msgspec.convert(item, _ExportedParts).poll:
            text += "".join(f"\n• {option.text}" for option in poll.options)
        return Post(
            tweet.id,
            tweet.created_at,
            text,
            comment_policy=tweet.comment_policy.value,
            locked=tweet.locked,
            language=language_if_valid(tweet.language),
            protected=self.protected,
        )

    def private_ids(self) -> tuple[set[int], set[int]]:
        return set(), set()
