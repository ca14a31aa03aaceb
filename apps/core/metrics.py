"""What a site's web processes count, for Prometheus. Until `start`, counting does nothing.

Workers count nothing: their figures are read from the outbox, which every web process can see.
"""

import fcntl
import itertools
import os
from functools import cache
from pathlib import Path
from typing import Final

from prometheus_client import Counter, Histogram, values

LATENCY_BUCKETS: Final = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class Tally:
    """A count of events."""

    def __init__(self, name: str, meaning: str) -> None:
        self.name = name
        self.meaning = meaning
        self.counter: Counter | None = None
        _TALLIES.append(self)

    def inc(self) -> None:
        if self.counter is not None:
            self.counter.inc()


_TALLIES: Final[list[Tally]] = []

TIMELINE_HITS: Final = Tally("roost_timeline_hits", "Home timeline batches read from a list.")
TIMELINE_REBUILDS: Final = Tally("roost_timeline_rebuilds", "Reads that found their list missing.")
TIMELINE_FALLBACKS: Final = Tally(
    "roost_timeline_fallbacks", "Home timeline batches read from PostgreSQL instead of a list."
)
HEDGED_READS: Final = Tally("roost_hedged_reads", "Reads that asked more than one copy of a list.")


def start(folder: Path) -> Histogram:
    """Count from now on, in files that all processes of one web server add up from.

    Returns the histogram of requests.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
    values.ValueClass = values.MultiProcessValue(lambda: _slot(os.getpid(), folder))  # type: ignore[no-untyped-call]
    for tally in _TALLIES:
        tally.counter = Counter(tally.name, tally.meaning, registry=None)
    return Histogram(
        "roost_request_seconds",
        "Time from receiving a request to having its response.",
        ["route", "method", "status"],
        buckets=LATENCY_BUCKETS,
        registry=None,
    )


@cache
def _slot(pid: int, folder: Path) -> int:
    """The lowest number that no living process holds.

    A new process thus counts on in a dead one's files. Named by process id, they would pile up.
    """
    for slot in itertools.count():
        descriptor = os.open(folder / f"{slot}.lock", os.O_CREAT | os.O_WRONLY, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
        else:
            break
    return slot
