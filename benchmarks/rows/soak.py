"""Many connections of mixed load, for long enough that a leak or a growing backlog shows."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from statistics import mean
from typing import Final

from benchmarks.client import expect
from benchmarks.everyday import everyday_calls
from benchmarks.load import Load
from benchmarks.report import RATE, Figure
from benchmarks.rows.resources import megabytes
from benchmarks.stacks import Bench

CONNECTIONS: Final = 256
SAMPLES: Final = 120
STRETCHES: Final = 6
# Allocators and caches go on settling by this much.
FLAT: Final = 1.03


def soak(bench: Bench) -> Iterator[Figure]:
    """The first third warms the site up, so growth is that of the last third over the second."""
    stack, seconds = bench.large, bench.soak_seconds
    load = Load(stack.port, list(everyday_calls(stack)), least_bytes=1)
    processes, tweets = stack.site.pids, stack.count("tweets_tweet")
    memory, backlog = [], []
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(load.tally, seconds, CONNECTIONS)
        while not wait([running], seconds / SAMPLES).done:
            memory.append(megabytes(stack))
            backlog.append(stack.backlog())
    tally = running.result()
    stored = stack.count("tweets_tweet") - tweets
    expect(stored, "no tweet was stored")
    expect(stack.site.pids == processes, "a process was restarted")
    detail = f"{CONNECTIONS} connections for {seconds} s; {stored:,} tweets stored"
    yield Figure("soak", tally["answers"] / tally["microseconds"] * 1e6, RATE, detail=detail)
    yield Figure("soak: 5xx", tally["broken"], "answers", at_most=0)
    yield Figure("soak: other errors", tally["wrong"] - tally["broken"], "answers", at_most=0)
    yield Figure("soak: socket errors and timeouts", tally["failed"], "", at_most=0)
    for name in memory[0]:
        used = [sample[name] for sample in memory]
        _, before, after = _means(used, 3)
        what, detail = f"soak: memory of {name}", f"MB (PSS) over time: {_course(used)}"
        yield Figure(what, after / before, "x before", at_most=FLAT, detail=detail)
    _, before, after = _means(backlog, 3)
    detail = f"over time: {_course(backlog)}; at most {max(backlog)}"
    # One job for each connection is merely work in progress.
    yield Figure("soak: backlog growth", after - before, "jobs", at_most=CONNECTIONS, detail=detail)
    stack.drain()


def _means(values: list[float], parts: int) -> list[float]:
    ends = [len(values) * part // parts for part in range(parts + 1)]
    return [mean(values[start:end]) for start, end in pairwise(ends)]


def _course(values: list[float]) -> str:
    return " ".join(f"{each:.0f}" for each in _means(values, STRETCHES))
