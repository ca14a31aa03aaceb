"""Deciding the reports on one target."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from typing import Final

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer
from apps.comments.models import Comment
from apps.core.errors import Conflict, Invalid, NotFound
from apps.moderation import notices, permissions
from apps.moderation.log_details import coded
from apps.moderation.models import Case, Kind, LogAction, Measure, Outcome, Sanction
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sanctions
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.services.cases import close_cases, reopen_case
from apps.moderation.targets import Target

# How long a dismissal stops repeat reports of an account. For a post, which cannot change, it
# stops them for ever.
ACCOUNT_QUIET_PERIOD: Final = timedelta(days=30)


@transaction.atomic
def decide(
    *,
    actor: Viewer,
    case_id: int,
    measures: Collection[str],
    reason: str,
    term: timedelta | None = None,
) -> None:
    """Uphold the reports, with all of `measures` or none. Locking a comment locks its thread.

    `reason` is for the reported member alone. If the thread is somebody else's, its author hears
    only that it was locked.
    """
    target = thread = Target.of(_find(case_id))
    if Measure.LOCK in measures and target.is_post and isinstance(post := target.post(), Comment):
        thread = Target.of(post.tweet)
    lock_members_for_moderation(target.member_id, thread.member_id)
    case = _open_case(actor, case_id)
    if not measures:
        raise Invalid("measures", _("Choose what to do, or dismiss the report."))
    parts, locks = [], []
    # `Measure` lists those on posts first, which keeps the lock order: posts before members.
    for measure in sorted(set(measures), key=_position):
        about = thread if measure == Measure.LOCK else target
        with suppress(Conflict):  # Already done, or the post is deleted: the report still holds.
            if about.member_id == target.member_id:
                parts.append(sanctions.impose(actor, about, measure, reason, term, case=case))
            else:
                why = notices.blameless_reason(about.member_id)
                lock = sanctions.impose(actor, about, measure, why, None, case=case, blameless=True)
                locks.append(sanctions.announce(lock).id)
    if parts:
        Sanction.objects.filter(id__in=locks).update(cause=sanctions.announce(*parts))
    close_cases(Case.objects.filter(id=case_id), actor.id)
    log(actor.id, LogAction.UPHOLD, target, reason=clean_reason(reason))


@transaction.atomic
def dismiss(*, actor: Viewer, case_id: int, reason: str = "", stop_repeats: bool = False) -> None:
    lock_members_for_moderation(_find(case_id).member_id)
    case = _open_case(actor, case_id)
    reason = clean_reason(reason, required=False)
    close_cases(Case.objects.filter(id=case_id), actor.id, Outcome.DISMISSED)
    if stop_repeats:
        is_account = case.kind == Kind.ACCOUNT
        case.quiet_until = (
            timezone.now() + ACCOUNT_QUIET_PERIOD if is_account else sanctions.FOREVER
        )
        case.save(update_fields=["quiet_until"])
    detail = coded("repeats_stopped") if stop_repeats else ""
    log(actor.id, LogAction.DISMISS, Target.of(case), reason=reason, detail=detail)


@transaction.atomic
def reopen(*, actor: Viewer, case_id: int, reason: str = "") -> None:
    """Put a decided case back in the queue. Its sanctions stay until they are lifted."""
    case = _find(case_id)
    lock_members_for_moderation(case.member_id)
    permissions.require(actor.id, over=case.member_id)
    if not reopen_case(case):
        raise Conflict(_("A report on this is already in the queue."))
    log(actor.id, LogAction.REOPEN, Target.of(case), reason=clean_reason(reason, required=False))


def _find(case_id: int) -> Case:
    case = Case.objects.filter(id=case_id).first()
    if case is None:
        raise NotFound
    return case


def _open_case(actor: Viewer, case_id: int) -> Case:
    """Call it under the lock, so that the second of two moderators finds it decided."""
    case = _find(case_id)
    permissions.require(actor.id, over=case.member_id)
    if case.outcome != Outcome.OPEN:
        raise Conflict(_("This report has already been decided, so nothing was changed."))
    return case


def _position(measure: str) -> int:
    if measure not in Measure.values:
        raise Invalid("measures", _("That cannot be done to this."))
    return Measure.values.index(measure)
