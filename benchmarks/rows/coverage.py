"""The check that the rows leave no page or endpoint out."""

import re
from collections.abc import Iterator
from typing import Final

from benchmarks.client import expect
from benchmarks.report import Figure
from benchmarks.rows.paths import TABLE
from benchmarks.stacks import Bench

NEEDED: Final = ("lists", "reads", "admin", "writes")


def routes(bench: Bench) -> Iterator[Figure]:
    expect(all(map(bench.timed.get, NEEDED)), f"it takes the rows {', '.join(NEEDED)} too")
    found = bench.large.probe("untimed", timed=sorted(set().union(*bench.timed.values())))
    left = found["routes"]
    for pattern, reason in TABLE["untimed"].items():
        excused = [route for route in left if re.search(pattern, route)]
        left = [route for route in left if route not in excused]
        yield Figure(f"not timed: {reason}", len(excused), "routes", detail="  ".join(excused))
    what = f"not timed for no reason, of {found['of']}"
    yield Figure(what, len(left), "routes", at_most=0, detail="  ".join(left))
