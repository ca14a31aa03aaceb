"""What is asked of the Redis that holds timelines and rankings, be it one server or a cluster."""

from collections.abc import Callable, Collection
from hashlib import sha1
from pathlib import Path
from typing import Any, Final

# In a replication id, the mark of a shard that its cluster has given up on.
LOST: Final = "lost"

# Says whether a replica's answer can stand in for its primary's.
IsGood = Callable[[Any], bool]


class RedisUnavailable(ConnectionError):
    """Readers go on without Redis; jobs try again later."""


class ShardsUnavailable(RedisUnavailable):
    """Some of a cluster's shards failed. The others have done their part."""

    def __init__(self, message: str, shards: Collection[str]) -> None:
        super().__init__(message)
        self.shards = frozenset(shards)


class Script:
    """Lua, joined from one or more files."""

    def __init__(self, *files: Path) -> None:
        self.source = "\n".join(file.read_text(encoding="utf-8") for file in files)
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()
