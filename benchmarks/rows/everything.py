"""All the rest, from `paths.toml`, on one connection."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from string import Template
from typing import Final

from benchmarks.client import Call, WrongAnswer, full_page
from benchmarks.report import Figure
from benchmarks.rows.reading import scaling
from benchmarks.stacks import Bench, Stack

TABLE: Final = tomllib.loads((Path(__file__).parents[1] / "paths.toml").read_text())
TARGET_MS: Final = 20
# Enough for each of the server's threads to have prepared its statements.
WARM_UP: Final = 10
TIMES: Final = 30
# Django asks only that the cookie and the header agree.
CSRF_SECRET: Final = "b" * 32


def reads(bench: Bench) -> Iterator[Figure]:
    problems = []
    for kind in ("lists", "reads", "signed_out"):
        for path in TABLE[kind]:
            try:
                large, tenth = _time_read([bench.large, bench.tenth], kind, path)
            except WrongAnswer as error:
                problems.append(f"{path}: {error}")
                continue
            what = f"GET {path}" + (", signed out" if kind == "signed_out" else "")
            yield Figure(what, large * 1000, "ms", at_most=TARGET_MS)
            yield scaling(what, 1 / large, 1 / tenth)
    paths = [*TABLE["lists"], *TABLE["reads"], *TABLE["signed_out"]]
    paths += [line.split()[1] for line in TABLE["writes"]]
    filled = [Template(path).substitute(bench.large.facts, new=1) for path in paths]
    routes = bench.large.probe("untimed_routes", paths=filled)["routes"]
    yield Figure("routes that are not in paths.toml", len(routes), "", detail="  ".join(routes))
    if problems:
        raise WrongAnswer("\n".join(problems))


def writes(bench: Bench) -> Iterator[Figure]:
    stack, client, new = bench.large, bench.large.client(), 0
    times: dict[str, list[float]] = {line: [] for line in TABLE["writes"]}
    for _ in range(WARM_UP + TIMES):
        for line, seconds in times.items():
            answer = client.send(_write(stack, Template(line).substitute(stack.facts, new=new)))
            seconds.append(answer.seconds)
            if line.startswith("POST /api/"):
                new = answer.json["id"]
    for line, seconds in times.items():
        what = line.partition(" {")[0]
        yield Figure(what, median(seconds[WARM_UP:]) * 1000, "ms", at_most=TARGET_MS)


def _time_read(stacks: list[Stack], kind: str, path: str) -> list[float]:
    """The median seconds on each site. They are asked by turns."""
    member = None if kind == "signed_out" else "host"
    turns = [(s.client(), s.get(Template(path).substitute(s.facts), member)) for s in stacks]
    rounds = [[client.send(call) for client, call in turns] for _ in range(WARM_UP + TIMES)]
    if kind == "lists":
        for answer in rounds[-1]:
            full_page(answer.body)
    by_site = zip(*rounds[WARM_UP:], strict=True)
    return [median(answer.seconds for answer in answers) for answers in by_site]


def _write(stack: Stack, line: str) -> Call:
    method, _, rest = line.partition(" ")
    path, _, body = rest.partition(" ")
    headers = dict(stack.get(path, "host").headers)
    if path.startswith("/api/"):
        headers["Content-Type"] = "application/json"
    else:
        headers["Cookie"] += f"; csrftoken={CSRF_SECRET}"
        headers |= {
            "Content-Type": "application/x-www-form-urlencoded",
            "HX-Request": "true",
            "X-CSRFToken": CSRF_SECRET,
        }
    return Call(path, headers, method, body.encode())
