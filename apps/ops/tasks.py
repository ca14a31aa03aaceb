"""Clean-up for the growing tables whose own apps have none."""

import logging
from datetime import timedelta
from typing import Final

from django.db.models import Window
from django.db.models.functions import Now, RowNumber
from oauth2_provider.models import AccessToken

from apps.core import outbox
from apps.core.models import Job
from apps.follows.models import Mute

logger = logging.getLogger(__name__)

# Time for an administrator to mend the cause and retry.
PARKED_JOB_LIFETIME: Final = timedelta(days=30)
# An app can ask for tokens of its own without end, and no member is there to revoke them.
TOKENS_KEPT_FOR_AN_APP: Final = 1000


@outbox.periodic("ops.forget_parked_jobs", seconds=3600, queue=outbox.SLOW)
def forget_parked_jobs() -> None:
    count, _ = Job.objects.filter(parked_at__lt=Now() - PARKED_JOB_LIFETIME).delete()
    if count:
        logger.warning("Gave up on %s jobs that nobody retried", count)


@outbox.periodic("ops.forget_ended_mutes", seconds=3600, queue=outbox.SLOW)
def forget_ended_mutes() -> None:
    Mute.objects.filter(until__lt=Now()).delete()


@outbox.periodic("ops.forget_old_tokens", seconds=3600, queue=outbox.SLOW)
def forget_old_tokens() -> None:
    AccessToken.objects.filter(expires__lt=Now()).delete()
    place = Window(RowNumber(), partition_by="application_id", order_by="-id")
    own = AccessToken.objects.filter(user=None).annotate(place=place)
    surplus = own.filter(place__gt=TOKENS_KEPT_FOR_AN_APP).values("id")
    AccessToken.objects.filter(id__in=surplus).delete()
