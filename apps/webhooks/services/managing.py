"""What an owner does to their webhooks, and an administrator to the site's."""

from collections.abc import Collection
from typing import Final

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.inputs import one_of
from apps.core.limits import Limit
from apps.core.outgoing.errors import Refused
from apps.core.outgoing.policy import may_try
from apps.core.outgoing.urls import Url
from apps.moderation import permissions
from apps.moderation.log_details import coded
from apps.moderation.models import LogAction
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target
from apps.webhooks import selectors
from apps.webhooks.models import POST_TOPICS, TEST, Delivery, Source, Topic, Webhook
from apps.webhooks.protocol import new_secret

# Each can take a request for every post on the site.
MAX_WEBHOOKS: Final = 5
MAX_SITE_WEBHOOKS: Final = 20
WEBHOOK_CHANGES: Final = Limit("webhook", 200, seconds=3600)
TESTS: Final = Limit("webhook-test", 60, seconds=3600)


@transaction.atomic
def create_webhook(
    *,
    actor: Viewer,
    url: str,
    topics: Collection[str],
    origin: str,
    source: str | None = None,
    for_site: bool = False,
) -> int:
    allow_write(actor, WEBHOOK_CHANGES, reaches_others=False)
    lock_members(actor.id)
    if for_site:
        permissions.require_administrator(actor)
    _require_allowed(actor)
    row = Webhook(owner_id=None if for_site else actor.id, origin=origin, secret=new_secret())
    most = MAX_SITE_WEBHOOKS if for_site else MAX_WEBHOOKS
    if Webhook.objects.filter(owner_id=row.owner_id).count() >= most:
        message = ngettext(
            "One owner can have %(count)d webhook at most. Delete one first.",
            "One owner can have %(count)d webhooks at most. Delete one first.",
            most,
        )
        raise Invalid("url", message % {"count": most})
    row.url, row.topics = _clean_url(url), _clean_topics(row, topics)
    row.source = _clean_source(row, source or (Source.EVERYONE if for_site else Source.OWN))
    row.save()
    _log_if_the_sites(actor, row, "webhook_made")
    return row.id


@transaction.atomic
def update_webhook(
    *,
    actor: Viewer,
    webhook_id: int,
    url: str | None = None,
    topics: Collection[str] | None = None,
    source: str | None = None,
    enabled: bool | None = None,
) -> None:
    row = _lock(actor, webhook_id)
    if enabled:
        _require_allowed(actor)
    if url is not None or enabled:
        row.failures, row.failing_since, row.paused_until = 0, None, timezone.now()
    row.url = row.url if url is None else _clean_url(url)
    row.topics = row.topics if topics is None else _clean_topics(row, topics)
    row.source = row.source if source is None else _clean_source(row, source)
    row.enabled = row.enabled if enabled is None else enabled
    row.save()
    if not row.enabled:
        turn_off(Webhook.objects.filter(id=row.id))
    _log_if_the_sites(actor, row, "webhook_changed")


@transaction.atomic
def replace_secret(*, actor: Viewer, webhook_id: int) -> None:
    row = _lock(actor, webhook_id)
    row.former_secret, row.secret, row.secret_replaced_at = row.secret, new_secret(), timezone.now()
    row.save()


@transaction.atomic
def delete_webhook(*, actor: Viewer, webhook_id: int) -> None:
    row = _lock(actor, webhook_id)
    _log_if_the_sites(actor, row, "webhook_deleted")
    row.delete()


@transaction.atomic
def send_test(*, actor: Viewer, webhook_id: int) -> None:
    """It goes ahead of whatever waits, is tried once, and shows in the log."""
    row = _lock(actor, webhook_id, TESTS)
    _require_allowed(actor)
    if not row.enabled:
        raise Conflict(_("This webhook is turned off. Turn it on first."))
    if not row.deliveries.filter(type=TEST, due_at__isnull=False).exists():
        row.deliveries.create(type=TEST)


@transaction.atomic
def stop_webhook(*, actor: Viewer, webhook_id: int, reason: str) -> None:
    """An administrator deletes anybody's."""
    permissions.require(actor.id, permissions.Rank.ADMINISTRATOR)
    row = Webhook.objects.select_for_update().filter(id=webhook_id).first()
    if row is None:
        raise Conflict(_("That has already been done."))
    target = Target.account(row.owner_id) if row.owner_id else None
    reason = clean_reason(reason, required=False)
    log(
        actor.id,
        LogAction.CHANGE_SITE,
        target,
        reason=reason,
        detail=coded("members_webhook_deleted"),
    )
    row.delete()


def turn_off(rows: QuerySet[Webhook]) -> None:
    """Nothing is kept for a webhook while it is off."""
    rows.update(enabled=False, paused_until=Now())
    waiting = Delivery.objects.filter(webhook__in=rows, due_at__isnull=False)
    waiting.filter(attempts=0).delete()
    waiting.update(due_at=None)


def _lock(actor: Viewer, webhook_id: int, limit: Limit = WEBHOOK_CHANGES) -> Webhook:
    allow_write(actor, limit, reaches_others=False)
    for row in selectors.managed_by(actor).filter(id=webhook_id).select_for_update():
        return row
    raise NotFound


def _require_allowed(actor: Viewer) -> None:
    if not selectors.may_have_webhooks(actor):
        raise Forbidden(_("On this site, only an administrator can have webhooks."))


def _clean_url(raw: str) -> str:
    try:
        url = Url.parse(raw)._replace(fragment="")
    except Refused as error:
        raise Invalid("url", str(error)) from None
    if not may_try(url.host):
        message = _("This site may not send to %(host)s. The person who runs it can allow that.")
        raise Invalid("url", message % {"host": url.host})
    return str(url)


def _clean_topics(row: Webhook, topics: Collection[str]) -> list[str]:
    for topic in topics:
        if one_of("topics", topic, Topic.values) not in POST_TOPICS and row.owner_id:
            raise Invalid("topics", _("Only the site’s webhooks hear of members and reports."))
    if not topics:
        raise Invalid("topics", _("Choose at least one."))
    return [topic for topic in Topic.values if topic in topics]


def _clean_source(row: Webhook, source: str) -> str:
    return one_of("source", source, Source.values if row.owner_id else [Source.EVERYONE.value])


def _log_if_the_sites(actor: Viewer, row: Webhook, code: str) -> None:
    if row.owner_id is None:
        log(actor.id, LogAction.CHANGE_SITE, detail=coded(code, host=row.host))
