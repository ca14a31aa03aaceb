"""Posting beside the release's. Both take turns on the same data."""

import time
from collections.abc import Iterator
from itertools import count
from random import Random
from statistics import median

from apps.ops.seed.sample_text import Writer
from benchmarks.client import Call, expect
from benchmarks.load import ROUNDS, Load
from benchmarks.report import Figure
from benchmarks.rows.reading import home_load
from benchmarks.stacks import READERS, Bench, Stack


def posting(bench: Bench) -> Iterator[Figure]:
    stacks = (bench.plain, bench.release)
    for stack in stacks:
        home_load(stack)  # Gives the readers lists to deliver to.
    rounds = [[_delivered(stack, bench.seconds) for stack in stacks] for _ in range(ROUNDS + 1)]
    rate, old = map(median, zip(*rounds[1:], strict=True))  # The first round warms both up.
    detail = f"{rate:,.0f} tweets/s; the release, {old:,.0f}"
    yield Figure("posting, delivered", rate / old, "x release", at_least=1.3, detail=detail)


def _delivered(stack: Stack, seconds: int) -> float:
    """Tweets a second, until the last of them has been delivered."""
    writer, before = Writer(Random(1), mentioned_ids=count(1)), stack.count("tweets_tweet")
    calls = [Call.tweet(stack.tokens[name], writer.post().text) for name in READERS]
    answers, taken = Load(stack.port, calls, least_bytes=1).run(seconds)
    ended = time.perf_counter()
    stack.drain()
    taken += time.perf_counter() - ended
    stored = stack.count("tweets_tweet") - before
    expect(stored >= answers, f"of {answers} tweets, {stored} were stored")
    return answers / taken
