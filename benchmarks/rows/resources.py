"""Time to seed, and memory."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from typing import Final

import psutil

from benchmarks.everyday import everyday_calls
from benchmarks.load import ROUNDS, Load
from benchmarks.report import Figure
from benchmarks.stacks import Bench, Stack
from config.settings.base import LANGUAGES

SERVERS: Final = {"up", "postgres", "redis"}


def seed_time(bench: Bench) -> Iterator[Figure]:
    seconds = bench.large.facts["seed_seconds"]
    yield Figure("roost seed", seconds, "s", at_most=180, detail="when this data was built")


def memory(bench: Bench) -> Iterator[Figure]:
    large = bench.large
    weight = large.probe("weigh_lists")["bytes"]
    yield Figure("a full timeline in Redis", weight / 1000, "KB", at_most=13)
    calls = [
        replace(call, headers={**call.headers, "Accept-Language": code})
        for call, (code, _name) in zip(everyday_calls(large), cycle(LANGUAGES))
    ]
    # Each web process has then drawn the common pages in every language, and filled its caches.
    Load(large.port, calls).run(2 * ROUNDS * bench.seconds)
    large.drain()
    used = megabytes(large)
    detail = ", ".join(f"{name} {amount:.0f}" for name, amount in used.items())
    what = "web and workers, with beat, after use (PSS)"
    yield Figure(what, sum(used.values()), "MB", at_most=500, detail=detail)


def megabytes(stack: Stack) -> dict[str, float]:
    """For each of the Procfile's processes, with its children.

    It is PSS, which counts a shared page once in all. RSS would count it for each process.
    """
    families = {
        name: [parent := psutil.Process(pid), *parent.children(recursive=True)]
        for name, pid in sorted(stack.site.pids.items())
        if name not in SERVERS
    }
    return {
        name: sum(each.memory_full_info().pss for each in family) / 1e6
        for name, family in families.items()
    }
