"""Telling a member what the moderators decided. The moderator is never named."""

from collections.abc import Sequence
from functools import reduce

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts.languages import in_language_of
from apps.accounts.mail import mail_member, moderators_wrote
from apps.moderation import log_details
from apps.moderation.models import Appeal, Kind, Measure, Report, Sanction, Verdict
from apps.notifications.services import give_notice
from apps.outbox import services as outbox


def decision_path(sanction: Sanction) -> str:
    """A blameless lock is not on the member's record, so its notice leads to its own page."""
    return (
        reverse("appeal", args=[sanction.id])
        if sanction.blameless
        else reverse("settings_standing")
    )


def headline(*sanctions: Sanction) -> str:
    """Such as "Your tweet was removed. Your account was suspended"."""
    # Translators: Joins two sentences that have no full stop of their own.
    both = _("%(first)s. %(second)s")
    sentences = map(_sentence, sanctions)
    return reduce(lambda first, second: both % {"first": first, "second": second}, sentences)


def blameless_reason(member_id: int) -> str:
    with in_language_of(member_id):
        return _("This is because of a comment that somebody else wrote.")


def _term(sanction: Sanction) -> str:
    return log_details.until(sanction.until) if sanction.until else ""


def tell_of_decision(parts: Sequence[Sanction]) -> None:
    with in_language_of(parts[0].member_id):
        first = parts[0]
        why = moderators_wrote(first.reason)
        how = _("If you think this is a mistake, you can sign in and appeal once.")
        reassurance = _("It is not held against you.") if first.blameless else ""
        _tell(first, headline(*parts), why, reassurance, *map(_term, parts), how)


def tell_of_lifting(lifted: Sequence[Sanction], left: Sequence[Sanction], reason: str) -> None:
    """`left` are the decision's other sanctions, which have not been lifted."""
    with in_language_of(lifted[0].member_id):
        if left:
            subject = _("Part of a decision about you was reversed")
            what = _("Reversed: %(lifted)s. Not reversed: %(left)s.")
            what %= {"lifted": headline(*lifted), "left": headline(*left)}
        elif lifted[0].blameless:
            subject, what = _("The moderators’ lock on your tweet’s comments was lifted"), ""
        else:
            subject, what = _("A decision about you was reversed"), _decision_summary(lifted[0])
        _tell(lifted[0], subject, what, moderators_wrote(reason))


def tell_of_verdict(appeal: Appeal) -> None:
    with in_language_of(appeal.sanction.member_id):
        granted = appeal.verdict == Verdict.GRANTED
        subject = _("Your appeal was granted") if granted else _("Your appeal was refused")
        _tell(
            appeal.sanction,
            subject,
            _decision_summary(appeal.sanction),
            moderators_wrote(appeal.answer),
        )


def tell_reporters(*, case_id: int) -> None:
    reports = Report.objects.filter(case_id=case_id).exclude(reporter=None).order_by("reporter_id")
    for reporter_id in reports.values_list("reporter_id", flat=True):
        give_notice(recipient_id=reporter_id, link=reverse("settings_reports"))


def _sentence(sanction: Sanction) -> str:
    if sanction.measure == Measure.REMOVAL:
        if sanction.kind == Kind.TWEET:
            return _("Your tweet was removed")
        return _("Your comment was removed")
    if sanction.wave_id:
        return _("Your account was suspended, and your posts were removed")
    sentences: dict[str, str] = {
        Measure.LOCK: _("Comments on your tweet were closed"),
        Measure.WARNING: _("You received a warning"),
        Measure.READ_ONLY: _("Your account was made read-only"),
        Measure.SUSPENSION: _("Your account was suspended"),
    }
    return sentences[sanction.measure]


def _decision_summary(sanction: Sanction) -> str:
    return _("The decision was: %(decision)s.") % {"decision": headline(*sanction.whole_decision())}


def _tell(sanction: Sanction, subject: str, *paragraphs: str) -> None:
    path = decision_path(sanction)
    # Notifying takes a lock that must be a transaction's last. A decision goes on to take others,
    # so a job does it.
    outbox.enqueue("moderation.notify", member_id=sanction.member_id, link=path)
    mail_member(sanction.member_id, subject, *paragraphs, settings.ROOST_LINK_URL + path)
