"""The messages that tell the workers about jobs. Any may be lost, since the sweeper sends it again.

Sending and receiving a message takes longer than delivering most tweets. So a delivery that finds
another still waiting gets no message of its own, and joins a burst: one message for all that wait.
"""

import time
from contextlib import suppress
from typing import Any, Final

from django.conf import settings

from apps.core.redis import ConnectionGuard, RedisUnavailable
from apps.outbox.celery import app
from apps.outbox.services.queues import FAST, QUEUE_OF_TASK, Queue

# Nobody waits for a burst to end: a home timeline also shows the tweets that are on their way.
BURST_SECONDS: Final = 0.1
# The worker starts a burst by its own clock. If that is further ahead than this, it leaves the last
# jobs to the next burst, or to the sweeper.
CLOCK_MARGIN_SECONDS: Final = 0.02

# By task: until when the last message for a burst covers the jobs that this process commits.
burst_ends: Final[dict[str, float]] = {}


def announce_job(job_id: int, task: str) -> None:
    _publish(task, QUEUE_OF_TASK[task], args=(job_id,))


def join_burst(task: str) -> None:
    """Make sure that a burst will start after now. Call it once the job is committed."""
    now = time.monotonic()
    # Threads that race here send a message too many, which does no harm.
    if now >= burst_ends.get(task, now):
        burst_ends[task] = now + BURST_SECONDS
        announce_burst(task, countdown=BURST_SECONDS + CLOCK_MARGIN_SECONDS)


def announce_burst(task: str, *, countdown: float | None = None) -> None:
    _publish(burst_name(task), FAST, countdown=countdown)


def burst_name(task: str) -> str:
    return f"{task}.burst"


class _Publisher:
    """Sends messages with a short timeout, where Celery's own would outlast a request."""

    def __init__(self) -> None:
        self.guard = ConnectionGuard()
        self.producer: Any = None

    def send(self, name: str, queue: Queue, **call: Any) -> None:
        producer, self.producer = self.producer or self._connect(), None
        # A queue in Redis is a list, which needs no declaring.
        options: dict[str, Any] = {"declare": [], "retry": False, "ignore_result": True}
        app.send_task(name, queue=queue.name, producer=producer, **options, **call)
        self.producer = producer  # After an error, the next call connects anew.

    def _connect(self) -> Any:
        options = settings.CELERY_BROKER_TRANSPORT_OPTIONS | {
            "socket_timeout": settings.REDIS_TIMEOUT,
            "socket_connect_timeout": settings.REDIS_TIMEOUT,
            "max_retries": 0,
        }
        connection: Any = app.connection_for_write(transport_options=options)
        # kombu tests a new channel on a second connection, which only a consumer uses again. It has
        # no documented way to close that one, and tests/hosting/test_heroku.py needs it closed.
        connection.default_channel.async_pool.disconnect()
        return app.amqp.Producer(connection, auto_declare=False)


_publisher = _Publisher()


def _publish(name: str, queue: Queue, **call: Any) -> None:
    with suppress(RedisUnavailable):
        _publisher.guard.call(settings.REDIS_URL, _publisher.send, name, queue, **call)
