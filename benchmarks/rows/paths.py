"""The reads of `paths.toml`, on one connection."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any, Final

from benchmarks.client import Answer, Call, Problems, expect
from benchmarks.report import Figure
from benchmarks.rows import streams
from benchmarks.rows.reading import scaling
from benchmarks.stacks import Bench, Stack

TABLE: Final = tomllib.loads((Path(__file__).parents[1] / "paths.toml").read_text())
TARGET_MS: Final = 20
ADMIN_TARGET_MS: Final = 300
# Enough for each of the server's threads to have prepared its statements.
WARM_UP: Final = 8
TIMES: Final = 25
# A slow read is steadier, so it is repeated only until this time is spent.
ENOUGH_SECONDS: Final = 0.4
FEWEST_TIMES: Final = 5


def reads(bench: Bench) -> Iterator[Figure]:
    yield from streams.openings(bench)
    yield from _row(bench, "reads")


def admin(bench: Bench) -> Iterator[Figure]:
    return _row(bench, "admin")


def target_for(path: str) -> int:
    return ADMIN_TARGET_MS if path.startswith(("/admin/", "/api/moderation/")) else TARGET_MS


def medians(calls: Mapping[Stack, Call]) -> list[float]:
    """The seconds that each site takes. They are asked by turns."""
    turns = [(stack.client(), call) for stack, call in calls.items()]

    def repeat(least: int, most: int) -> list[list[float]]:
        rounds: list[list[float]] = []
        while len(rounds) < (least if sum(map(sum, rounds)) > ENOUGH_SECONDS else most):
            rounds.append([client.send(call).seconds for client, call in turns])
        return rounds

    repeat(1, WARM_UP)
    return list(map(median, zip(*repeat(FEWEST_TIMES, TIMES), strict=True)))


def time_read(what: str, calls: Mapping[Stack, Call]) -> Iterator[Figure]:
    """The median on the first site, and its rate against the second's."""
    seconds, *tenth = medians(calls)
    yield Figure(what, seconds * 1000, "ms", at_most=target_for(next(iter(calls.values())).path))
    if tenth:
        yield scaling(what, 1 / seconds, 1 / tenth[0])


def title(path: str, member: str | None) -> str:
    return f"GET {path}, {f'as {member}' if member else 'signed out'}"


def _row(bench: Bench, name: str) -> Iterator[Figure]:
    with Problems() as problems:
        for group in TABLE[name]:
            member = group.get("member")
            stacks = [bench.large] if group.get("large_only") else [bench.large, bench.tenth]
            for path in group["paths"]:
                with problems.noted():
                    calls = {s: checked(s, path, group) for s in stacks}
                    yield from time_read(title(path, member), calls)
                    bench.timed[name].add(("GET", calls[bench.large].path))


def checked(stack: Stack, path: str, group: dict[str, Any]) -> Call:
    call = replace(stack.get(stack.fill(path), group.get("member")), status=group.get("status"))
    answer = stack.client().send(call)
    if pattern := group.get("holds"):
        expect(re.search(pattern.encode(), answer.body), f"{call.path} lacks {pattern}")
    if least := group.get("at_least"):
        expect(_count(answer) >= least, f"{call.path} has only {_count(answer)} results")
    return call


def _count(answer: Answer) -> int:
    """The length of the answer's longest list."""
    found = answer.json
    lists = found.values() if isinstance(found, dict) else [found]
    return max(len(each) for each in lists if isinstance(each, list))
