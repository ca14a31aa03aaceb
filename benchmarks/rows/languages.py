"""Pages in other languages, against the same pages in English."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from statistics import median
from typing import Final

from benchmarks.client import expect
from benchmarks.report import Figure
from benchmarks.stacks import READERS, Bench, Stack

MOST_COST: Final = 1.05
LANGUAGES: Final = {"en": "English", "de": "German", "ja": "Japanese", "ar": "Arabic"}
PAGES: Final = {"home": "/", "profile": "/@$famous", "thread": "/@host/{thread}"}


def languages(bench: Bench) -> Iterator[Figure]:
    stack = bench.large
    for page, path in PAGES.items():
        filled = stack.fill(path).format(thread=stack.facts["small_thread"]["id"])
        english, *others = _median_ms(stack, filled)
        for name, ms in zip(list(LANGUAGES.values())[1:], others, strict=True):
            what, detail = f"{page}, HTML in {name}", f"{ms:.2f} ms, against {english:.2f}"
            yield Figure(what, ms / english, "x English's time", at_most=MOST_COST, detail=detail)


def _median_ms(stack: Stack, path: str) -> list[float]:
    """The languages take turns request by request, in a random order.

    Between turns of a second the machine's own speed moves by more than the target allows.
    """
    client, codes, random = stack.client(), list(LANGUAGES), Random(1)
    seconds: dict[str, list[float]] = {code: [] for code in codes}
    for reader in READERS:
        call = stack.get(path, reader)
        client.send(call)  # The first read may have to build the reader's timeline.
        for code in random.sample(codes, len(codes)):
            answer = client.send(replace(call, headers={**call.headers, "Accept-Language": code}))
            expect(f'<html lang="{code}"'.encode() in answer.body, f"{path} is not in {code}")
            expect(answer.body.count(b"<article") >= 10, f"{path} has few posts")
            seconds[code].append(answer.seconds)
    return [median(each) * 1000 for each in seconds.values()]
