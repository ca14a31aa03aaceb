"""Writing jobs, and sending again those that no worker has finished."""

import logging
from datetime import timedelta
from typing import Any, Final

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from apps.core.redis import breaker, client
from apps.outbox import queries
from apps.outbox.models import Job
from apps.outbox.services.messages import announce_job, join_burst
from apps.outbox.services.queues import QUEUE_OF_TASK, QUEUES, Queue

logger = logging.getLogger(__name__)

# A job that no worker has started after this long is sent again.
RESEND_SECONDS: Final = 10
MAX_RESENT_AT_ONCE: Final = 1000
# With this many messages waiting, overdue jobs are most likely among them.
BACKED_UP: Final = 100
# Time for an administrator to mend the cause and retry.
PARKED_JOB_LIFETIME: Final = timedelta(days=30)


def enqueue(
    task: str, /, *, key: str | None = None, delivers: int | None = None, **arguments: Any
) -> None:
    """Have `task` run with `arguments` if, and only if, the current transaction commits.

    `delivers` is for a `delivery_task`: the id of the tweet that the job takes to Redis.
    """
    job = queries.INSERT_JOB.row(
        task=task,
        queue=QUEUE_OF_TASK[task].name,
        arguments=msgspec.json.encode(arguments).decode(),
        key=key,
        delivers=delivers,
        resend_seconds=RESEND_SECONDS,
    )
    if job and job.joins_burst:
        transaction.on_commit(lambda: join_burst(task), robust=True)
    elif job:
        transaction.on_commit(lambda: announce_job(job.id, task), robust=True)


def resend_overdue() -> None:
    url = settings.REDIS_URL
    for queue in QUEUES:
        waiting: Any = breaker(url).call(client(url).llen, settings.REDIS_PREFIX + queue.name)
        if waiting < BACKED_UP:
            for job_id, task in _take_overdue(queue).items():
                if task in QUEUE_OF_TASK:
                    announce_job(job_id, task)
                else:
                    Job.objects.filter(id=job_id).update(parked_at=Now(), error="No such task.")


@transaction.atomic
def _take_overdue(queue: Queue) -> dict[int, str]:
    """The tasks of overdue jobs, by job id. No sweeper takes these jobs again for a while."""
    overdue = Job.objects.filter(queue=queue.name, parked_at=None, resend_at__lte=Now())
    oldest = overdue.select_for_update(skip_locked=True).order_by("resend_at")[:MAX_RESENT_AT_ONCE]
    tasks = dict(oldest.values_list("id", "task"))
    Job.objects.filter(id__in=tasks).update(resend_at=Now() + timedelta(seconds=RESEND_SECONDS))
    return tasks


def retry_parked(jobs: QuerySet[Job]) -> int:
    parked = jobs.exclude(parked_at=None)
    return parked.update(parked_at=None, attempts=0, failures=0, not_before=Now(), resend_at=Now())


def forget_parked() -> None:
    count, _by_model = Job.objects.filter(parked_at__lt=Now() - PARKED_JOB_LIFETIME).delete()
    if count:
        logger.warning("Gave up on %s jobs that nobody retried", count)
