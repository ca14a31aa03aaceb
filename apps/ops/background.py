"""`python -m apps.ops.background fast|slow` runs a Celery worker; `schedule` informs beat.

The `celery` command would do the same, but keeps an interactive shell's libraries in memory.
"""

import json
import os
import socket
import sys
from typing import Any, Final

import django

from apps.core.celery import app

# A slow worker takes one job at a time, so that none waits behind a long one while others idle.
PREFETCH: Final = {"fast": 4, "slow": 1}
BEAT_SETTINGS: Final = (
    "beat_schedule",
    "broker_url",
    "broker_transport_options",
    "broker_connection_max_retries",
    "task_default_queue",
    "task_ignore_result",
    "worker_hijack_root_logger",
)


def work(queue: str) -> int:
    # Django's checks would load every view.
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    worker: Any = app.Worker(
        queues=[queue],
        hostname=f"{queue}@{socket.gethostname()}",
        pool_cls="solo",
        concurrency=1,
        prefetch_multiplier=PREFETCH[queue],
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def beat_settings() -> dict[str, Any]:
    return {name: app.conf[name] for name in BEAT_SETTINGS}


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fast" | "slow" as name]:
            sys.exit(work(name))
        case ["schedule"]:
            django.setup()
            print(json.dumps(beat_settings()))
        case _:
            sys.exit("usage: python -m apps.ops.background fast|slow|schedule")
