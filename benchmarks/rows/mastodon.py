"""The home timeline through Mastodon's API, against the same through Roost's own."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from benchmarks.client import HOME, Call, expect, full_page
from benchmarks.load import Load, rates
from benchmarks.report import RATE, Figure
from benchmarks.rows.reading import home_load
from benchmarks.stacks import READERS, Bench, Stack

TARGET: Final = 0.7


def home(bench: Bench) -> Iterator[Figure]:
    loads = [home_load(bench.large), mastodon_home_load(bench.large)]
    own_rate, rate = rates(loads, bench.seconds)
    detail = f"{rate:,.0f} against {own_rate:,.0f} {RATE}"
    what = "home timeline, Mastodon's API"
    yield Figure(what, rate / own_rate, "x our own", at_least=TARGET, detail=detail)


def mastodon_home_load(stack: Stack) -> Load:
    client = stack.client()

    def check(call: Call, body: bytes) -> None:
        ours = full_page(client.send(replace(call, path=HOME)).body)
        same = [int(status["id"]) for status in json.loads(body)] == [each["id"] for each in ours]
        expect(same, "the two APIs give different home timelines")

    calls = [stack.get("/api/v1/timelines/home", reader) for reader in READERS]
    return Load.checked(stack.port, calls, check)
