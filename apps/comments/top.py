"""Top order.

The first page fixes the order of the best comments, and the cursor carries it along, so neither
new likes nor anything that happens to Redis can make one of them repeat or go missing. After them
come all the others, from Postgres, by keyset on (score, id).
"""

import struct
from contextlib import suppress
from functools import cache
from typing import Final

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _
from msgspec import Struct

from apps.accounts.viewers import Viewer
from apps.comments import loader, store
from apps.comments.cards import CommentCard
from apps.comments.models import Comment
from apps.comments.queries.top import PAGE, WITHIN_FIXED, TopRecord
from apps.core.db.sql import int_array
from apps.core.errors import Invalid
from apps.core.ids import ID_CEILING
from apps.core.paging import Page, PageRequest, cut_page
from apps.core.redis import RedisUnavailable

# At 8 bytes each these make a cursor of about 2,200 characters, which any proxy lets through.
FIXED_ORDER: Final = 200
# With this many to spare, the fixed order alone nearly always fills a page.
SPARE: Final = 10


class _Cursor(Struct):
    fixed: list[int]
    done: int = 0  # How many of `fixed` are behind us.
    score: int = ID_CEILING  # The last (score, id) shown from the rest.
    id: int = ID_CEILING

    def after(self, row: TopRecord) -> "_Cursor":
        if row.place:
            return _Cursor(self.fixed, row.place)
        return _Cursor(self.fixed, len(self.fixed), row.score, row.id)

    def encode(self, tweet_id: int) -> str:
        numbers = (self.done, self.score, self.id, *self.fixed)
        packed = struct.pack(f">{len(numbers)}Q", *numbers)
        return urlsafe_base64_encode(_cipher().encrypt(packed, [b"%d" % tweet_id]))

    @classmethod
    def decode(cls, cursor: str, tweet_id: int) -> "_Cursor":
        try:
            packed = _cipher().decrypt(urlsafe_base64_decode(cursor), [b"%d" % tweet_id])
        except (InvalidTag, ValueError):
            raise Invalid("cursor", _("This is not a cursor of this list.")) from None
        done, score, id_, *fixed = struct.unpack(f">{len(packed) // 8}Q", packed)
        return cls(fixed, done, score, id_)


def top_page(
    viewer: Viewer, tweet_id: int, page: PageRequest, *, continued: int, answer: int
) -> Page[CommentCard]:
    at = _Cursor.decode(page.cursor, tweet_id) if page.cursor else _Cursor(_best(tweet_id))
    count = page.limit + 1
    parameters = {
        "viewer": viewer.id,
        "tweet": tweet_id,
        "fixed": int_array(at.fixed),
        "done": at.done,
        "count": count,
        "continued": continued,
        "answer": answer,
    }
    is_well_within = len(at.fixed) - at.done >= count + SPARE
    rows = WITHIN_FIXED.rows(**parameters) if is_well_within else []
    if len(rows) < count:
        rows = PAGE.rows(**parameters, score=at.score, id=at.id)
    return cut_page(
        rows,
        page.limit,
        card=lambda row: loader.card(viewer, row),
        cursor=lambda row: at.after(row).encode(tweet_id),
    )


def _best(tweet_id: int) -> list[int]:
    with suppress(RedisUnavailable):
        if ids := store.best(tweet_id, FIXED_ORDER):
            return ids
    top_level = Comment.objects.filter(tweet_id=tweet_id, parent=None).order_by("-score", "-id")
    ranking = list(top_level.values_list("id", "score")[: store.RANKING_SIZE])
    with suppress(RedisUnavailable):
        store.store(tweet_id, ranking)
    return [id_ for id_, _score in ranking[:FIXED_ORDER]]


@cache
def _cipher() -> AESSIV:
    """A cursor is encrypted, as it also lists comments that its reader may not see."""
    return AESSIV(salted_hmac("roost.top", "cursor", algorithm="sha256").digest())
