"""Pages in other languages, against the same pages in English."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

from benchmarks.client import Call, expect
from benchmarks.load import Load, rates
from benchmarks.report import RATE, Figure
from benchmarks.stacks import READERS, Bench, Stack

MOST_COST: Final = 1.05
LANGUAGES: Final = {"en": "English", "de": "German", "ja": "Japanese", "ar": "Arabic"}
PAGES: Final = {"home": "/", "profile": "/@$famous", "thread": "/@host/{thread}"}


def languages(bench: Bench) -> Iterator[Figure]:
    stack = bench.large
    for page, path in PAGES.items():
        filled = stack.fill(path).format(thread=stack.facts["small_thread"]["id"])
        loads = [_load(stack, filled, code) for code in LANGUAGES]
        measured = dict(zip(LANGUAGES.values(), rates(loads, bench.seconds), strict=True))
        english = measured.pop("English")
        for name, rate in measured.items():
            what, detail = f"{page}, HTML in {name}", f"{rate:,.0f} {RATE}, against {english:,.0f}"
            yield Figure(what, english / rate, "x English's time", at_most=MOST_COST, detail=detail)


def _load(stack: Stack, path: str, code: str) -> Load:
    def check(call: Call, body: bytes) -> None:
        expect(f'<html lang="{code}"'.encode() in body, f"{path} is not in {LANGUAGES[code]}")
        expect(body.count(b"<article") >= 10, f"{path} has few posts")

    calls = [stack.get(path, reader) for reader in READERS[:50]]
    asking = [replace(call, headers={**call.headers, "Accept-Language": code}) for call in calls]
    return Load.checked(stack.port, asking, check)
