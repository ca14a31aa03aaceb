"""Small things that tests of several apps need."""

import atexit
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Barrier

import psycopg
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from apps.core import cache as cache_backend
from apps.core import redis
from apps.core.db.counters import ALL_COUNTERS
from apps.core.db.sql import Statement
from apps.core.models import Site
from apps.core.paging import PageRequest
from apps.link_cards.scheduling import THREAD_NAME
from apps.ops.queries.id_clock import adjustable_id_clock
from apps.outbox.celery import app
from apps.outbox.models import Job
from apps.outbox.services.messages import burst_ends

# What migrations fill, and tests leave as they found it.
KEPT_TABLES = {"django_content_type", "auth_permission", "auth_group", "auth_group_permissions"}


@cache
def tables_to_empty():
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return sorted(tables.intersection(connection.introspection.table_names()) - KEPT_TABLES)


@cache
def without_triggers():
    """A connection that fires no trigger and checks no foreign key.

    Giving that role to the tests' own connection would make it plan all its statements again.
    """
    options = "-c session_replication_role=replica -c lock_timeout=60s"
    own = psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, options=options)
    atexit.register(own.close)
    return own


def delete_all_rows():
    """Deleting from small tables is many times quicker than truncating them."""
    deletes = ", ".join(f"{table} AS (DELETE FROM public.{table})" for table in tables_to_empty())
    try:
        without_triggers().execute(f"WITH {deletes} SELECT", prepare=True)
    except psycopg.errors.AdminShutdown:  # The test has ended every connection.
        without_triggers.cache_clear()
        delete_all_rows()


def empty_the_site():
    delete_all_rows()
    Site.objects.create()
    forget_redis_failures()
    burst_ends.clear()
    redis.client(settings.REDIS_URL).flushdb()


def forget_redis_failures():
    redis.breaker.cache_clear()
    cache_backend._memory.clear()
    cache_backend._memory.used_until = 0


def run_job(job, *, may_fail=False):
    """Run the job's Celery task here, as a worker would on getting its message.

    The outbox keeps an error on the job's row instead of raising it, so the row is checked.
    """
    app.tasks[job.task](job.id)
    failed = Job.objects.filter(id=job.id).exclude(error="").first()
    assert may_fail or not failed, f"The job {failed} raised:\n{failed.error}"


def run_jobs(*, may_fail=False):
    """Run every job that is due, and those that they add."""
    while jobs := list(Job.objects.filter(parked_at=None, not_before__lte=Now()).order_by("id")):
        for job in jobs:
            run_job(job, may_fail=may_fail)


def fetch_cards():
    """Run the jobs, and wait for the fetches that they start."""
    while True:
        run_jobs()
        threads = [each for each in threading.enumerate() if each.name == THREAD_NAME]
        if not threads and not Job.objects.filter(parked_at=None, not_before__lte=Now()):
            return
        for thread in threads:
            thread.join()


def pages(selector, *, limit=20, since_id=0, **arguments):
    """Each page of a list, from the first to the last."""
    cursor = None
    while True:
        page = selector(page=PageRequest(cursor, limit, since_id), **arguments)
        yield page.results
        if (cursor := page.cursor) is None:
            return


def all_ids(selector, **arguments):
    return [card.id for page in pages(selector, **arguments) for card in page]


def at_once(*calls):
    """Run the calls at the same moment, each on a connection of its own; raise what any raised."""
    start = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def plan_of(statement):
    """The plan that this connection has kept for a `Statement` which it has run."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT name FROM pg_prepared_statements WHERE statement = %s", [statement.text]
        )
        arguments = ", ".join(["NULL"] * len(statement.names))
        explain = f"EXPLAIN EXECUTE {cursor.fetchone()[0]} ({arguments})"
        return "\n".join(Statement(explain).values())


def wrong_counts():
    return {str(counter): ids for counter in ALL_COUNTERS if (ids := counter.wrong_ids())}


@contextmanager
def days_ago(days):
    """What is posted in this block is so old. It is one transaction."""
    with adjustable_id_clock() as set_back:
        set_back(days * 24 * 60)
        yield
