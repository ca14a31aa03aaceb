"""Rates beside the release's, which has no front of its own. Both take turns on the same data."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.client import HOME, expect
from benchmarks.load import Load, rates
from benchmarks.report import RATE, Figure
from benchmarks.rows.clients import reads_beside_stalled
from benchmarks.rows.mastodon import mastodon_home_load
from benchmarks.rows.reading import home_load
from benchmarks.stacks import Bench, Stack
from tests.cluster.nginx import Nginx


def rates_against_release(bench: Bench) -> Iterator[Figure]:
    for what, load, target in (
        ("home timeline, API", home_load, 1.0),
        ("home timeline, Mastodon's API", mastodon_home_load, 1.0),
        ("an empty DRF view", _floor, 0.9),
    ):
        rate, old = rates([load(bench.plain), load(bench.release)], bench.seconds)
        yield against_release(what, rate, old, target)


def behind_nginx(bench: Bench) -> Iterator[Figure]:
    """The other way to buffer: deploy/nginx.conf, without TLS, before the release's server."""
    release = bench.release
    with (
        TemporaryDirectory(prefix="roost-nginx-") as folder,
        Nginx(Path(folder), has_tls=False).serving(release.port, release.port) as nginx,
    ):
        for what, load in (("home timeline, API", home_load), ("an empty DRF view", _floor)):
            direct = load(release)
            loads = [load(bench.plain), replace(direct, port=nginx.port), direct]
            front, proxied, old = rates(loads, bench.seconds)
            yield against_release(f"{what}, through the front", front, old, None)
            yield against_release(f"{what}, through nginx", proxied, old, None)
        for name, stack, port in (
            ("the front", bench.plain, bench.plain.port),
            ("nginx", release, nginx.port),
        ):
            reads = reads_beside_stalled(stack, port, bench.seconds)
            expect(not reads.errors, f"through {name}, {HOME} gave {reads.errors[:1]}")
            yield reads.p99(f"beside stalled clients, through {name}", None)


def _floor(stack: Stack) -> Load:
    return stack.floor


def against_release(what: str, rate: float, old: float, target: float | None) -> Figure:
    detail = f"{rate:,.0f} {RATE}; the release, {old:,.0f}"
    return Figure(what, rate / old, "x release", at_least=target, detail=detail)
