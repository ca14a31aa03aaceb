"""A web process's open streams, and the one task that feeds them all from the event log.

It polls Postgres, and only while it has a stream. LISTEN does not pass a pooler, and publishing in
Redis would cost every write a round trip and still lose events at a restart.
"""

import asyncio
import logging
import math
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from time import monotonic
from typing import Any, Final, TypeVar

from django import db
from django.conf import settings
from django.utils.functional import lazy
from django.utils.translation import ngettext

from apps.core import metrics
from apps.core.db.postgres import drop_dead_connection
from apps.core.errors import Busy, DomainError
from apps.streams import limits, selectors, services
from apps.streams.reader import Reader
from apps.streams.stream import Notice, Stream

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A direct message has 200 ms to reach an open page, with its own request and the page's.
POLL_SECONDS: Final = 0.05
RETRY_SECONDS: Final = 1
# A stream is checked before every event. Idle ones take turns, so many in each period.
CHECK_SECONDS: Final = 1
CHECKED_AT_ONCE: Final = 1000
# After a step for streams that are catching up, the next waits so many times as long.
CATCH_UP_PAUSE: Final = 3
CAUGHT_UP_AT_ONCE: Final = 1000


class TooManyStreams(DomainError):
    status = 429
    retry_after = 30

    def __init__(self, limit: int) -> None:
        super().__init__(lazy(self._words, str)(limit))

    @staticmethod
    def _words(limit: int) -> str:
        message = ngettext(
            "You have %(count)d stream open, which is the limit. Close one first.",
            "You have %(count)d streams open, which is the limit. Close one first.",
            limit,
        )
        return message % {"count": limit}


class Hub:
    def __init__(
        self, in_thread: Callable[[Callable[[Any], Any], Any], Awaitable[Any]], *, places: int
    ) -> None:
        self._in_thread, self._places = in_thread, places
        self._readers: dict[Stream, Reader] = {}
        self._counts: Counter[int] = Counter()
        self._task: asyncio.Task[None] | None = None
        self._latest = 0
        self._is_settled = False  # No stream is behind `_latest`, so none needs looking at.
        # Streams at or past this position are current. The others catch up, and hold up nobody.
        self._current_from: float = math.inf
        self._turns: dict[Stream, float] = {}  # When each stream that is catching up was served.
        self._unchecked: list[Stream] = []
        self._check_at = self._catch_up_at = 0.0

    def admit(self, member_id: int) -> None:
        """Take a place, or raise. `release` gives it back."""
        limit = math.ceil(limits.STREAMS_A_MEMBER * settings.ROOST_RATE_LIMIT_SCALE)
        if self._counts[member_id] >= limit:
            raise TooManyStreams(limit)
        if not self._places:
            raise Busy
        self._places -= 1
        self._counts[member_id] += 1
        metrics.OPEN_STREAMS.add(+1)

    def start(self, reader: Reader) -> None:
        self._readers[reader.stream] = reader
        self._is_settled = False
        reader.start()
        self._task = self._task or asyncio.create_task(self._serve())

    def release(self, stream: Stream) -> None:
        if reader := self._readers.pop(stream, None):
            reader.stop()
        self._turns.pop(stream, None)
        self._places += 1
        self._counts[stream.member_id] -= 1
        if not self._counts[stream.member_id]:
            del self._counts[stream.member_id]
        metrics.OPEN_STREAMS.add(-1)

    async def _serve(self) -> None:
        has_warned = False
        try:
            while self._readers:
                try:
                    await self._check_idle()
                    pause, has_warned = await self._deliver(), False
                except (db.OperationalError, db.InterfaceError) as error:
                    if not has_warned:
                        logger.warning("Streams wait for the database: %s", error)
                    pause, has_warned = RETRY_SECONDS, True
                except Exception:
                    logger.exception("Streams cannot read the event log")
                    pause = RETRY_SECONDS
                await asyncio.sleep(pause)
        finally:
            self._task, self._latest, self._current_from, self._unchecked = None, 0, math.inf, []

    async def _deliver(self) -> float:
        """One step for the current streams and one for others. Returns the seconds to wait."""
        latest = await self._run(services.latest_position)
        if latest == self._latest and self._is_settled:
            return POLL_SECONDS
        if latest < self._latest:  # The database has been restored, or has failed over.
            self._reset([stream for stream in self._readers if stream.position > latest], latest)
        self._latest = latest
        current_from = min(self._current_from, latest)
        behind = [stream for stream in self._readers if stream.position < latest]
        self._is_settled = not behind
        behind = [stream for stream in behind if self._readers[stream].is_ready]
        current = [stream for stream in behind if stream.position >= current_from]
        late = [stream for stream in behind if stream.position < current_from]
        self._current_from = await self._step(current, latest) if current else latest
        if late and monotonic() >= self._catch_up_at:
            await self._catch_up(late, latest)
        if self._current_from < latest:
            return 0
        return min(POLL_SECONDS, max(0, self._catch_up_at - monotonic())) if late else POLL_SECONDS

    async def _catch_up(self, late: Sequence[Stream], latest: int) -> None:
        """Serve whichever has waited longest, and with it those who are just ahead of it."""
        started = monotonic()
        first = min(late, key=lambda stream: (self._turns.get(stream, 0), stream.position))
        span = range(first.position, first.position + selectors.EVENTS_A_STEP)
        near = [stream for stream in late if stream.position in span and stream is not first]
        group = [first, *near[:CAUGHT_UP_AT_ONCE]]
        self._turns |= {stream: started for stream in group if stream in self._readers}
        await self._step(group, latest)
        self._catch_up_at = monotonic() + CATCH_UP_PAUSE * (monotonic() - started)

    async def _step(self, streams: Sequence[Stream], latest: int) -> int:
        try:
            step = await self._run(partial(selectors.next_step, streams, latest=latest))
        except (db.OperationalError, db.InterfaceError):
            raise
        except Exception:
            # Trying again would stop these streams at this event for good.
            logger.exception("Streams skip events that they cannot send")
            self._reset(streams, latest)
            return latest
        self._revoke(step.revoked)
        self._reset(step.lost, latest)
        for stream, frames in step.frames.items():
            if reader := self._readers.get(stream):
                reader.send(frames)
        metrics.STREAM_EVENTS.inc(sum(map(len, step.frames.values())))
        for stream in streams:
            stream.position = max(stream.position, step.position)
        return step.position

    async def _check_idle(self) -> None:
        if monotonic() >= self._check_at:
            self._check_at = monotonic() + CHECK_SECONDS
            unchecked = self._unchecked or [*self._readers]
            due, self._unchecked = unchecked[:CHECKED_AT_ONCE], unchecked[CHECKED_AT_ONCE:]
            self._revoke(await self._run(partial(selectors.revoked, due)))

    def _revoke(self, streams: Sequence[Stream]) -> None:
        for reader in filter(None, map(self._readers.get, streams)):
            reader.tell(Notice.REVOKED)
            reader.end()

    def _reset(self, streams: Sequence[Stream], latest: int) -> None:
        for reader in filter(None, map(self._readers.get, streams)):
            reader.stream.position = latest
            reader.tell(Notice.RESET)
            metrics.STREAM_RESETS.inc()

    async def _run(self, function: Callable[[], T]) -> T:
        result: T = await self._in_thread(_with_live_connection, function)
        return result


def _with_live_connection(function: Callable[[], T]) -> T:
    drop_dead_connection()
    db.reset_queries()  # With DEBUG on, Django keeps them until the next request.
    return function()
