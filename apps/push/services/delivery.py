"""Deciding what a device is sent next, and recording what came of it.

A subscription follows its member's notifications and messages with cursors, one push at a time.
Nothing is queued for it, so each push is decided by what Postgres holds at the moment of sending.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple, TypeVar

from cryptography.fernet import InvalidToken
from django.db import transaction
from django.db.models import Q, Window
from django.db.models.functions import Now, RowNumber
from django.utils import timezone, translation

from apps.accounts.cards import Author
from apps.accounts.viewers import Viewer
from apps.core.ids import first_id_at, time_of
from apps.follows.selectors import relationships
from apps.messaging.alerts import Alert, alerts
from apps.notifications.cards import NotificationCard
from apps.notifications.models import MESSAGE, Notification, of_kinds
from apps.notifications.preferences.selectors import preferences_of
from apps.notifications.selectors import notifications_by_id
from apps.push import payloads, selectors, throttle
from apps.push.keys import server_key
from apps.push.models import Policy, ServerKey, Subscription
from apps.push.protocol import TIME_TO_LIVE, Answer, Outcome
from apps.push.services.subscriptions import end_subscriptions, lapse

logger = logging.getLogger(__name__)

T = TypeVar("T")

# Well above the longest request. If its worker dies, the push is sent again after this long.
LEASE: Final = timedelta(seconds=30)
# The wait after a failure is as long as the failures have lasted, so it doubles, within these.
SHORTEST_WAIT: Final = timedelta(seconds=10)
LONGEST_WAIT: Final = timedelta(minutes=15)
# Of each kind. More than are sent, since some may turn out to be hidden.
MAX_EXAMINED: Final = 3 * throttle.MAX_BACKLOG


class Push(NamedTuple):
    subscription: Subscription
    card: NotificationCard | Alert
    payload: bytes
    key: ServerKey


class _Ended(Exception):
    pass


def next_push(subscription_id: int, user_id: int) -> Push | None:
    """The subscription is leased until `record` is called with the push."""
    try:
        return _lease_next(subscription_id, user_id)
    except (_Ended, InvalidToken):
        # In a transaction of its own, since the member's row is locked before the subscription's.
        end_subscriptions(user_id, Q(id=subscription_id))
        return None


def record(push: Push, answer: Answer) -> None:
    row, now = push.subscription, timezone.now()
    if answer.outcome == Outcome.GONE:
        lapse(row)
        return
    stored = Subscription.objects.filter(id=row.id)
    failing_since = None if answer.outcome == Outcome.ACCEPTED else row.failing_since or now
    if failing_since and not row.failing_since:
        logger.warning("%s did not take a push. %s", row.service, answer.reason)
    if failing_since and answer.outcome == Outcome.TRY_LATER:
        asked = timedelta(seconds=answer.retry_after)
        wait = max(min(now - failing_since, LONGEST_WAIT), SHORTEST_WAIT, asked)
        stored.update(not_before=Now() + wait, failing_since=failing_since)
        return
    stored.update(not_before=Now(), failing_since=failing_since, **_after(push, now))


def _after(push: Push, now: datetime) -> dict[str, Any]:
    """The fields to set once a push is dealt with."""
    row, card = push.subscription, push.card
    if isinstance(card, Alert):
        pushed = {str(card.newest.conversation_id): card.newest.id}
        return {"pushed_messages": row.pushed_messages | pushed}
    return {
        "sent_up_to": card.id,
        "recent_topics": [*row.recent_topics, throttle.topic(card)],
        "window_start": row.window_start if row.recent_topics else now,
    }


@transaction.atomic
def _lease_next(subscription_id: int, user_id: int) -> Push | None:
    stored, now = Subscription.objects.filter(id=subscription_id), timezone.now()
    row = selectors.due([user_id]).filter(id=subscription_id).select_for_update().first()
    if row is None:
        return None
    if (viewer := selectors.recipient(row)) is None:
        raise _Ended
    preferences = preferences_of(user_id)
    if quiet_until := preferences.quiet_until(now):
        stored.update(held_until=quiet_until)
        return None
    if row.window_start < now - throttle.WINDOW:
        row.recent_topics = []
    # Read first: a notification that commits during what follows must stay ahead of the cursor.
    newest = next(iter(selectors.newest_notification(user_id)), row.sent_up_to)
    with translation.override(viewer.language):
        if card := next(_to_send(row, viewer, preferences.push, now), None):
            stored.update(not_before=Now() + LEASE, held_until=Now())
            return Push(row, card, payloads.payload(row, card, viewer), server_key())
    stored.update(sent_up_to=max(newest, row.sent_up_to), **_pass_over_messages(row, now))
    return None


def _to_send(
    row: Subscription, viewer: Viewer, kinds: list[str], now: datetime
) -> Iterator[NotificationCard | Alert]:
    if row.alerts is not None:
        kinds = [kind for kind in kinds if payloads.mastodon_type(kind) in row.alerts]
    yield from (alert for alert in _alerts(row, viewer, kinds, now) if _is_ripe(alert, row, now))
    pending = _pending(row, viewer, kinds, now)
    yield from (card for card in pending if throttle.allows(card, row.recent_topics))


def _pending(
    row: Subscription, viewer: Viewer, kinds: list[str], now: datetime
) -> list[NotificationCard]:
    """What the member may see, has not read and wants on this device, oldest first."""
    after = max(row.sent_up_to, first_id_at(now - TIME_TO_LIVE))
    new = Notification.objects.filter(of_kinds(*kinds), recipient_id=viewer.id, id__gt=after)
    place = Window(RowNumber(), partition_by="kind", order_by="-id")
    ids = new.annotate(place=place).filter(place__lte=MAX_EXAMINED).values_list("id", flat=True)
    cards = [card for card in notifications_by_id(viewer=viewer, ids=ids) if card.unread]
    pending, count = [], Counter[str]()
    for card in _within_policy(cards, lambda card: card.actors[0], row.policy, viewer):
        count[card.kind] += 1
        if count[card.kind] <= throttle.MAX_BACKLOG:
            pending.append(card)
    return pending[::-1]


def _alerts(row: Subscription, viewer: Viewer, kinds: list[str], now: datetime) -> list[Alert]:
    """Those that the member wants on this device, pushed yet or not, oldest first."""
    if not (viewer.has_conversations and MESSAGE in kinds and selectors.may_read_messages(row)):
        return []
    after = max(row.messages_up_to, first_id_at(now - TIME_TO_LIVE))
    found = alerts(viewer=viewer, after_id=after, limit=throttle.MAX_BACKLOG)
    return _within_policy(found, lambda alert: alert.newest.sender, row.policy, viewer)[::-1]


def _is_ripe(alert: Alert, row: Subscription, now: datetime) -> bool:
    pushed = row.pushed_messages.get(str(alert.newest.conversation_id), 0)
    is_burst = pushed in alert.message_ids and time_of(pushed) > now - throttle.BURST
    return alert.newest.id > pushed and not is_burst


def _pass_over_messages(row: Subscription, now: datetime) -> dict[str, Any]:
    """The fields to set when none is ripe. What a burst holds back stays ahead of the cursor."""
    up_to = max(row.messages_up_to, first_id_at(now - throttle.BURST))
    pushed = {key: id_ for key, id_ in row.pushed_messages.items() if id_ > up_to}
    look_again = time_of(min(pushed.values())) + throttle.BURST if pushed else Now()
    return {"messages_up_to": up_to, "pushed_messages": pushed, "held_until": look_again}


def _within_policy(
    cards: list[T], sender: Callable[[T], Author], policy: str, viewer: Viewer
) -> list[T]:
    if policy == Policy.ALL:
        return cards
    if policy == Policy.NONE:
        return []
    known = relationships(viewer=viewer, ids={sender(card).id for card in cards})
    wanted = {
        each.id
        for each in known
        if (each.following if policy == Policy.FOLLOWED else each.followed_by)
    }
    return [card for card in cards if sender(card).id in wanted]
