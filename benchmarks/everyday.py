"""What members do all day: timelines, profiles, threads, searches, and some writes."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, cycle
from random import Random

from apps.ops.seed.sample_text import Writer, vocabulary
from benchmarks.client import HOME, Call
from benchmarks.stacks import READERS, Stack


def everyday_calls(stack: Stack) -> Iterator[Call]:
    """For each reader in turn, 19 reads and a write. A later turn undoes what can be undone."""
    writer, facts = Writer(Random(1), mentioned_ids=count(1)), stack.facts
    profiles, nouns = cycle(facts["profiles"]), cycle(vocabulary()["noun"])
    thread = f"/api/tweets/{facts['small_thread']['id']}/"
    toggled = [
        f"{thread}like/",
        f"{thread}retweet/",
        f"{thread}bookmark/",
        "/api/users/idol/follow/",
    ]
    for turn in range(8):
        for number, reader in enumerate(READERS):
            paths = [
                *[HOME] * 6,
                *["/"] * 3,
                *("/api/v1/timelines/home", "/api/notifications/", "/api/timelines/public/"),
                *(f"/api/users/{next(profiles)}/tweets/", f"/@{next(profiles)}"),
                *(f"{thread}comments/", f"/@host/{facts['thread']}", "/tags/news"),
                *(f"/api/search/?q={next(nouns)}", f"/search?q={next(nouns)}"),
            ]
            yield from (stack.get(path, reader) for path in paths)
            post = Call.tweet(stack.tokens[reader], writer.post().text)
            match (number + turn) % 4:
                case 0 | 1:
                    yield post
                case 2:
                    body = json.dumps({"text": writer.sentence()}).encode()
                    yield replace(post, path=f"{thread}comments/", body=body)
                case 3:
                    call = stack.get(toggled[number // 4 % len(toggled)], reader)
                    yield replace(call, method="PUT" if turn < 4 else "DELETE")
