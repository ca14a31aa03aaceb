"""Imposing and lifting sanctions, and updating the columns by which reads enforce them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Final

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.accounts.viewers import Viewer
from apps.comments.services import remove_comment, restore_comment, set_locked_by_moderator
from apps.core import formats
from apps.core.errors import Conflict, Invalid, NotFound
from apps.moderation import notices, permissions
from apps.moderation.log_details import coded
from apps.moderation.models import (
    GRAVEST_FIRST,
    IN_FORCE,
    Appeal,
    Case,
    Kind,
    LogAction,
    Measure,
    Sanction,
    SweptPost,
    Verdict,
)
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.services.cases import close_cases, reopen_after_clean_up
from apps.moderation.targets import Target
from apps.outbox import services as outbox
from apps.tweets.services import remove_tweet, restore_tweet

FOREVER: Final = datetime(9000, 1, 1, tzinfo=UTC)
LONGEST_TERM: Final = timedelta(days=3650)
# Two timed sanctions that end this close together are for the same time.
SAME_END: Final = timedelta(hours=1)

# The measures that can be timed, and the member's column that reads compare with the clock.
RESTRICTIONS: Final[dict[str, str]] = {
    Measure.READ_ONLY: "read_only_until",
    Measure.SUSPENSION: "suspended_until",
}


@transaction.atomic
def sanction(
    *,
    actor: Viewer,
    target: Target,
    measure: str,
    reason: str,
    term: timedelta | None = None,
    blameless: bool = False,
) -> Sanction:
    """Impose a sanction without a report. Removing a post also closes the open reports on it.

    `blameless` is for a lock that is needed because of the commenters.
    """
    lock_members_for_moderation(target.member_id)
    imposed = impose(actor, target, measure, reason, term, blameless=blameless)
    if _is_repeat(imposed):
        raise Conflict(_("That is already in force, for the same reason and time."))
    announce(imposed)
    if measure == Measure.REMOVAL:
        close_cases(Case.objects.filter(**target._asdict()), actor.id)
    return imposed


@transaction.atomic
def lift(*, actor: Viewer, sanction_id: int, reason: str = "", whole: bool = False) -> None:
    """Undo a sanction, or with `whole` all that its decision imposed. Other decisions stand."""
    found = Sanction.objects.filter(id=sanction_id).first()
    if found is None:
        raise NotFound
    lock_members_for_moderation(*members_affected(found))
    permissions.require(actor.id, over=found.member_id)
    if not any(whole or part == found for part in unlifted(found)):
        raise Conflict(_("This sanction has already been lifted."))
    (reverse if whole else withdraw)(found, actor.id, clean_reason(reason, required=False))


@transaction.atomic
def undo(*, actor: Viewer, target: Target, measure: str, reason: str = "") -> None:
    """Restore a post (REMOVAL) or unlock a thread (LOCK)."""
    lock_members_for_moderation(target.member_id)
    permissions.require(actor.id, over=target.member_id)
    reason = clean_reason(reason, required=False)
    _check_applicable(target, measure)
    if imposed := _unlifted_on(target, measure).first():
        withdraw(imposed, actor.id, reason)
    elif _apply_to_post(target, measure, False):
        log(actor.id, _undo_action(measure), target, reason=reason)
    else:
        raise Conflict(_("There is nothing to undo."))


def impose(
    actor: Viewer, target: Target, measure: str, reason: str, term: timedelta | None, **links: Any
) -> Sanction:
    """Check and record a sanction. The caller holds the member's lock, and calls `announce`."""
    permissions.require(actor.id, over=target.member_id)
    reason = clean_reason(reason)
    _check_applicable(target, measure)
    until = None
    if measure in RESTRICTIONS:
        permissions.refuse_lockout(actor.id, target.member_id)
        if term is not None and not timedelta(0) < term <= LONGEST_TERM:
            message = ngettext(
                "A timed sanction lasts %(days)d day at most.",
                "A timed sanction lasts %(days)d days at most.",
                LONGEST_TERM.days,
            )
            raise Invalid("term", formats.fill(message, days=LONGEST_TERM.days))
        until = timezone.now() + term if term else None
    elif measure != Measure.WARNING:
        if _unlifted_on(target, measure).exists():
            raise Conflict(_("That has already been done."))
        if target.post().deleted_at:
            raise Conflict(_("It has been deleted."))
        _apply_to_post(target, measure, True)
    return record(actor.id, target, measure, reason, until=until, **links)


def record(
    moderator_id: int | None, target: Target, measure: str, reason: str, **more: Any
) -> Sanction:
    imposed = Sanction.objects.create(
        moderator_id=moderator_id, measure=measure, reason=reason, **target._asdict(), **more
    )
    _apply_to_member(imposed)
    detail = coded("until", time=imposed.until.isoformat()) if imposed.until else ""
    log(moderator_id, measure, target, reason=reason, detail=detail)
    return imposed


def announce(*parts: Sanction) -> Sanction:
    """Group these new sanctions as one decision, and tell the member. Returns the main one."""
    main, *others = sorted(parts, key=lambda part: GRAVEST_FIRST.index(part.measure))
    Sanction.objects.filter(id__in=[part.id for part in others]).update(main=main)
    notices.tell_of_decision(parts)
    return main


def withdraw(imposed: Sanction, moderator_id: int | None, reason: str) -> None:
    """Lift one sanction. The caller holds the member's lock, and has checked permissions."""
    _lift(imposed, moderator_id, reason)
    _announce_lifting([imposed], moderator_id, reason)


def reverse(imposed: Sanction, moderator_id: int | None, reason: str) -> None:
    """Lift all that is left of its decision. The caller has locked `members_affected`."""
    parts, locks = unlifted(imposed), list(imposed.blameless_locks().filter(lifted_at=None))
    # They were imposed in the order that row locks must be taken in.
    for each in sorted(parts + locks, key=lambda each: each.id):
        _lift(each, moderator_id, reason)
    _announce_lifting(parts, moderator_id, reason)
    for lock in locks:
        _announce_lifting([lock], moderator_id, "")  # The reason was written for the commenter.


def members_affected(imposed: Sanction) -> list[int]:
    return [imposed.member_id, *imposed.blameless_locks().values_list("member_id", flat=True)]


def unlifted(sanction: Sanction) -> list[Sanction]:
    """What is left of the decision that `sanction` belongs to."""
    return list(sanction.whole_decision().filter(lifted_at=None))


def close_appeal(appeal: Appeal, moderator_id: int | None, verdict: Verdict, answer: str) -> None:
    appeal.verdict, appeal.answer = verdict, answer
    appeal.moderator_id, appeal.decided_at = moderator_id, timezone.now()
    appeal.save()
    action = LogAction.GRANT if verdict == Verdict.GRANTED else LogAction.REFUSE
    log(moderator_id, action, Target.of(appeal.sanction), reason=answer)
    notices.tell_of_verdict(appeal)


def set_removed(kind: str, post_id: int, removed: bool) -> bool:
    if kind == Kind.TWEET:
        return (remove_tweet if removed else restore_tweet)(tweet_id=post_id)
    return (remove_comment if removed else restore_comment)(comment_id=post_id)


def _lift(imposed: Sanction, moderator_id: int | None, reason: str) -> None:
    imposed.lifted_at = timezone.now()
    imposed.save(update_fields=["lifted_at"])
    target = Target.of(imposed)
    if imposed.measure in (Measure.REMOVAL, Measure.LOCK):
        with suppress(NotFound):  # Its author has deleted it since.
            _apply_to_post(target, imposed.measure, False)
    _apply_to_member(imposed)
    if imposed.wave_id:
        reopen_after_clean_up(imposed)
    action = _undo_action(imposed.measure)
    detail = coded("measure", measure=imposed.measure) if action == LogAction.LIFT else ""
    log(moderator_id, action, target, reason=reason, detail=detail)


def _announce_lifting(lifted: Sequence[Sanction], moderator_id: int | None, reason: str) -> None:
    """Tell the member, once. Lifting the last of a decision grants its open appeal."""
    left = unlifted(lifted[0])
    appeal = Appeal.objects.filter(sanction_id=lifted[0].decision_id, verdict=Verdict.OPEN).first()
    if appeal and not left:
        close_appeal(appeal, moderator_id, Verdict.GRANTED, reason)
    else:
        notices.tell_of_lifting(lifted, left, reason)


def _apply_to_post(target: Target, measure: str, on: bool) -> bool:
    post = target.post()
    if measure == Measure.LOCK:
        return set_locked_by_moderator(tweet_id=post.id, locked=on)
    # A moderator has now judged this post itself, so undoing a clean-up must leave it be.
    SweptPost.objects.filter(post_id=post.id).delete()
    return set_removed(target.kind, post.id, on)


def _apply_to_member(changed: Sanction) -> None:
    """Of overlapping restrictions, the one that ends last counts."""
    if column := RESTRICTIONS.get(changed.measure):
        alike = Sanction.objects.filter(member_id=changed.member_id, measure=changed.measure)
        ends = [end or FOREVER for end in alike.filter(IN_FORCE).values_list("until", flat=True)]
        User.objects.filter(id=changed.member_id).update(**{column: max(ends, default=None)})
    if changed.wave_id:
        outbox.enqueue("moderation.sweep", member_id=changed.member_id)


def _unlifted_on(target: Target, measure: str) -> QuerySet[Sanction]:
    return Sanction.objects.filter(lifted_at=None, measure=measure, **target._asdict())


def _is_repeat(new: Sanction) -> bool:
    """Whether a restriction comes from a form that was filled in anew, as in a second tab."""
    if new.measure not in RESTRICTIONS:
        return False
    same_end = Q(until__range=(new.until - SAME_END, new.until)) if new.until else Q(until=None)
    others = _unlifted_on(Target.of(new), new.measure).exclude(id=new.id)
    return others.filter(IN_FORCE, same_end, reason=new.reason, wave=None).exists()


def _check_applicable(target: Target, measure: str) -> None:
    kinds: dict[str, list[str]] = {
        Measure.REMOVAL: [Kind.TWEET, Kind.COMMENT],
        Measure.LOCK: [Kind.TWEET],
    }
    if measure not in Measure.values or target.kind not in kinds.get(measure, Kind.values):
        raise Invalid("measure", _("That cannot be done to this."))


def _undo_action(measure: str) -> LogAction:
    actions: dict[str, LogAction] = {
        Measure.REMOVAL: LogAction.RESTORE,
        Measure.LOCK: LogAction.UNLOCK,
    }
    return actions.get(measure, LogAction.LIFT)
