"""Each thread's best top-level comments, as a Redis ZSET that can be dropped at any moment."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from django.conf import settings

from apps.core import redis

RANKING_SIZE: Final = 1000
# Writes do not prolong it, so a missed or reordered update is wrong for this long at most.
RANKING_SECONDS: Final = 20

_LUA: Final = Path(__file__).parent / "lua"
_BEST: Final = redis.Script(_LUA / "best.lua")
_STORE: Final = redis.Script(_LUA / "store.lua")
_RESCORE: Final = redis.Script(_LUA / "rescore.lua")
_PREFIX: Final = f"{settings.REDIS_PREFIX}top:"


def key(tweet_id: int) -> bytes:
    return f"{_PREFIX}{tweet_id}".encode()


def best(tweet_id: int, count: int) -> list[int]:
    """Ids from the best down; none if there is no ranking."""
    return list(map(int, redis.server().read(_BEST, key(tweet_id), count, is_good=bool)))


def store(tweet_id: int, ranking: Sequence[tuple[int, int]]) -> None:
    """Take `(id, score)` pairs."""
    if ranking:
        pairs = (value for id_, score in ranking for value in (score, _member(id_)))
        redis.server().write(_STORE, key(tweet_id), RANKING_SECONDS, *pairs)


def rescore(tweet_id: int, comment_id: int, score: int) -> None:
    redis.server().write(_RESCORE, key(tweet_id), score, _member(comment_id), RANKING_SIZE)


def drop_all() -> None:
    redis.delete_matching(f"{_PREFIX}*")


def _member(comment_id: int) -> str:
    """Redis breaks ties by comparing members as text."""
    return f"{comment_id:016d}"
