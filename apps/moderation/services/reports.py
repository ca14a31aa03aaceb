"""Taking reports, from members and from the filter."""

from contextlib import suppress
from typing import Final

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now

from apps.accounts.viewers import Viewer, allow_write
from apps.core.errors import NotFound
from apps.core.inputs import one_of
from apps.core.limits import Limit
from apps.core.text import clean_prose
from apps.moderation import snapshots
from apps.moderation.models import MAX_REASON_LENGTH, Case, Category, Kind, Outcome, Report
from apps.moderation.reportable import reportable
from apps.moderation.services.steps import take_turn
from apps.moderation.targets import Target

REPORTS: Final = Limit("report", 60, seconds=3600)
MAX_REPORT_NOTE_LENGTH: Final = MAX_REASON_LENGTH


@transaction.atomic
def report(
    *,
    actor: Viewer,
    tweet_id: int | None = None,
    comment_id: int | None = None,
    user_id: int | None = None,
    category: str,
    note: str = "",
) -> int:
    """Report one of the three, and return the report's id: for a repeat, that of the first."""
    # A read-only member can still be harassed.
    allow_write(actor, REPORTS, reaches_others=False)
    one_of("category", category, Category.values)
    note = clean_prose(note, limit=MAX_REPORT_NOTE_LENGTH, field="note", allow_empty=True)
    target = reportable(viewer=actor, tweet_id=tweet_id, comment_id=comment_id, user_id=user_id)
    return _file(target, actor.id, category, note)


@transaction.atomic
def flag(*, target: Target, pattern: str) -> None:
    """Put a post or an account in the queue because the filter matched it."""
    with suppress(NotFound):  # An import left the post out, or it has been erased since.
        if target.kind == Kind.ACCOUNT or target.post().is_live:
            _file(target, None, Category.OTHER, pattern)


def _file(target: Target, reporter_id: int | None, category: str, note: str) -> int:
    take_turn(target.member_id)
    cases = Case.objects.filter(**target._asdict())
    current = cases.filter(Q(outcome=Outcome.OPEN) | Q(quiet_until__gt=Now()))
    # A post never changes, but an account may give new cause after a decision.
    covered = current if target.kind == Kind.ACCOUNT else cases
    if earlier := Report.objects.filter(case__in=covered, reporter=reporter_id).first():
        return earlier.id
    case = current.first() or Case.objects.create(**target._asdict())
    filed = Report.objects.create(case=case, reporter_id=reporter_id, category=category, note=note)
    if case.outcome == Outcome.OPEN:
        snapshots.take(case)
    return filed.id
