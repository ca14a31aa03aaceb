"""A large site of the release is stopped, and started again with today's code."""

import time
from collections.abc import Iterator, Mapping

import psycopg
from psycopg.rows import TupleRow

from benchmarks.client import HOME, full_page
from benchmarks.report import Figure
from benchmarks.stacks import READERS, Bench
from config.paths import BASE_DIR
from tests.servers.site import ROOST
from tests.upgrade.changes import CHANGED_COLUMNS, MOVED_COLUMNS

Database = psycopg.Connection[TupleRow]
# A running site changes these by itself, or an upgrade adds to them.
BOOKKEEPING = {"core_job", "django_migrations", "django_content_type", "auth_permission"}
UNCOMPARED = (
    CHANGED_COLUMNS,
    MOVED_COLUMNS,
    {"core_site": {"epoch", "redis_replication_id"}},  # A Redis that has restarted moves them.
    {"comments_comment": {"hidden_at"}},  # The upgrade hides comments across a block.
)
# The search index is derived, and is rebuilt in the background.
DERIVED = "search_"


def upgrade(bench: Bench) -> Iterator[Figure]:
    stack = bench.as_released(bench.users, bench.release_code)
    site, home = stack.site, stack.get(HOME, READERS[0])
    ids = [tweet["id"] for tweet in full_page(stack.client().send(home).body)]
    tweets, columns = stack.count("tweets_tweet"), _kept_columns(stack.database)
    before = _digests(stack.database, columns)

    stopped = time.perf_counter()
    site.stop()
    site.program, site.env["PYTHONPATH"] = ROOST, str(BASE_DIR)
    site.start()
    shown = [tweet["id"] for tweet in full_page(stack.client().send(home).body)]
    seconds = time.perf_counter() - stopped
    yield Figure("down for the upgrade", seconds, "s", detail=f"{tweets:,} tweets, with the backup")

    with psycopg.connect(site.database_url) as database:
        after = _digests(database, columns)
    site.stop()  # Its reindexing would slow the rows that follow.
    changed = [table for table in columns if before[table] != after[table]]
    changed += ["Home"] * (shown != ids)
    rows = sum(count for count, _ in before.values())
    detail = " ".join(changed) or f"{rows:,} rows in {len(columns)} tables"
    yield Figure("tables that the upgrade changed", len(changed), "", at_most=0, detail=detail)


def _kept_columns(database: Database) -> dict[str, list[str]]:
    found = database.execute("""
        SELECT table_name, array_agg(column_name::text) FROM information_schema.columns
        WHERE table_schema = 'public' GROUP BY 1
    """)
    return {
        table: sorted(set(columns).difference(*(each.get(table, ()) for each in UNCOMPARED)))
        for table, columns in found
        if table not in BOOKKEEPING and not table.startswith(DERIVED)
    }


def _digests(database: Database, columns: Mapping[str, list[str]]) -> dict[str, TupleRow]:
    """Each table's number of rows, and a sum of their hashes, which needs no order."""
    query = """SELECT count(*), sum(hashtextextended(ROW("{}")::text, 0)) FROM {}"""
    return {
        table: database.execute(query.format('", "'.join(names), table)).fetchall()[0]
        for table, names in columns.items()
    }
