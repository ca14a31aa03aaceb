"""What the search index costs: in space, and in time to rebuild it."""

import time
from collections.abc import Iterator

from benchmarks.client import expect
from benchmarks.report import Figure
from benchmarks.stacks import Bench


def index(bench: Bench) -> Iterator[Figure]:
    stack = bench.large_with({})  # A copy of its own, since this empties its index.
    tables = {"tweets": "search_entry", "comments": "search_commententry"}
    counts = [stack.count(table) for table in tables.values()]
    for (what, table), posts in zip(tables.items(), counts, strict=True):
        [(rows, indexes)] = stack.database.execute(
            "SELECT pg_table_size(%(table)s), pg_indexes_size(%(table)s)", {"table": table}
        )
        detail = f"{posts:,} {what}; terms {rows / 1e6:,.0f}, their indexes {indexes / 1e6:,.0f}"
        yield Figure(f"search index of {what}", (rows + indexes) / 1e6, "MB", detail=detail)
    stack.database.execute(f"TRUNCATE {', '.join(tables.values())}")
    start = time.perf_counter()
    stack.site.run("reindex")
    seconds = time.perf_counter() - start
    rebuilt = [stack.count(table) for table in tables.values()]
    expect(all(map(int.__ge__, rebuilt, counts)), f"of {counts} entries, {rebuilt} were rebuilt")
    yield Figure("roost reindex", seconds, "s", detail=f"{sum(rebuilt):,} posts, from nothing")
