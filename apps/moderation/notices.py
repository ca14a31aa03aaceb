"""Telling a member what the moderators decided. The moderator is never named."""

from typing import Final

from django.conf import settings
from django.utils.translation import gettext as _

from apps.accounts.mail import mail_member, moderators_wrote
from apps.core import outbox
from apps.moderation.models import Appeal, Kind, Measure, Report, Sanction, Verdict
from apps.notifications.services import give_notice

# The members' pages that notifications lead to.
SANCTIONS_PATH: Final = "/settings/standing/"
REPORTS_PATH: Final = "/settings/reports/"


def headline(sanction: Sanction) -> str:
    if sanction.measure == Measure.REMOVAL:
        if sanction.kind == Kind.TWEET:
            return _("Your tweet was removed")
        return _("Your comment was removed")
    if sanction.wave_id:
        return _("Your account was suspended, and your posts were removed")
    headlines: dict[str, str] = {
        Measure.LOCK: _("Comments on your tweet were closed"),
        Measure.WARNING: _("You received a warning"),
        Measure.READ_ONLY: _("Your account was made read-only"),
        Measure.SUSPENSION: _("Your account was suspended"),
    }
    return headlines[sanction.measure]


def term(sanction: Sanction) -> str:
    if sanction.until is None:
        return ""
    return _("Until %(time)s UTC.") % {"time": f"{sanction.until:%Y-%m-%d %H:%M}"}


def tell_of_sanction(sanction: Sanction) -> None:
    how = _("If you think this is a mistake, you can sign in and appeal once.")
    _tell(sanction, headline(sanction), moderators_wrote(sanction.reason), term(sanction), how)


def tell_of_lifting(sanction: Sanction, reason: str) -> None:
    subject = _("A decision about you was reversed")
    _tell(sanction, subject, _recall(sanction), moderators_wrote(reason))


def tell_of_verdict(appeal: Appeal) -> None:
    granted = appeal.verdict == Verdict.GRANTED
    subject = _("Your appeal was granted") if granted else _("Your appeal was refused")
    _tell(appeal.sanction, subject, _recall(appeal.sanction), moderators_wrote(appeal.answer))


def tell_reporters(*, case_id: int) -> None:
    reports = Report.objects.filter(case_id=case_id).exclude(reporter=None).order_by("reporter_id")
    for reporter_id in reports.values_list("reporter_id", flat=True):
        give_notice(recipient_id=reporter_id, link=REPORTS_PATH)


def _recall(sanction: Sanction) -> str:
    return _("The decision was: %(decision)s.") % {"decision": headline(sanction)}


def _tell(sanction: Sanction, subject: str, *paragraphs: str) -> None:
    # A job, since a notification's lock must be a transaction's last, and a decision takes more.
    outbox.enqueue("moderation.notify", member_id=sanction.member_id, link=SANCTIONS_PATH)
    mail_member(sanction.member_id, subject, *paragraphs, settings.ROOST_LINK_URL + SANCTIONS_PATH)
