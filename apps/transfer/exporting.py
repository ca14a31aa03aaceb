"""Writing everything that is a member's into one zip. docs/moving.md describes its files."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, Final
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from apps.accounts.models import User
from apps.comments.models import Comment, CommentLike
from apps.core import storage
from apps.core.errors import NotFound
from apps.core.ids import time_of
from apps.follows.models import Block, Follow, Mute
from apps.transfer.archives import roost
from apps.transfer.lists import write_list
from apps.tweets.models import Bookmark, Image, Like, Pin, Tweet

_PROFILE: Final = ("username", "display_name", "bio", "link", "email", "protected", "date_joined")
_FOLLOW_COLUMNS: Final = {"Show boosts": "true", "Notify on new posts": "false", "Languages": ""}


def write_export(member: User, file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as zip_:
        images = _write_images(zip_, member)
        zip_.writestr(roost.MANIFEST, msgspec.json.format(_manifest(zip_, member)))
        _write_json(zip_, roost.TWEETS, _tweets(member, images))
        _write_json(zip_, roost.COMMENTS, _comments(member))
        for name, rows, kind in (
            ("likes.json", Like.objects.order_by("id"), "tweet"),
            ("comment_likes.json", CommentLike.objects.order_by("comment_id"), "comment"),
            ("bookmarks.json", Bookmark.objects.order_by("id"), "tweet"),
        ):
            ids = rows.filter(user=member).values_list(f"{kind}_id", flat=True).iterator()
            _write_json(zip_, name, ({"id": id_, "url": _url(kind, id_)} for id_ in ids))
        _write_lists(zip_, member)


def _manifest(zip_: ZipFile, member: User) -> bytes:
    profile = {name: getattr(member, name) for name in _PROFILE}
    for kind in ("avatar", "banner"):
        name = getattr(member, kind)
        profile[kind] = _write_image(zip_, name, f"images/{kind}.webp") if name else None
    pin = Pin.objects.filter(user=member).first()
    return msgspec.json.encode(
        {
            "format": roost.FORMAT,
            "site": settings.ROOST_LINK_URL,
            "exported_at": timezone.now(),
            "profile": profile | {"pinned_id": pin and pin.tweet_id},
        }
    )


def _write_images(zip_: ZipFile, member: User) -> dict[int, list[roost.ExportedImage]]:
    """What a moderator has removed is served to nobody, so it is not handed out here either."""
    images = Image.objects.filter(owner=member, tweet__isnull=False, tweet__removed_at=None)
    by_tweet = defaultdict(list)
    for tweet_id, position, name, alt in images.order_by("tweet_id", "position").values_list(
        "tweet_id", "position", "file", "alt"
    ):
        if path := _write_image(zip_, name, f"images/{tweet_id}-{position + 1}.webp"):
            by_tweet[tweet_id].append(roost.ExportedImage(path, alt))
    return by_tweet


def _write_image(zip_: ZipFile, name: str, path: str) -> str | None:
    # A bare entry is stored as it is, and WebP would get no smaller.
    entry = ZipInfo(path, timezone.now().timetuple()[:6])
    with suppress(NotFound), storage.open_file(name) as source, zip_.open(entry, "w") as target:
        shutil.copyfileobj(source, target)
        return path
    return None  # Deleted this very moment.


def _tweets(member: User, images: dict[int, list[roost.ExportedImage]]) -> Iterator[object]:
    tweets = Tweet.objects.filter(author=member, deleted_at=None).order_by("id")
    rows = tweets.values_list("id", "text", "quote_id", "retweet_of_id", "removed_at")
    for id_, text, quote_id, retweet_of_id, removed_at in rows.iterator():
        yield roost.ExportedTweet(
            id=id_,
            created_at=time_of(id_),
            text=text,
            images=images.get(id_, []),
            quote_url=_url("tweet", quote_id) if quote_id else None,
            retweet_url=_url("tweet", retweet_of_id) if retweet_of_id else None,
            removed=removed_at is not None,
        )


def _comments(member: User) -> Iterator[object]:
    comments = Comment.objects.filter(author=member, deleted_at=None).order_by("id")
    rows = comments.values_list("id", "text", "tweet_id", "parent_id", "reply_to_id", "removed_at")
    for id_, text, tweet_id, parent_id, reply_to_id, removed_at in rows.iterator():
        yield roost.ExportedComment(
            id=id_,
            created_at=time_of(id_),
            text=text,
            tweet_id=tweet_id,
            answers_id=reply_to_id or parent_id or tweet_id,
            removed=removed_at is not None,
        )


def _write_lists(zip_: ZipFile, member: User) -> None:
    following = _names(Follow.objects.filter(source=member), "target")
    zip_.writestr("following.csv", write_list(following, _FOLLOW_COLUMNS))
    followers = _names(Follow.objects.filter(target=member), "source")
    zip_.writestr("followers.csv", write_list(followers, {}))
    blocks = _names(Block.objects.filter(source=member), "target")
    zip_.writestr("blocks.csv", write_list(blocks, {}))
    mutes = _names(Mute.objects.filter(Q(until=None) | Q(until__gt=Now()), source=member), "target")
    zip_.writestr("mutes.csv", write_list(mutes, {"Hide notifications": "true"}))


def _names(rows: QuerySet[Any], side: str) -> Iterator[str]:
    present = rows.filter(**{f"{side}__is_active": True}).order_by("id")
    return present.values_list(f"{side}__username", flat=True).iterator()


def _write_json(zip_: ZipFile, name: str, items: Iterable[object]) -> None:
    """A list with one item a line."""
    with zip_.open(name, "w") as file:
        file.write(b"[")
        for number, item in enumerate(items):
            file.write((b",\n" if number else b"\n") + msgspec.json.encode(item))
        file.write(b"\n]\n")


def _url(kind: str, id_: int) -> str:
    """By id alone, so that it tells nothing of an author whom the member may no longer see."""
    return f"{settings.ROOST_LINK_URL}/{kind}s/{id_}"
