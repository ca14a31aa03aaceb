"""Home timelines in Redis: one list of (tweet id, sender id) for each active reader.

`lua/lists.lua` describes the bytes. Every call here may raise `RedisUnavailable`.
"""

import secrets
import struct
import time
from collections.abc import Sequence
from itertools import starmap
from pathlib import Path
from typing import Final, NamedTuple

from django.conf import settings

from apps.accounts.viewers import Viewer
from apps.core import redis

# Nobody prolongs a list by reading it, so that ordinary reads never write.
LIFETIME_SECONDS: Final = 7 * 24 * 3600
RENEW_AFTER_SECONDS: Final = 24 * 3600
BUILD_DEADLINE_SECONDS: Final = 10
# Trimming on every push doubles Redis's work, so a list may overshoot by a twentieth.
SLACK_DIVISOR: Final = 20
# Redis does nothing else while a script runs; this many lists take it about a millisecond.
LISTS_A_CALL: Final = 500

Entry = tuple[int, int]

_ENTRY: Final = struct.Struct(">QI")
_HEADER: Final = struct.Struct(">8xQ8sIQI")
_BUILT: Final = bytes(8)
_PREFIX: Final = f"{settings.REDIS_PREFIX}home:"
_KEY: Final = _PREFIX.encode() + b"%d"


def _script(name: str) -> redis.Script:
    folder = Path(__file__).parent / "lua"
    return redis.Script(folder / "lists.lua", folder / f"{name}.lua")


_READ, _DELIVER, _BEGIN, _FINISH = map(_script, ("read", "deliver", "begin", "finish"))


class Slice(NamedTuple):
    entries: list[Entry]
    floor: int  # The list knows nothing of ids below this; 0 if it goes back to the beginning.
    built_at: int

    @property
    def is_old(self) -> bool:
        return time.time() - self.built_at > RENEW_AFTER_SECONDS


def key(reader_id: int) -> bytes:
    return _KEY % reader_id


def read(reader: Viewer, *, before: int, count: int) -> Slice | None:
    """None if the list is missing, still being built, or stamped for another state of things."""
    packed = _READ([key(reader.id)], before, count)
    if packed is None:
        return None
    floor, token, built_at, epoch, version = _HEADER.unpack_from(packed)
    if token != _BUILT or epoch != reader.epoch or version != reader.timeline_version:
        return None
    return Slice(list(_ENTRY.iter_unpack(packed[_HEADER.size :])), floor, built_at)


def deliver(entry: Entry, reader_ids: Sequence[int]) -> None:
    """Safe to repeat, to do late, and to do out of order."""
    packed, length = _ENTRY.pack(*entry), settings.ROOST_TIMELINE_LENGTH
    for first in range(0, len(reader_ids), LISTS_A_CALL):
        keys = [_KEY % reader_id for reader_id in reader_ids[first : first + LISTS_A_CALL]]
        _DELIVER(keys, packed, length, length // SLACK_DIVISOR)


def begin_build(reader: Viewer) -> bytes | None:
    """Return the token for `finish_build`, or None if somebody else is building the list."""
    token = b"\1" + secrets.token_bytes(7)
    began = _BEGIN([key(reader.id)], _header(reader, 0, token), BUILD_DEADLINE_SECONDS)
    return token if began else None


def finish_build(reader: Viewer, token: bytes, entries: Sequence[Entry], *, floor: int) -> None:
    """`entries` must have been read from Postgres after `begin_build`."""
    packed = b"".join(starmap(_ENTRY.pack, entries))
    _FINISH([key(reader.id)], token, _header(reader, floor, _BUILT), packed, LIFETIME_SECONDS)


def replication_id() -> str:
    """It changes whenever writes may have been lost: at a restart, and at a failover."""
    return str(redis.command("INFO", "replication")["master_replid"])


def drop_all() -> None:
    redis.delete_matching(f"{_PREFIX}*")


def _header(reader: Viewer, floor: int, token: bytes) -> bytes:
    return _HEADER.pack(floor, token, int(time.time()), reader.epoch, reader.timeline_version)
