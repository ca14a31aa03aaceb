"""Talking to a Redis that may be empty, full, gone or frozen at any moment."""

import os
from functools import cache
from typing import Any

from django.conf import settings

from apps.core.redis.calls import LOST, RedisUnavailable, Script, ShardsUnavailable
from apps.core.redis.cluster import Cluster
from apps.core.redis.single import Single, breaker, client
from config.options import CLUSTER_SCHEMES

__all__ = [
    "LOST",
    "RedisUnavailable",
    "Script",
    "ShardsUnavailable",
    "breaker",
    "client",
    "command",
    "delete_matching",
    "server",
]


def server() -> Single | Cluster:
    """The Redis that holds timelines and rankings."""
    return _server_at(settings.TIMELINE_REDIS_URL)


def command(*args: object) -> Any:
    return server().command(*args)


def delete_matching(pattern: str) -> None:
    server().delete_matching(pattern)


@cache
def _server_at(url: str) -> Single | Cluster:
    return Cluster(url) if url.startswith(CLUSTER_SCHEMES) else Single(url)


# A child has neither the thread that watches a cluster nor the right to its parent's sockets.
os.register_at_fork(after_in_child=_server_at.cache_clear)
