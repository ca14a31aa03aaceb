"""Home, profiles and threads beside the release's, on the same data, for 500 different readers."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import Final

from benchmarks.client import HOME, PAGE_SIZE, Call, expect
from benchmarks.load import Load, rates
from benchmarks.report import Figure
from benchmarks.rows.reading import html_load
from benchmarks.rows.release import against_release
from benchmarks.scenes.stage import CSRF_SECRET
from benchmarks.stacks import READERS, Bench, Stack

TARGET: Final = 1.5
THREADS: Final = 50

_SEEN_BY_ALL: Final = f"""
    NOT member.protected AND NOT EXISTS (
        SELECT FROM follows_block
        WHERE member.id IN (source_id, target_id) AND LEAST(source_id, target_id) <= {len(READERS)}
    )
"""


def pages(bench: Bench) -> Iterator[Figure]:
    loads: dict[str, Callable[[Stack], Load]] = {
        "Home": _home,
        f"{len(READERS)} profiles": _profiles,
        f"{THREADS} threads": _threads,
    }
    for what, load in loads.items():
        both = [_as_returning(load(stack)) for stack in (bench.plain, bench.release)]
        rate, old = rates(both, bench.seconds)
        yield against_release(f"pages: {what}", rate, old, TARGET)


def _home(stack: Stack) -> Load:
    return html_load(stack, ["/"] * len(READERS), [HOME] * len(READERS))


def _profiles(stack: Stack) -> Load:
    busiest = stack.database.execute(f"""
        SELECT username FROM accounts_user member
        WHERE {_SEEN_BY_ALL} AND tweet_count >= {PAGE_SIZE + 5}
        ORDER BY tweet_count DESC, id LIMIT {len(READERS)}
    """)
    names = [name for (name,) in islice(cycle(busiest), len(READERS))]
    return html_load(stack, [f"/@{n}" for n in names], [f"/api/users/{n}/tweets/" for n in names])


def _threads(stack: Stack) -> Load:
    busiest = stack.database.execute(f"""
        SELECT username, tweet.id FROM tweets_tweet tweet
        JOIN accounts_user member ON member.id = tweet.author_id
        WHERE {_SEEN_BY_ALL} ORDER BY comment_count DESC, tweet.id LIMIT {THREADS}
    """)
    client, calls, listed = stack.client(), [], {}
    for reader, (name, id_) in zip(READERS, cycle(busiest)):
        calls.append(call := stack.get(f"/@{name}/{id_}", reader))
        listed[call.headers["Cookie"]] = stack.get(f"/api/tweets/{id_}/comments/", reader)

    def check(call: Call, page: bytes) -> None:
        roots = json.loads(client.send(listed[call.headers["Cookie"]]).body)["results"]
        expect(roots, f"{call.path} has no comments")
        for comment in (each for root in roots for each in (root, *root["replies"])):
            expect(comment["html"].encode() in page, f"{call.path} lacks comment {comment['id']}")

    return Load.checked(stack.port, calls, check)


def _as_returning(load: Load) -> Load:
    """A browser that has signed in also has the CSRF cookie."""
    calls = []
    for call in load.calls:
        cookie = f"{call.headers['Cookie']}; csrftoken={CSRF_SECRET}"
        calls.append(replace(call, headers={**call.headers, "Cookie": cookie}))
    return replace(load, calls=calls)
