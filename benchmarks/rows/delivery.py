"""How a tweet gets to its author's followers."""

from collections.abc import Iterator
from statistics import median
from typing import Final

from benchmarks.client import HOME, Call, expect, full_page
from benchmarks.load import ROUNDS
from benchmarks.report import Figure
from benchmarks.stacks import READERS, Bench

TWEETS: Final = 30


def reach(bench: Bench) -> Iterator[Figure]:
    large = bench.large
    found = large.probe(
        "reach_followers", port=large.port, token=large.tokens["herald"], times=TWEETS
    )
    what = f"one tweet reaching {found['followers']:,} active followers"
    yield Figure(what, median(found["seconds"]) * 1000, "ms", at_most=50, detail="median")


def fan_out(bench: Bench) -> Iterator[Figure]:
    rates = bench.large.probe("fan_out", rounds=ROUNDS)
    detail = "{roost:,.0f} deliveries/s; the plain pipeline, {plain:,.0f}".format_map(rates)
    ratio = rates["roost"] / rates["plain"]
    yield Figure("fan-out into full lists", ratio, "x plain", at_least=4, detail=detail)


def celebrity(bench: Bench) -> Iterator[Figure]:
    stack = bench.stardom
    client, readers = stack.client(), READERS[::10]
    for reader in readers:
        client.send(stack.get(HOME, reader))  # A list built after the tweet would prove nothing.
    seconds: dict[str, list[float]] = {"ordinary": [], "star": []}
    missed = 0
    for number, reader in enumerate(readers):
        for author, times in seconds.items():
            stack.drain()
            answer = client.send(Call.tweet(stack.tokens[author], f"Tweet number {number}"))
            times.append(answer.seconds)
            page = full_page(client.send(stack.get(HOME, reader)).body)
            missed += author == "star" and page[0]["id"] != answer.json["id"]
    followers = stack.count(
        "follows_follow JOIN accounts_user u ON u.id = target_id AND username = 'star'"
    )
    expect(followers == stack.facts["followers"], f"the star has {followers:,} followers")
    ordinary, star = (median(times) * 1000 for times in seconds.values())
    what, detail = f"a tweet to {followers:,} followers", f"{star:.1f} ms against {ordinary:.1f}"
    yield Figure(f"{what}: time to post", star / ordinary, "x ordinary", at_most=1.5, detail=detail)
    yield Figure(f"{what}: not seen at once", missed, f"of {len(readers)} reads", at_most=0)
