from apps.outbox.services.queues import FAST, QUEUES, SLOW, VIDEO
from apps.outbox.services.running import (
    GiveUp,
    RetryLater,
    delivery_task,
    long_task,
    periodic,
    run_next_job,
    task,
)
from apps.outbox.services.sending import enqueue, forget_parked, resend_overdue, retry_parked

__all__ = [
    "FAST",
    "QUEUES",
    "SLOW",
    "VIDEO",
    "GiveUp",
    "RetryLater",
    "delivery_task",
    "enqueue",
    "forget_parked",
    "long_task",
    "periodic",
    "resend_overdue",
    "retry_parked",
    "run_next_job",
    "task",
]
