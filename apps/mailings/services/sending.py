"""Finding the mail that is due, and sending it in short turns on the slow queue."""

import logging
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Final

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone, translation

from apps.accounts.viewers import Viewer, viewer_for_user
from apps.core.ids import first_id_at, time_of
from apps.mailings import letters, queries, selectors
from apps.mailings.messages import build_message
from apps.mailings.models import Mailing, Topic
from apps.mailings.schedule import UNREAD_FOR, next_digest
from apps.notifications.preferences.cards import PreferencesCard
from apps.notifications.preferences.selectors import preferences_by_member, preferences_of
from apps.outbox import services as outbox
from apps.outbox.mail import MailServer, ServerUnavailable, is_mail_waiting
from apps.outbox.models import Job

logger = logging.getLogger(__name__)

SEND_DUE: Final = "mailings.send_due"
SEND_ALONE: Final = "mailings.send_alone"

# A turn uses one connection, and then lets the queue's other jobs go first.
TURN_SECONDS: Final = 2
MOST_IN_A_TURN: Final = 200
# A turn looks this often for a mail that somebody is waiting for, and then ends early.
LOOK_EVERY_SECONDS: Final = 0.2
# So many refusals, and no message taken, mean that the fault is not with those messages.
MOST_REFUSALS: Final = 5

# A worker remembers how far it has scanned notifications, and after a restart goes back a day.
# Keeping that in Redis would take one more connection than Heroku's smallest plan has to spare.
memory: Final = LocMemCache("mailings", {})
SCANNED_KEY: Final = "mailings:scanned"
LONGEST_SCAN: Final = timedelta(days=1)


def find_due() -> None:
    """Look for what has stayed unread long enough, and start sending if anything is due."""
    now = timezone.now()
    after = memory.get(SCANNED_KEY) or first_id_at(now - LONGEST_SCAN)
    up_to = first_id_at(now - UNREAD_FOR)
    queries.MARK_DUE.run(after=after, up_to=up_to)
    queries.MARK_MESSAGES_DUE.run(after=after, up_to=up_to)
    memory.set(SCANNED_KEY, up_to, LONGEST_SCAN.total_seconds())
    jobs = Job.objects.filter(queue=outbox.SLOW.name, parked_at=None, task=SEND_DUE)
    if _due(1) and not jobs.exists():
        outbox.enqueue(SEND_DUE)


def send_due() -> None:
    """Take one turn, and leave a job for the next. An outage makes this job wait, and no mail."""
    if not (due := _due(MOST_IN_A_TURN)):
        return
    preferences = preferences_by_member({mailing.user_id for mailing in due})
    sent = refused = 0
    with MailServer() as server:
        server.connect()
        for mailing in _for_one_turn(due):
            try:
                sent += _send(mailing, preferences[mailing.user_id], server)
            except ServerUnavailable:
                # It goes last, in case it is this message that makes the server hang up.
                _unchanged(mailing).update(due_at=Now())
                if sent:
                    break  # Some servers take only so many messages on one connection.
                raise
            except Exception as error:
                _set_aside(mailing, error)
                refused += 1
                if refused == MOST_REFUSALS and not sent:
                    raise outbox.RetryLater(str(error)) from error
            if refused == MOST_REFUSALS:
                break
    outbox.enqueue(SEND_DUE)


def send_alone(*, mailing_id: int, up_to_id: int) -> None:
    """Send a mail that was set aside, unless a later one has taken its place."""
    if mailing := Mailing.objects.filter(id=mailing_id, up_to_id=up_to_id).first():
        with MailServer() as server:
            server.connect()
            _send(mailing, preferences_of(mailing.user_id), server)


def _due(most: int) -> list[Mailing]:
    """Digests go last, since they can wait."""
    due = Mailing.objects.filter(due_at__lte=Now()).order_by("due_at")
    found = list(due.filter(topic__in=[Topic.NOTIFICATIONS, Topic.MESSAGES])[:most])
    return found + list(due.filter(topic=Topic.DIGEST)[: most - len(found)])


def _for_one_turn(due: list[Mailing]) -> Iterator[Mailing]:
    look_at = time.monotonic()
    deadline = look_at + TURN_SECONDS
    for mailing in due:
        yield mailing
        if (now := time.monotonic()) >= look_at:
            if now > deadline or is_mail_waiting():
                return
            look_at = now + LOOK_EVERY_SECONDS


def _send(mailing: Mailing, preferences: PreferencesCard, server: MailServer) -> bool:
    """Compose a mail and hand it over, if there is anything to say and it may be said now."""
    user_id, now = mailing.user_id, timezone.now()
    if quiet_until := preferences.quiet_until(now):
        _unchanged(mailing).update(due_at=quiet_until, is_held=True)
        return False
    # Those who cannot be mailed move on too, or their return would bring a backlog.
    letter = message = None
    up_to_id, due_at = first_id_at(now), _next_due(mailing, preferences, now)
    if address := selectors.address_to_mail(user_id):
        viewer = viewer_for_user(user_id, origin=settings.ROOST_LINK_URL)
        with translation.override(viewer.language):
            if mailing.topic == Topic.DIGEST:
                tweets = selectors.missed_tweets(
                    viewer=viewer, mailing=mailing, preferences=preferences, now=now
                )
                if tweets:
                    letter = letters.digest_letter(viewer, tweets, preferences.digest)
            elif unread := _unread(viewer, mailing, now):
                letter, ids = unread
                if (ripe_at := time_of(min(ids)) + UNREAD_FOR) > now:
                    _unchanged(mailing).update(due_at=ripe_at, is_held=False)
                    return False
                up_to_id = max(ids)
            message = letter and build_message(letter, viewer, mailing, address)

    # This claim commits before the message leaves. So neither a second worker nor a job that was
    # killed sends it again, and a kill in the moment between the two loses this one message.
    up_to_id = max(up_to_id, mailing.up_to_id + 1)
    claimed = _unchanged(mailing).update(up_to_id=up_to_id, due_at=due_at, is_held=False)
    if not (claimed and message):
        return False
    try:
        server.send(message)
    except Exception:
        claim = Mailing.objects.filter(id=mailing.id, up_to_id=up_to_id)
        claim.update(up_to_id=mailing.up_to_id, due_at=mailing.due_at)
        raise
    return True


def _unread(
    viewer: Viewer, mailing: Mailing, now: datetime
) -> tuple[letters.Letter, list[int]] | None:
    """The letter, and the ids of the notifications or messages that it stands for."""
    if mailing.topic == Topic.MESSAGES:
        if alerts := selectors.unread_conversations(viewer=viewer, mailing=mailing, now=now):
            ids = [id_ for alert in alerts for id_ in alert.message_ids]
            return letters.messages_letter(viewer, alerts), ids
    elif cards := selectors.unread_notifications(viewer=viewer, mailing=mailing, now=now):
        return letters.notifications_letter(viewer, cards), [card.id for card in cards]
    return None


@transaction.atomic
def _set_aside(mailing: Mailing, error: Exception) -> None:
    """A mail that fails holds up no other. Its own job retries or parks it, as for any mail."""
    logger.warning("Mailing %s gets a job of its own: %s", mailing.id, error)
    due_at = _next_due(mailing, preferences_of(mailing.user_id), timezone.now())
    _unchanged(mailing).update(due_at=due_at, is_held=False)
    key = f"{SEND_ALONE}:{mailing.id}:{mailing.up_to_id}"
    outbox.enqueue(SEND_ALONE, key=key, mailing_id=mailing.id, up_to_id=mailing.up_to_id)


def _next_due(mailing: Mailing, preferences: PreferencesCard, now: datetime) -> datetime | None:
    return next_digest(mailing.user_id, preferences, now) if mailing.topic == Topic.DIGEST else None


def _unchanged(mailing: Mailing) -> QuerySet[Mailing]:
    """Its row, unless another worker has sent it or the member has chosen otherwise since."""
    return Mailing.objects.filter(
        id=mailing.id, up_to_id=mailing.up_to_id, kinds_since=mailing.kinds_since
    )
