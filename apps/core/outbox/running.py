"""Declaring Celery tasks, and running a job on a worker."""

import logging
import socket
import traceback
from collections.abc import Callable
from datetime import timedelta
from smtplib import SMTPConnectError, SMTPServerDisconnected
from typing import Any, Final, TypeVar

from django.db import InterfaceError, OperationalError, close_old_connections, transaction
from django.db.models import F
from django.db.models.functions import Now

from apps.core.celery import app
from apps.core.models import Job
from apps.core.outbox.queues import FAST, QUEUE_OF_TASK, Queue
from apps.core.sql import Statement, drop_dead_connection

logger = logging.getLogger(__name__)

# With the wait doubling each time, a failing job is tried for about a quarter of an hour.
MAX_FAILURES: Final = 9
MAX_WAIT_FOR_CONNECTION_SECONDS: Final = 15

# These say nothing about the job, so they never park it.
CONNECTION_ERRORS: Final = (
    ConnectionError,
    TimeoutError,
    socket.gaierror,
    InterfaceError,
    OperationalError,
    SMTPConnectError,
    SMTPServerDisconnected,
)

Function = TypeVar("Function", bound=Callable[..., None])

# Neither statement waits for the disk: if a crash undoes one, the job merely runs again.
_UNHURRIED = "set_config('synchronous_commit', 'off', true)"

# The attempt counts as a failure from the start, as a job that kills its worker cannot say so.
_LEASE = Statement(f"""
    UPDATE core_job
    SET not_before = now() + $lease * interval '1 s', resend_at = now() + $lease * interval '1 s',
        attempts = attempts + 1, failures = failures + 1
    WHERE id = $id AND parked_at IS NULL AND not_before <= clock_timestamp()
    RETURNING arguments, attempts, failures, {_UNHURRIED}
""")
_FINISH = Statement(f"DELETE FROM core_job WHERE id = $id RETURNING {_UNHURRIED}")


def task(name: str, *, queue: Queue = FAST) -> Callable[[Function], Function]:
    """Declare what `enqueue(name, ...)` runs. It must be safe to run twice.

    It runs in one transaction with the removal of its job, and so do the jobs that it enqueues.
    """

    def declare(function: Function) -> Function:
        QUEUE_OF_TASK[name] = queue

        @app.task(name=name, shared=False)
        def run(job_id: int) -> None:
            _on_a_sound_connection(lambda: _run(job_id, function, queue))

        return function

    return declare


def periodic(name: str, *, seconds: float, queue: Queue = FAST) -> Callable[[Function], Function]:
    """Have beat run a task every so often. It needs no job: the next run makes up for a miss."""

    def declare(function: Function) -> Function:
        @app.task(name=name, shared=False)
        def run() -> None:
            _on_a_sound_connection(function)

        options = {"queue": queue.name, "expires": max(seconds, 60)}
        app.conf.beat_schedule[name] = {"task": name, "schedule": seconds, "options": options}
        return function

    return declare


def _on_a_sound_connection(work: Callable[[], None]) -> None:
    drop_dead_connection()
    try:
        work()
    except CONNECTION_ERRORS as error:
        logger.warning("Will try again: %s", error)
        close_old_connections()


def _run(job_id: int, function: Callable[..., None], queue: Queue) -> None:
    leased = _LEASE.row(id=job_id, lease=queue.lease_seconds)
    if leased is None:
        return  # Done, in another worker's hands, or not due yet.
    arguments, attempts, failures, _ = leased
    if failures > MAX_FAILURES:
        Job.objects.filter(id=job_id).update(parked_at=Now(), failures=MAX_FAILURES)
        return
    try:
        with transaction.atomic():
            function(**arguments)
            _FINISH.rows(id=job_id)
    except CONNECTION_ERRORS as error:
        wait = min(2 ** min(attempts, 10), MAX_WAIT_FOR_CONNECTION_SECONDS)
        _postpone(job_id, wait, error=repr(error), failures=F("failures") - 1)
    except Exception:
        logger.exception("Job %s failed", job_id)
        _postpone(job_id, 2**failures, error=traceback.format_exc())


def _postpone(job_id: int, seconds: int, **changes: Any) -> None:
    due = Now() + timedelta(seconds=seconds)
    Job.objects.filter(id=job_id).update(not_before=due, resend_at=due, **changes)
