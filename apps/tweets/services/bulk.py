"""Many of one member's tweets at once: imported, or blanked for erasure.

These send none of the signals of a single post, so nothing is fanned out and nobody is notified.
"""

from collections.abc import Collection, Sequence
from typing import IO, Any, Final, NamedTuple

from django.db.models.functions import Now
from msgspec import Struct

from apps.core import text
from apps.core.db.bulk import among, copy_rows, count_each
from apps.core.ids import next_id
from apps.media import storage
from apps.media.images import process_image
from apps.tweets import counters
from apps.tweets.models import ContentWarning, Image, Post, Tweet
from apps.tweets.parts.images import Images
from apps.tweets.parts.warning import SensitivePart, WarningPart, clean_warning
from apps.tweets.services import images
from apps.tweets.services.compose import text_fields

# Other sites allow longer posts, and what was written there is kept whole. This is X's limit.
MAX_OLD_POST_LENGTH: Final = 25_000


class ThreadRules(NamedTuple):
    comment_policy: str
    locked_by_author: bool
    locked_by_moderator: bool = False


class OldPost(Struct):
    id: int
    parsed: text.ParsedText
    images: list[Image]
    members: dict[str, int]  # Whom its @names mean.
    warning: str
    sensitive: bool
    language: str | None

    @property
    def parts(self) -> list[str] | None:
        """A video joins them once it is converted."""
        if not (self.images or self.warning or self.sensitive):
            return None
        has = {
            Images.name: self.images,
            WarningPart.name: self.warning,
            SensitivePart.name: self.sensitive,
        }
        return [name for name, value in has.items() if value]


class OldTweet(OldPost):
    rules: ThreadRules


def parse_old(raw: str, *, allow_empty: bool) -> text.ParsedText:
    return text.parse(raw, limit=MAX_OLD_POST_LENGTH, allow_empty=allow_empty)


def thread_rules_of(ids: Collection[int]) -> dict[int, ThreadRules]:
    """A deleted tweet keeps them."""
    rows = Tweet.objects.filter(id__in=ids).values_list("id", *ThreadRules._fields)
    return {id_: ThreadRules(*rules) for id_, *rules in rows}


class ImageShelf:
    """Stores the files of old tweets' images, for as long as their owner's quota has room."""

    def __init__(self, owner_id: int) -> None:
        self.owner_id = owner_id
        self.room = images.room_left(owner_id)

    def put(self, file: IO[bytes], *, alt: str) -> Image | None:
        """The row for `add_old_tweets` to save, or None if there is no room."""
        alt = images.clean_alt(alt)
        processed = process_image(file, kind="tweet")
        if processed.byte_count > self.room:
            return None
        self.room -= processed.byte_count
        image_id = next_id()
        with storage.storing(processed, kind="tweet", row_id=image_id) as name:
            return images.image_row(image_id, self.owner_id, processed, name, alt)


def add_old_tweets(*, author_id: int, tweets: Sequence[OldTweet]) -> None:
    """Call `count_old_tweets` too, as the transaction's last step."""
    add_old_posts(Tweet, author_id, [(tweet, tweet.rules._asdict()) for tweet in tweets])


def add_old_posts(
    model: type[Post], author_id: int, posts: Sequence[tuple[OldPost, dict[str, Any]]]
) -> None:
    """Each post comes with the columns that only its model has."""
    rows = [
        {
            "id": post.id,
            "author_id": author_id,
            **text_fields(post.parsed, post.members),
            "parts": post.parts,
            "language": post.language,
            **columns,
        }
        for post, columns in posts
    ]
    if rows:
        copy_rows(model, ", ".join(rows[0]), (list(row.values()) for row in rows))
    for post, _columns in posts:
        for position, image in enumerate(post.images):
            image.post_id, image.position = post.id, position
    Image.objects.bulk_create(image for post, _columns in posts for image in post.images)
    ContentWarning.objects.bulk_create(
        ContentWarning(post_id=post.id, text=clean_warning(post.warning))
        for post, _columns in posts
        if post.warning
    )


def count_old_tweets(*, author_id: int, count: int) -> None:
    """This locks the member's row, which must come after the locks on comments and tweets."""
    counters.TWEETS.add(author_id, count)


def blank_tweets(ids: Sequence[int]) -> list[int]:
    """Blank those of these tweets that are not deleted yet, and return their ids."""
    tweets = Tweet.objects.filter(among("id", ids), deleted_at=None)
    locked = tweets.order_by("id").select_for_update(no_key=True)
    rows = list(locked.values("id", "author_id", "retweet_of_id", "removed_at"))
    if rows:
        tweets.update(deleted_at=Now(), **Tweet.BLANK)
        counted = (row for row in rows if not row["retweet_of_id"] and not row["removed_at"])
        count_each(counters.TWEETS, (row["author_id"] for row in counted), -1)
    return [row["id"] for row in rows]
