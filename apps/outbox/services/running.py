"""Declaring Celery tasks, and running a job on a worker."""

import logging
import socket
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from errno import EHOSTUNREACH, ENETUNREACH
from functools import partial
from typing import Any, Final, TypeVar

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.db.models.functions import Now

from apps.core.db.postgres import drop_dead_connection
from apps.core.db.sql import int_array
from apps.outbox import queries
from apps.outbox.celery import app
from apps.outbox.models import Job
from apps.outbox.services.messages import announce_burst, burst_name
from apps.outbox.services.queues import FAST, QUEUE_OF_TASK, Queue

logger = logging.getLogger(__name__)

# With the wait doubling each time, a failing job is tried for about a quarter of an hour.
MAX_FAILURES: Final = 9
MAX_WAIT_FOR_CONNECTION_SECONDS: Final = 15
# After `RetryLater` the wait doubles from 10 s to an hour. These attempts then span over four
# days, which is how long RFC 5321 asks a sender of mail to keep trying.
MAX_DEFERRALS: Final = 110
FIRST_DEFERRAL_SECONDS: Final = 10
MAX_DEFERRAL_SECONDS: Final = 3600
# So many of the largest deliveries take about 2 s, well within their lease.
MAX_JOBS_A_BURST: Final = 100

_LOST_CONNECTIONS: Final = (ConnectionError, TimeoutError, socket.gaierror, InterfaceError)
# PostgreSQL's classes for a lost connection, a conflict, a lack of resources and a shutdown.
_TRANSIENT_SQLSTATES: Final = ("08", "40", "53", "57")

Function = TypeVar("Function", bound=Callable[..., None])


class RetryLater(Exception):
    """Raised by a task when somebody else's server cannot take the work now, and may for days."""


class GiveUp(Exception):
    """Raised by a task that no retry can help. Its job is parked at once."""


def task(name: str, *, queue: Queue = FAST) -> Callable[[Function], Function]:
    """Declare what `enqueue(name, ...)` runs. It must be safe to run twice.

    It runs in one transaction with the removal of its job, and so do the jobs that it enqueues.
    """

    def declare(function: Function) -> Function:
        QUEUE_OF_TASK[name] = queue

        @app.task(name=name, shared=False)
        def run(job_id: int) -> None:
            _run_with_live_connection(lambda: _run(job_id, function, queue))

        return function

    return declare


def delivery_task(name: str) -> Callable[[Function], Function]:
    """Declare a `task` for jobs that deliver a tweet, which may come in bursts.

    A burst's jobs are leased together and removed together. They run in no transaction, which would
    hold each one's locks until the last is done. So after a crash a child job may exist twice.
    """

    def declare(function: Function) -> Function:
        @app.task(name=burst_name(name), shared=False)
        def run_burst() -> None:
            _run_with_live_connection(lambda: _run_burst(name, function))

        return task(name)(function)

    return declare


def long_task(name: str, *, queue: Queue) -> Callable[[Function], Function]:
    """Declare a task that takes minutes, and so runs in no transaction but those that it opens.

    It gets the argument `renew_lease`, which it must call well within each `lease_seconds`.
    """

    def declare(function: Function) -> Function:
        QUEUE_OF_TASK[name] = queue

        @app.task(name=name, shared=False)
        def run(job_id: int) -> None:
            _run_with_live_connection(lambda: _run(job_id, function, queue, is_long=True))

        return function

    return declare


def periodic(name: str, *, seconds: float, queue: Queue = FAST) -> Callable[[Function], Function]:
    """Have beat run a task every so often. It needs no job: the next run makes up for a miss."""

    def declare(function: Function) -> Function:
        @app.task(name=name, shared=False)
        def run() -> None:
            _run_with_live_connection(function)

        options = {"queue": queue.name, "expires": max(seconds, 60)}
        app.conf.beat_schedule[name] = {"task": name, "schedule": seconds, "options": options}
        return function

    return declare


def run_next_job(queue: Queue) -> bool:
    """For a worker that takes its jobs from the table, oldest first. False if none is due."""
    drop_dead_connection()
    due = Job.objects.filter(queue=queue.name, parked_at=None, not_before__lte=Now())
    if job := due.filter(task__in=QUEUE_OF_TASK).order_by("id").first():
        app.tasks[job.task](job.id)
    return job is not None


def _run_with_live_connection(work: Callable[[], None]) -> None:
    drop_dead_connection()
    try:
        work()
    except Exception as error:
        if not _is_transient(error):
            raise
        logger.warning("Will try again: %s", error)


def _is_transient(error: Exception) -> bool:
    """Whether a server is at fault and not the job, which such an error therefore never parks."""
    if isinstance(error, OperationalError):
        sqlstate = getattr(error.__cause__, "sqlstate", None)
        return not sqlstate or sqlstate.startswith(_TRANSIENT_SQLSTATES)
    unreachable = isinstance(error, OSError) and error.errno in (EHOSTUNREACH, ENETUNREACH)
    return unreachable or isinstance(error, _LOST_CONNECTIONS)


def _run(
    job_id: int, function: Callable[..., None], queue: Queue, *, is_long: bool = False
) -> None:
    job = queries.LEASE_JOB.row(id=job_id, lease=queue.lease_seconds)
    if job is None:
        return  # The job is done, leased to another worker, or not due yet.
    if job.failures > MAX_FAILURES:
        Job.objects.filter(id=job_id).update(parked_at=Now(), failures=MAX_FAILURES)
        return
    with _retrying(job):
        if is_long:
            renew = partial(_postpone, job_id, queue.lease_seconds, error="")
            function(**job.arguments, renew_lease=renew)
            queries.FINISH_JOB.run(id=job_id)
            return
        with transaction.atomic():
            function(**job.arguments)
            # If the lease ran out and another worker finished first, only its work counts.
            if not queries.FINISH_JOB.values(id=job_id):
                transaction.set_rollback(True)


def _run_burst(name: str, function: Callable[..., None]) -> None:
    jobs = queries.LEASE_BURST.rows(task=name, count=MAX_JOBS_A_BURST, lease=FAST.lease_seconds)
    done_ids = []
    for job in sorted(jobs, key=lambda job: job.id):
        with _retrying(job):
            function(**job.arguments)
            done_ids.append(job.id)
    if done_ids:
        queries.FINISH_BURST.run(ids=int_array(done_ids))
    if len(jobs) == MAX_JOBS_A_BURST:
        announce_burst(name)  # The rest queue up behind other tasks' jobs.


@contextmanager
def _retrying(job: queries.LeasedJob) -> Iterator[None]:
    """If the block raises, postpone the job or park it."""
    try:
        yield
    except (RetryLater, GiveUp) as error:
        if isinstance(error, GiveUp) or job.attempts >= MAX_DEFERRALS:
            logger.error("Job %s is parked: %s", job.id, error)
            Job.objects.filter(id=job.id).update(parked_at=Now(), error=str(error))
        else:
            wait = min(FIRST_DEFERRAL_SECONDS * 2 ** (job.attempts - 1), MAX_DEFERRAL_SECONDS)
            logger.warning("Job %s will be tried again in %s s: %s", job.id, wait, error)
            _postpone(job.id, wait, error=str(error), failures=F("failures") - 1)
    except Exception as error:
        if _is_transient(error):
            logger.warning("Job %s will be tried again: %s", job.id, error)
            wait = min(2 ** min(job.attempts, 10), MAX_WAIT_FOR_CONNECTION_SECONDS)
            _postpone(job.id, wait, error=repr(error), failures=F("failures") - 1)
        else:
            logger.exception("Job %s failed", job.id)
            _postpone(job.id, 2**job.failures, error=traceback.format_exc())


def _postpone(job_id: int, seconds: int, **changes: Any) -> None:
    due = Now() + timedelta(seconds=seconds)
    Job.objects.filter(id=job_id).update(not_before=due, resend_at=due, **changes)
