"""Roost through a real PgBouncer in transaction mode."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import DataError, OperationalError, connection, transaction

from apps.accounts.models import User
from apps.core.db import locks
from apps.core.db.sql import Statement
from apps.core.models import Site
from apps.follows.services import follow
from apps.ops import schema
from apps.ops.backup.relay import one_session
from apps.ops.host.programs import find_postgres
from apps.streams.services import latest_position
from apps.timelines.selectors import home_timeline
from tests.factories import TweetFactory, fresh
from tests.helpers import all_ids, at_once, run_jobs
from tests.hosting.helpers import connected_to
from tests.servers.pgbouncer import each_session, pgbouncer
from tests.streams.clients import Poller

pytestmark = pytest.mark.slow

PLANNER = Statement("SELECT ARRAY[current_setting('jit'), current_setting('plan_cache_mode')]")
RENAME = Statement("UPDATE core_site SET name = $name WHERE 6 / $divisor::int > 0")
LOCKS_HELD = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'"
LEFT_ON_SESSION = """
    SELECT ARRAY(SELECT name FROM pg_settings WHERE source = 'session' AND name <> ALL (ARRAY[
        'client_encoding', 'TimeZone', 'DateStyle', 'application_name' -- PgBouncer tracks these.
    ]) UNION ALL SELECT name FROM pg_prepared_statements)
"""


@pytest.fixture
def pooled(direct_url):
    with pgbouncer(direct_url) as url:
        assert len(set(each_session(url, "SELECT pg_backend_pid()"))) == 3
        with connected_to(url):
            yield url


def test_a_direct_connection_has_the_settings_and_keeps_its_plans(db):
    assert PLANNER.value() == ["off", "force_generic_plan"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        assert (PLANNER.text,) in cursor.fetchall()


def test_the_operators_own_planner_settings_win(direct_url, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "options", "-c jit=on")
    with connected_to(direct_url):
        assert PLANNER.value() == ["on", "force_generic_plan"]


def test_statements_have_their_settings_and_leave_nothing_on_a_session(pooled):
    for _ in range(4):
        assert PLANNER.value() == ["off", "force_generic_plan"]
        with transaction.atomic():
            assert PLANNER.value() == ["off", "force_generic_plan"]
    assert each_session(pooled, LEFT_ON_SESSION) == [[], [], []]


def test_a_statement_commits_fails_and_rolls_back_as_it_does_directly(pooled, direct_url):
    with pytest.raises(DataError):
        RENAME.run(name="Failed", divisor=0)
    RENAME.run(name="Kept", divisor=1)
    with transaction.atomic():
        RENAME.run(name="Undone", divisor=1)
        assert Site.objects.get().name == "Undone"
        transaction.set_rollback(True)
    with psycopg.connect(direct_url) as other:
        assert other.execute("SELECT name FROM core_site").fetchone() == ("Kept",)


def test_more_threads_than_server_connections_post_and_read(pooled, ana, ben):
    follow(actor=ana, user_id=ben.id)
    tweet_ids = at_once(*[lambda: TweetFactory(actor=ben)] * 8)
    run_jobs()
    homes = at_once(*[lambda: all_ids(home_timeline, viewer=fresh(ana))] * 8)
    assert homes == [sorted(tweet_ids, reverse=True)] * 8


def test_events_are_numbered_once_and_reach_a_stream(pooled, ana, ben):
    follow(actor=ana, user_id=ben.id)
    stream = Poller(ana)
    posted = at_once(*[lambda: (TweetFactory(actor=ben), latest_position())[0]] * 8)
    assert sorted(stream.ids()) == [("tweet", id_) for id_ in sorted(posted)]


def test_rows_can_be_iterated_in_and_out_of_a_transaction(pooled, ana, ben, cai):
    names = User.objects.order_by("id").values_list("username", flat=True)
    assert list(names.iterator(chunk_size=1)) == ["ana", "ben", "cai"]
    with transaction.atomic():
        assert list(names.iterator(chunk_size=1)) == ["ana", "ben", "cai"]


def test_a_lock_keeps_others_out_nests_and_is_given_back(pooled):
    def can_share(key):
        return at_once(*[lambda: locks.share_for_transaction(key)] * 3)

    with locks.holding(1):
        with locks.holding(1, shared=True), locks.holding(2):
            assert can_share(2) == [False] * 3
        assert (can_share(1), can_share(2)) == ([False] * 3, [True] * 3)
    assert each_session(pooled, LOCKS_HELD) == [0, 0, 0]


def test_those_who_wait_for_a_lock_leave_its_holder_a_connection(pooled):
    inside = []

    def work():
        with locks.holding(1):
            inside.append(Site.objects.count())
            time.sleep(0.05)
            return inside.pop(), len(inside)

    assert at_once(*[work] * 6) == [(1, 0)] * 6


def test_a_lock_that_was_lost_is_reported(pooled):
    end = "SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'"
    with pytest.raises(OperationalError), locks.holding(1):
        Statement(end).run()


def test_two_processes_migrate_a_new_database_through_a_pool_of_two(limited, new_database):
    """As a user who is no superuser, which is all that a hosted database gives."""
    with pgbouncer(limited(new_database(), 20), size=2) as url, connected_to(url):
        at_once(*[schema.migrate_if_new] * 2)
        assert schema.is_current()
        assert Site.objects.count() == 1


def run_tool(program, url, *options, **arguments):
    path = find_postgres(schema.postgres_major(), program=program) / program
    with one_session(url) as address:
        command = [path, "-d", address, *options]
        return subprocess.run(command, capture_output=True, timeout=60, **arguments)


def plain_dump(url):
    lines = run_tool("pg_dump", url, "--data-only", check=True).stdout.splitlines()
    return [line for line in lines if not line.startswith(b"\\")]  # Each has a random key.


def test_a_dump_and_a_restore_are_whole_and_disturb_no_other_client(
    pooled, direct_url, new_database, ana
):
    TweetFactory(actor=ana, text="Tabs\tand \\. and ünïcödé")
    with ThreadPoolExecutor() as pool:
        dumping = pool.submit(run_tool, "pg_dump", pooled, "--format=custom", check=True)
        while not dumping.done():
            assert User.objects.count() == 1
            time.sleep(0.01)
    assert each_session(pooled, LEFT_ON_SESSION) == [[], [], []]

    dump, copy = dumping.result().stdout, new_database()
    with pgbouncer(copy) as url:
        each_session(url, "SELECT 1")
        assert run_tool("pg_restore", url, "-1", input=dump[:-2000]).returncode
        assert run_tool("pg_restore", url, "-1", input=b"no dump").returncode
        assert run_tool("pg_restore", url, "-1", input=dump).stderr == b""
        assert b"already exists" in run_tool("pg_restore", url, "-1", input=dump).stderr
        assert each_session(url, LEFT_ON_SESSION) == [[], [], []]
    assert plain_dump(copy) == plain_dump(direct_url)
