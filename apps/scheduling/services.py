"""Scheduling a post, changing or cancelling it, and sending it out.

Each of them locks the post's row first. Going out is one transaction that posts the thread and
deletes the row, so it happens once, whoever else tries and wherever a worker dies.
"""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Final

from django.db import InterfaceError, OperationalError, transaction
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from apps.accounts.languages import in_language_of
from apps.accounts.models import User
from apps.accounts.selectors import has_left
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write, viewer_for_user
from apps.comments.continuing import NewThread, post_thread
from apps.core.errors import DomainError, Forbidden, Invalid
from apps.core.idempotency import claim_id
from apps.core.limits import Limit
from apps.core.post_languages import UNKNOWN, clean_language
from apps.notifications.services import give_notice
from apps.scheduling import stored
from apps.scheduling.cards import ScheduledCard
from apps.scheduling.models import ScheduledPost
from apps.scheduling.selectors import get_scheduled, not_waiting
from apps.tweets.services.compose import default_language

logger = logging.getLogger(__name__)

# For each member, as on Mastodon.
MAX_SCHEDULED: Final = 300
# Further ahead than this, the year is most likely mistyped.
MAX_YEARS_AHEAD: Final = 5
# A run then leaves the worker to the deliveries that it has caused, and the next one goes on.
SECONDS_A_RUN: Final = 1

CHANGES: Final = Limit("scheduling", 600, seconds=900)


@transaction.atomic
def schedule(
    *, actor: Viewer, thread: NewThread, publish_at: datetime, idempotency_key: str | None = None
) -> int:
    """Return the scheduled post's id. The tweet that it becomes gets one of its own."""
    allow_write(actor, CHANGES)
    request = ("scheduled", publish_at.isoformat(), stored.as_plain(thread))
    scheduled_id, is_new = claim_id(user_id=actor.id, key=idempotency_key, request=request)
    if not is_new:
        return scheduled_id
    _check_time(publish_at)
    thread = _with_language(actor, thread)
    _check_and_reserve(actor, thread)
    lock_members(actor.id)  # Otherwise two at once could each take the last place.
    if ScheduledPost.objects.filter(author_id=actor.id).count() >= MAX_SCHEDULED:
        message = ngettext(
            "You can have %(count)d scheduled post at most.",
            "You can have %(count)d scheduled posts at most.",
            MAX_SCHEDULED,
        )
        raise Invalid("publish_at", message % {"count": MAX_SCHEDULED})
    ScheduledPost.objects.create(
        id=scheduled_id, author_id=actor.id, publish_at=publish_at, content=stored.encode(thread)
    )
    return scheduled_id


@transaction.atomic
def change(
    *,
    actor: Viewer,
    scheduled_id: int,
    publish_at: datetime | None = None,
    edit: Callable[[NewThread], NewThread] = lambda thread: thread,
) -> ScheduledCard:
    """`edit` turns what is stored into what is to be. One that did not go out is tried anew."""
    allow_write(actor, CHANGES)
    post = _lock_own(actor, scheduled_id)
    if publish_at or post.problem:
        post.publish_at = publish_at or post.publish_at
        _check_time(post.publish_at)
    before = _release(post)
    thread = edit(before)
    thread = _with_language(actor, replace(thread, language=thread.language or before.language))
    _check_and_reserve(actor, thread)
    post.content, post.problem = stored.encode(thread), ""
    post.save()
    return get_scheduled(viewer=actor, scheduled_id=scheduled_id)


@transaction.atomic
def cancel(*, actor: Viewer, scheduled_id: int) -> None:
    """Its uploads are free for another post, until they expire."""
    allow_write(actor, CHANGES, reaches_others=False)
    post = _lock_own(actor, scheduled_id)
    _release(post)
    post.delete()


def publish_due() -> None:
    deadline = time.monotonic() + SECONDS_A_RUN
    while _publish_next() and time.monotonic() < deadline:
        pass


@transaction.atomic
def _publish_next() -> bool:
    due = ScheduledPost.objects.filter(problem="", publish_at__lte=Now())
    post = due.order_by("publish_at", "id").select_for_update(skip_locked=True).first()
    if post is None:
        return False
    with in_language_of(post.author_id):
        try:
            _publish(post)
        except DomainError as error:
            post.problem = error.message
        except (OperationalError, InterfaceError):
            raise  # The database is at fault, and the next run tries again.
        except Exception:
            # Left as it is, it would be first again in every run, and hold up everybody else's.
            logger.exception("Scheduled post %s failed", post.id)
            post.problem = _("The fault is the site's, and it has been logged.")
    if post.problem:
        post.save(update_fields=["problem"])
        give_notice(recipient_id=post.author_id, link=reverse("scheduled"))
    else:
        post.delete()
    return True


@transaction.atomic
def _publish(post: ScheduledPost) -> None:
    # A sanction or a request for deletion is then either seen here, or comes after the post.
    lock_members(post.author_id)
    if not User.objects.filter(id=post.author_id, is_active=True).exists():
        raise Forbidden(_("Your account was closed, or waiting to be deleted."))
    if has_left(post.author_id):
        raise Forbidden(_("You were no longer a member."))
    actor = replace(viewer_for_user(post.author_id), is_rate_limited=False)
    post_thread(actor=actor, thread=_release(post))


def _lock_own(actor: Viewer, scheduled_id: int) -> ScheduledPost:
    own = ScheduledPost.objects.filter(id=scheduled_id, author_id=actor.id)
    if post := own.select_for_update().first():
        return post
    raise not_waiting()


def _check_time(publish_at: datetime) -> None:
    now = timezone.now()
    if publish_at <= now:
        raise Invalid("publish_at", _("That time has passed. Choose one in the future."))
    if publish_at > now + timedelta(days=366 * MAX_YEARS_AHEAD):
        message = ngettext(
            "A post can be scheduled %(count)d year ahead at most.",
            "A post can be scheduled %(count)d years ahead at most.",
            MAX_YEARS_AHEAD,
        )
        raise Invalid("publish_at", message % {"count": MAX_YEARS_AHEAD})


def _with_language(actor: Viewer, thread: NewThread) -> NewThread:
    """Settled now, since the author's settings may be others by the time that it goes out."""
    tag = clean_language(thread.language or default_language(actor))
    return replace(thread, language=tag or UNKNOWN)


def _check_and_reserve(actor: Viewer, thread: NewThread) -> None:
    """The check is to post it and roll that back, so it misses no rule that posting has."""
    with transaction.atomic():
        post_thread(actor=actor, thread=thread)
        transaction.set_rollback(True)
    for part, given in stored.all_inputs(thread):
        part.reserve(actor, given)


def _release(post: ScheduledPost) -> NewThread:
    thread = stored.decode(post.content)
    for part, given in stored.all_inputs(thread):
        part.release(given)
    return thread
