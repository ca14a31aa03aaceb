from typing import Final

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from msgspec.structs import asdict

from apps.accounts.viewers import Viewer
from apps.core.errors import NotFound
from apps.core.models import Site
from apps.moderation.permissions import is_administrator, manageable_by
from apps.webhooks import failures
from apps.webhooks.cards import DeliveryCard, WebhookCard, WebhookWithSecret
from apps.webhooks.models import TEST, Delivery, Webhook
from apps.webhooks.protocol import message_id

LOG_LENGTH: Final = 100


def may_have_webhooks(viewer: Viewer) -> bool:
    """Whether the site lets this member have webhooks of their own."""
    return Site.objects.filter(member_webhooks=True).exists() or is_administrator(viewer)


def managed_by(viewer: Viewer) -> QuerySet[Webhook]:
    return Webhook.objects.filter(manageable_by(viewer))


def webhooks(*, viewer: Viewer) -> list[WebhookCard]:
    return [_card(row) for row in managed_by(viewer).order_by("id")]


def get_webhook(*, viewer: Viewer, webhook_id: int) -> WebhookCard:
    return _card(_row(viewer, webhook_id))


def with_secret(*, viewer: Viewer, webhook_id: int) -> WebhookWithSecret:
    row = _row(viewer, webhook_id)
    return WebhookWithSecret(**asdict(_card(row)), secret=row.secret)


def delivery_log(*, viewer: Viewer, webhook_id: int) -> list[DeliveryCard]:
    """What has not been tried is left out: it may be about a post that the owner cannot see."""
    rows = _row(viewer, webhook_id).deliveries.filter(Q(attempts__gt=0) | Q(type=TEST))
    return [_delivery_card(row) for row in rows.order_by("-id")[:LOG_LENGTH]]


def any_enabled() -> bool:
    return Webhook.objects.filter(enabled=True).exists()


def due() -> QuerySet[Webhook]:
    """Those that have something to send now."""
    waiting = Delivery.objects.filter(webhook=OuterRef("pk"), due_at__lte=Now())
    is_ready = Q(Exists(waiting), enabled=True, paused_until__lte=Now())
    return Webhook.objects.filter(
        is_ready | Exists(waiting.filter(type=TEST)), leased_until__lte=Now()
    )


def _row(viewer: Viewer, webhook_id: int) -> Webhook:
    for row in managed_by(viewer).filter(id=webhook_id):
        return row
    raise NotFound


def _card(row: Webhook) -> WebhookCard:
    return WebhookCard(
        id=row.id,
        url=row.url,
        topics=row.topics,
        source=row.source,
        enabled=row.enabled,
        owned_by_site=row.owner_id is None,
        failing_since=row.failing_since,
        created_at=row.created_at,
    )


def _delivery_card(row: Delivery) -> DeliveryCard:
    card = DeliveryCard(
        id=message_id(row),
        type=row.type,
        state="failed",
        occurred_at=row.occurred_at,
        attempts=row.attempts,
        attempted_at=row.attempted_at,
        retry_at=row.due_at if row.attempts else None,
        status=row.status,
        error=failures.explain(row.error),
    )
    if row.due_at:
        card.state = "retrying" if row.attempts else "waiting"
    elif row.status and row.status // 100 == 2:
        card.state = "delivered"
    return card
