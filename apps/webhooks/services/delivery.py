"""Deciding what a webhook is sent next, and recording what came of it."""

import logging
import random
from datetime import timedelta
from http import HTTPStatus
from typing import Final, NamedTuple

from django.db import Error, transaction
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.languages import in_language_of
from apps.accounts.mail import mail_member, site_link
from apps.accounts.selectors import active_administrators
from apps.webhooks import payloads, selectors
from apps.webhooks.models import TEST, Delivery, Webhook
from apps.webhooks.protocol import TIMEOUT_SECONDS, Answer
from apps.webhooks.services.managing import turn_off

logger = logging.getLogger(__name__)

# If its worker dies, the request is sent again after this long.
LEASE: Final = timedelta(seconds=2 * TIMEOUT_SECONDS)
# The waits between attempts that the specification suggests: ten attempts over three days.
RETRY_SECONDS: Final = (5, 300, 1800, *(3600 * hours for hours in (2, 5, 10, 14, 20, 24)))
# Each failure in a row doubles the pause before the webhook's next request, up to this.
LONGEST_PAUSE_SECONDS: Final = 300
# A webhook is turned off when it has failed both for so long and so often.
GIVE_UP_AFTER: Final = timedelta(days=5)
GIVE_UP_FAILURES: Final = 20


class Attempt(NamedTuple):
    webhook: Webhook
    delivery: Delivery
    body: bytes


@transaction.atomic
def next_attempt(webhook_id: int) -> Attempt | None:
    """The webhook is leased until `record` is called. With None, it may still have more to send."""
    free = selectors.due().filter(id=webhook_id).select_for_update(skip_locked=True, no_key=True)
    if (webhook := free.first()) is None:
        return None
    waiting = webhook.deliveries.filter(due_at__lte=Now()).order_by("due_at", "id")
    if (delivery := waiting.filter(type=TEST).first() or waiting.first()) is None:
        return None
    try:
        body = payloads.body_of(webhook, delivery)
    except Error:
        raise
    except Exception:  # It would fail again, and stand in the way of all that follow.
        logger.exception("Delivery %s is dropped", delivery.id)
        body = None
    if body is None:
        delivery.delete()
        return None
    Webhook.objects.filter(id=webhook_id).update(leased_until=Now() + LEASE)
    return Attempt(webhook, delivery, body)


@transaction.atomic
def record(attempt: Attempt, answer: Answer) -> None:
    stored = Webhook.objects.filter(id=attempt.webhook.id)
    webhook, now = stored.select_for_update(no_key=True).first(), timezone.now()
    if webhook is None:
        return
    delivery, due_at = attempt.delivery, None
    may_retry = webhook.enabled and delivery.type != TEST and delivery.attempts < len(RETRY_SECONDS)
    if may_retry and not answer.is_success:
        due_at = now + timedelta(seconds=RETRY_SECONDS[delivery.attempts] * random.uniform(1, 1.1))
    Delivery.objects.filter(id=delivery.id).update(
        due_at=due_at,
        attempts=delivery.attempts + 1,
        attempted_at=now,
        status=answer.status,
        error=answer.error,
    )
    # What an address answered says nothing of the one that has replaced it.
    if answer.is_success or webhook.url != attempt.webhook.url:
        stored.update(leased_until=Now(), paused_until=Now(), failures=0, failing_since=None)
        return
    pause = max(min(2**webhook.failures, LONGEST_PAUSE_SECONDS), answer.retry_after)
    since = webhook.failing_since or now
    stored.update(
        leased_until=Now(),
        paused_until=now + timedelta(seconds=pause),
        failures=webhook.failures + 1,
        failing_since=since,
    )
    is_hopeless = webhook.failures >= GIVE_UP_FAILURES and since < now - GIVE_UP_AFTER
    if webhook.enabled and (is_hopeless or answer.status == HTTPStatus.GONE):
        turn_off(stored)
        _tell_owner(webhook)


def _tell_owner(webhook: Webhook) -> None:
    administrators = active_administrators()
    ids = [webhook.owner_id] if webhook.owner_id else administrators.values_list("id", flat=True)
    for user_id in ids:
        with in_language_of(user_id):
            mail_member(
                user_id,
                _("A webhook was turned off"),
                _("%(host)s no longer takes its deliveries.") % {"host": webhook.host},
                site_link(reverse("settings_webhook", args=[webhook.id])),
            )
