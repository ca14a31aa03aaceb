"""Time to seed, and memory."""

from collections.abc import Iterator
from typing import Final

import psutil

from benchmarks.report import Figure
from benchmarks.rows.reading import home_load
from benchmarks.stacks import Bench, Stack

SERVERS: Final = {"up", "postgres", "redis"}


def seed_time(bench: Bench) -> Iterator[Figure]:
    seconds = bench.large.facts["seed_seconds"]
    yield Figure("roost seed", seconds, "s", at_most=180, detail="when this data was built")


def memory(bench: Bench) -> Iterator[Figure]:
    large = bench.large
    weight = large.probe("weigh_lists")["bytes"]
    yield Figure("a full timeline in Redis", weight / 1000, "KB", at_most=13)
    home_load(large).run(bench.seconds)
    # RSS counts a shared page once for each process, and PSS once in all.
    for measure in ("pss", "rss"):
        used = megabytes(large, measure)
        detail = ", ".join(f"{name} {amount:.0f}" for name, amount in used.items())
        what = f"web and workers, with beat, {measure.upper()}"
        yield Figure(what, sum(used.values()), "MB", at_most=600, detail=detail)


def megabytes(stack: Stack, measure: str) -> dict[str, float]:
    """For each of the Procfile's processes, with its children."""
    families = {
        name: [parent := psutil.Process(pid), *parent.children(recursive=True)]
        for name, pid in sorted(stack.site.pids.items())
        if name not in SERVERS
    }
    return {
        name: sum(getattr(each.memory_full_info(), measure) for each in family) / 1e6
        for name, family in families.items()
    }
