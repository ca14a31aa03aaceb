"""`python -m apps.ops.beat` runs Celery's beat.

Sending a task takes only its name. So a short-lived process loads Django to list the periodic
tasks, and this one stays half the size.
"""

import json
import logging
import subprocess
import sys
from datetime import timedelta
from typing import Any

from celery import Celery
from celery.beat import Scheduler

from apps.ops.logs import Formatter


class EagerScheduler(Scheduler):
    """Sends every periodic task at the start, and then at its interval.

    Beat keeps no state. Waiting out an interval first, it would never send an hourly task on a
    site that is restarted more often than that.
    """

    def setup_schedule(self) -> None:
        self.merge_inplace(self.app.conf.beat_schedule)
        entries: Any = self.schedule
        for entry in entries.values():
            entry.last_run_at -= entry.schedule.run_every + timedelta(seconds=1)


def sender(settings: dict[str, Any]) -> Any:
    # Without Celery's fix-up for Django, which would load it.
    app = Celery("roost", fixups=[], set_as_current=False)
    app.conf.update(settings)
    return app


def main() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    logging.basicConfig(handlers=[handler])
    listing = subprocess.run(
        [sys.executable, "-m", "apps.ops.background", "schedule"], stdout=subprocess.PIPE
    )
    if listing.returncode:
        sys.exit(listing.returncode)
    sender(json.loads(listing.stdout)).Beat(scheduler=EagerScheduler, quiet=True).run()


if __name__ == "__main__":
    main()
