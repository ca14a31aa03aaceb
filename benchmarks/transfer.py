"""Moving in and out of the large set: importing an archive, exporting an account and erasing it."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, Final
from zipfile import ZipFile

import psutil

from benchmarks.client import HOME, Call, bearer, expect, full_page, wait_for
from benchmarks.report import Figure
from benchmarks.stacks import READERS, Bench, Stack
from tests.servers.site import ROOST, Site
from tests.transfer.archives import archive, many_tweets

SIZES: Final = (10_000, 100_000)
SAMPLE_SECONDS: Final = 0.02

# This member has as many tweets as the large set has accounts, and all of those as followers.
VETERAN: Final = "veteran"
PASSWORD: Final = "correct horse battery"
# One turn is a tweet, followed to the end of its fan-out, and then some reads.
READS_A_TURN: Final = 10
PAUSE_SECONDS: Final = 0.1
CALM_TURNS: Final = 30
LONGEST_ERASURE_SECONDS: Final = 600


def archive_import(bench: Bench) -> Iterator[Figure]:
    """`roost import_archive`, start-up included. It shares the steps with the slow worker."""
    large = bench.large
    for size in SIZES:
        name = f"mover{size}"
        large.site.run("issue_token", "--create", name)
        seconds, megabytes = _import(large.site, name, many_tweets(size))
        theirs = f"WHERE author_id = (SELECT id FROM accounts_user WHERE username = '{name}')"
        posts = large.count(f"tweets_tweet {theirs}") + large.count(f"comments_comment {theirs}")
        expect(posts == size, f"{posts:,} of {size:,} posts came in")
        yield Figure(f"importing {size:,} tweets", seconds, "s", at_most=60)
        detail = "peak RSS of the command and the slow worker together"
        yield Figure(
            f"importing {size:,} tweets, memory", megabytes, "MB", at_most=500, detail=detail
        )
    large.drain()


def export(bench: Bench) -> Iterator[Figure]:
    """From the request to the end of the download."""
    large, size = bench.large, bench.users
    _id, headers = _veteran(large, size)
    client, start = large.client(), time.perf_counter()
    client.send(Call("/api/export/", headers, "POST"))
    wait_for(lambda: client.send(Call("/api/export/", headers)).json["state"] == "ready", every=0.1)
    content = client.send(Call("/api/export/download/", headers, "POST")).body
    seconds, zip_ = time.perf_counter() - start, ZipFile(BytesIO(content))
    tweets = len(json.loads(zip_.read("tweets.json")))
    followers = len(zip_.read("followers.csv").splitlines()) - 1
    expect(tweets == followers == size, f"it holds {tweets:,} tweets and {followers:,} followers")
    what = f"exporting {size:,} tweets and followers"
    yield Figure(what, seconds, "s", detail=f"a zip of {len(content) / 1e6:.1f} MB")


def erasure(bench: Bench) -> Iterator[Figure]:
    """While it runs, the usual targets hold for everybody else."""
    large, size = bench.large, bench.users
    member_id, headers = _veteran(large, size)
    # This gives the herald's followers lists to deliver to.
    large.probe("reach_followers", port=large.port, token=large.tokens["herald"], times=1)
    turns = iter(range(CALM_TURNS, -1, -1))
    calm = _use_the_site(large, lambda: next(turns))

    farewell = json.dumps({"password": PASSWORD}).encode()
    headers |= {"Content-Type": "application/json"}
    large.client().send(Call("/api/me/delete/", headers, "POST", farewell))
    large.database.execute("UPDATE transfer_departure SET erase_at = now()")
    _shell(large.site, "import apps.transfer.services as s; s.start_due_erasures()")
    busy = _use_the_site(large, lambda: large.count("transfer_departure"))
    [(taken,)] = large.database.execute(
        "SELECT now() - erased_at FROM accounts_user WHERE id = %s", [member_id]
    )
    left = large.count(f"tweets_tweet WHERE author_id = {member_id}")
    left += large.count(f"follows_follow WHERE target_id = {member_id}")
    expect(not left, f"{left:,} tweets and follows are left")

    yield Figure(f"erasing {size:,} tweets and followers", taken.total_seconds(), "s")
    for name, target in (("home timeline", 20), ("a tweet's fan-out", 50)):
        p99 = quantiles(busy[name], n=100, method="inclusive")[-1]
        detail = (
            f"median of {len(busy[name]):,}; p99 {p99:.0f}, "
            f"slowest {max(busy[name]):.0f}; before it, {median(calm[name]):.1f}"
        )
        what = f"{name} during that erasure"
        yield Figure(what, median(busy[name]), "ms", at_most=target, detail=detail)
    large.drain()


def _veteran(large: Stack, size: int) -> tuple[int, dict[str, str]]:
    """Their id and their token. The first row that needs the account makes it."""
    token = large.site.run("issue_token", "--create", VETERAN).stdout.split()[1]
    me = large.client().send(Call("/api/me/", bearer(token))).json
    if not me["tweet_count"]:
        # One a minute until now, so that they lie at the top of every home timeline.
        start = datetime.now(UTC) - timedelta(minutes=size + 1)
        _import(large.site, VETERAN, many_tweets(size, threads=False, start=start))
        large.database.execute(f"""
            INSERT INTO follows_follow (source_id, target_id)
            SELECT id, {me["id"]} FROM accounts_user WHERE id <= {size};
            UPDATE accounts_user SET following_count = following_count + 1 WHERE id <= {size};
            UPDATE accounts_user SET follower_count = {size}, is_celebrity = true
            WHERE id = {me["id"]}
        """)
        large.database.execute("VACUUM ANALYZE accounts_user")
        _shell(
            large.site,
            f"u = User.objects.get(id={me['id']}); u.set_password({PASSWORD!r}); u.save()",
        )
        large.drain()
    return me["id"], bearer(token)


def _use_the_site(large: Stack, goes_on: Callable[[], object]) -> dict[str, list[float]]:
    """Milliseconds for each read, and from sending each tweet to the end of its fan-out."""
    client, readers = large.client(), cycle(READERS[::5])
    reads, deliveries = [], []
    deadline = time.monotonic() + LONGEST_ERASURE_SECONDS
    while goes_on():
        expect(time.monotonic() < deadline, f"still erasing after {LONGEST_ERASURE_SECONDS} s")
        start = time.perf_counter()
        client.send(Call.tweet(large.tokens["herald"], "Still here"))
        wait_for(lambda: not large.count("core_job WHERE delivers IS NOT NULL"), every=0.002)
        deliveries.append((time.perf_counter() - start) * 1000)
        for _ in range(READS_A_TURN):
            answer = client.send(large.get(HOME, next(readers)))
            full_page(answer.body)
            reads.append(answer.seconds * 1000)
        time.sleep(PAUSE_SECONDS)
    return {"home timeline": reads, "a tweet's fan-out": deliveries}


def _shell(site: Site, code: str) -> None:
    site.run("shell", "--command", code)


def _import(site: Site, name: str, tweets: list[Any]) -> tuple[float, float]:
    """Seconds, and the peak of memory in megabytes."""
    worker = psutil.Process(site.pids["slow"])
    with TemporaryDirectory(prefix="roost-archive-") as folder:
        path = Path(folder, "archive.zip")
        path.write_bytes(archive(tweets).read())
        start, peak = time.perf_counter(), 0
        command = [*ROOST, "import_archive", name, str(path)]
        with psutil.Popen(command, env=site.env, stdout=subprocess.DEVNULL) as process:
            watched = [process, worker, *worker.children(recursive=True)]
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(each.memory_info().rss for each in watched))
                time.sleep(SAMPLE_SECONDS)
        seconds = time.perf_counter() - start
    expect(process.returncode == 0, "roost import_archive failed")
    return seconds, peak / 1e6
