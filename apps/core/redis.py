"""Talking to a Redis that may be empty, full, gone or frozen at any moment."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any, Final, TypeVar

from django.conf import settings
from kombu.exceptions import OperationalError as BrokerError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, OutOfMemoryError, ResponseError
from redis.retry import Retry

logger = logging.getLogger(__name__)

# How long a process leaves a failed Redis alone.
COOL_OFF_SECONDS: Final = 2

T = TypeVar("T")


class RedisUnavailable(ConnectionError):
    """Readers go on without Redis; jobs try again later."""


class Breaker:
    """After one failure, spares the calls that follow from waiting out their own timeouts."""

    def __init__(self) -> None:
        self.retry_at = 0.0

    def call(self, function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
        if time.monotonic() < self.retry_at:
            raise RedisUnavailable("Redis failed a moment ago")
        try:
            return function(*args, **kwargs)
        except OutOfMemoryError as error:
            # A full Redis still answers reads, and at once.
            raise RedisUnavailable(str(error)) from error
        except (RedisError, BrokerError, OSError) as error:
            self.retry_at = time.monotonic() + COOL_OFF_SECONDS
            log = logger.exception if type(error) is ResponseError else logger.warning
            log("Going on without Redis: %s", error)
            raise RedisUnavailable(str(error)) from error


@cache
def breaker(url: str) -> Breaker:
    """One for each server, whichever client is talking to it."""
    return Breaker()


@cache
def client(url: str) -> Redis:
    return Redis.from_url(
        url,
        socket_timeout=settings.REDIS_TIMEOUT,
        socket_connect_timeout=settings.REDIS_TIMEOUT,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
    )


def command(*args: object) -> Any:
    """Run one command on the Redis that holds timelines and rankings."""
    url = settings.TIMELINE_REDIS_URL
    return breaker(url).call(client(url).execute_command, *args)


def delete_matching(pattern: str) -> None:
    cursor = None
    while cursor != 0:
        cursor, keys = command("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
        if keys:
            command("UNLINK", *keys)


class Script:
    """Lua for the Redis that holds timelines and rankings, joined from one or more files."""

    def __init__(self, *files: Path) -> None:
        self.source = "\n".join(file.read_text(encoding="utf-8") for file in files)
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()

    def __call__(self, keys: Sequence[bytes], *args: object) -> Any:
        url = settings.TIMELINE_REDIS_URL
        return breaker(url).call(self._run, client(url), len(keys), *keys, *args)

    def _run(self, redis: Any, *args: object) -> Any:
        try:
            return redis.execute_command("EVALSHA", self.sha, *args)
        except NoScriptError:
            return redis.execute_command("EVAL", self.source, *args)
