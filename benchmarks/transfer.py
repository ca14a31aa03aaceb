"""Importing an archive: the time and memory of `roost import_archive`, start-up included."""

import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import psutil

from benchmarks.client import expect
from benchmarks.report import Figure
from benchmarks.stacks import Bench
from tests.servers.site import ROOST, Site
from tests.transfer.archives import archive, many_tweets

SIZES: Final = (10_000, 100_000)
SAMPLE_SECONDS: Final = 0.02


def archive_import(bench: Bench) -> Iterator[Figure]:
    """Into the large set, on a running site: the command and the slow worker share the steps."""
    large = bench.large
    for size in SIZES:
        name = f"mover{size}"
        large.site.run("issue_token", "--create", name)
        with TemporaryDirectory(prefix="roost-archive-") as folder:
            path = Path(folder, "archive.zip")
            with path.open("w+b") as file:
                archive(many_tweets(size), file=file)
            seconds, megabytes = _import(large.site, name, path)
        theirs = f"WHERE author_id = (SELECT id FROM accounts_user WHERE username = '{name}')"
        posts = large.count(f"tweets_tweet {theirs}") + large.count(f"comments_comment {theirs}")
        expect(posts == size, f"{posts:,} of {size:,} posts came in")
        yield Figure(f"importing {size:,} tweets", seconds, "s", at_most=60)
        detail = "peak RSS of the command and the slow worker together"
        yield Figure(
            f"importing {size:,} tweets, memory", megabytes, "MB", at_most=500, detail=detail
        )
    large.drain()


def _import(site: Site, name: str, path: Path) -> tuple[float, float]:
    worker = psutil.Process(site.pids["slow"])
    start, peak = time.perf_counter(), 0
    command = [*ROOST, "import_archive", name, str(path)]
    with psutil.Popen(command, env=site.env, stdout=subprocess.DEVNULL) as process:
        watched = [process, worker, *worker.children(recursive=True)]
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in watched))
            time.sleep(SAMPLE_SECONDS)
    expect(process.returncode == 0, "roost import_archive failed")
    return time.perf_counter() - start, peak / 1e6
