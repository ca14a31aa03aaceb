"""All else that the release could do, beside it: its reads, its common writes and its commands."""

import json
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median
from typing import Final

from benchmarks.client import Call, Problems
from benchmarks.report import Figure
from benchmarks.rows.commands import ON_A_RUNNING_SITE, time_command
from benchmarks.rows.paths import TIMES, checked, medians, title
from benchmarks.stacks import Bench, Stack
from config.paths import BASE_DIR

TARGET: Final = 0.9
MOVED: Final = ("/admin/core/job/", "/admin/outbox/job/")
# Each is made with PUT and taken back with DELETE.
TOGGLES: Final = (
    "/api/tweets/$other_tweet/like/",
    "/api/tweets/$other_tweet/retweet/",
    "/api/tweets/$other_tweet/bookmark/",
    "/api/comments/$comment/like/",
    "/api/users/$famous/follow/",
    "/api/users/$famous/mute/",
)
COMMAND_TIMES: Final = 3


def released_routes(bench: Bench) -> Iterator[Figure]:
    users, code = bench.users // 10, bench.release_code
    stacks = (bench.as_released(users, BASE_DIR), bench.as_released(users, code))
    table = tomllib.loads((code / "benchmarks" / "paths.toml").read_text())
    lists = tomllib.loads((code / "benchmarks" / "lists.toml").read_text())["list"]
    groups = [*table["reads"], *table["admin"], *(e for e in lists if "stardom" not in e)]
    new, old = stacks
    with Problems() as problems:
        for group in groups:
            for path in group["paths"]:
                with problems.noted():
                    calls = {new: checked(new, path.replace(*MOVED), group)}
                    calls[old] = checked(old, path, group)
                    yield _against(title(path, group.get("member")), *medians(calls))
    for path in TOGGLES:
        yield _by_turns(f"PUT and DELETE {path}", stacks, TIMES, _toggle, path)
    yield _by_turns("POST a comment", stacks, TIMES, _comment, "/api/tweets/$other_tweet/comments/")
    for line in ON_A_RUNNING_SITE:
        if list((code / "apps").glob(f"*/management/commands/{line.split()[0]}.py")):
            yield _by_turns(f"roost {line}", stacks, COMMAND_TIMES, _command, line)


def _by_turns(
    what: str, stacks: tuple[Stack, ...], times: int, act: Callable[[Stack, str], float], text: str
) -> Figure:
    rounds = [[act(stack, text) for stack in stacks] for _ in range(times)]
    return _against(what, *map(median, zip(*rounds, strict=True)))


def _toggle(stack: Stack, path: str) -> float:
    call = stack.get(stack.fill(path), "stranger")
    return sum(_send(stack, replace(call, method=method)) for method in ("PUT", "DELETE"))


def _comment(stack: Stack, path: str) -> float:
    call = stack.get(stack.fill(path), "host")
    headers = {**call.headers, "Content-Type": "application/json"}
    return _send(stack, Call(call.path, headers, "POST", json.dumps({"text": "Quite."}).encode()))


def _send(stack: Stack, call: Call) -> float:
    seconds = stack.client().send(call).seconds
    stack.drain()  # Or its jobs would run during the other site's turn.
    return seconds


def _command(stack: Stack, line: str) -> float:
    return time_command(stack.site, ON_A_RUNNING_SITE[line], *line.split())


def _against(what: str, seconds: float, old: float) -> Figure:
    detail = f"{seconds * 1000:,.1f} ms; the release, {old * 1000:,.1f}"
    return Figure(what, old / seconds, "x release", at_least=TARGET, detail=detail)
