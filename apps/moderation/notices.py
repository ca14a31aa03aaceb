"""Telling a member what the moderators decided. The moderator is never named."""

from typing import Final

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from apps.core import outbox
from apps.core.sql import Statement
from apps.moderation.models import Appeal, Kind, Measure, Report, Sanction, Verdict

# The members' pages that notifications lead to.
SANCTIONS_PATH: Final = "/settings/standing/"
REPORTS_PATH: Final = "/settings/reports/"

# As for every notification, the id is drawn under a lock on the recipient.
_NOTIFY = Statement("""
    WITH locked AS MATERIALIZED (
        SELECT id FROM accounts_user, pg_advisory_xact_lock(hashtext('notifications'), id)
        WHERE id = $member
    ), new AS MATERIALIZED (SELECT id AS recipient, roost_next_id() AS id FROM locked)
    INSERT INTO notifications_notification (id, group_id, recipient_id, kind, link)
    SELECT id, id, recipient, 'notice', $link FROM new
""")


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
    _tell(sanction, headline(sanction), _reason(sanction.reason), term(sanction), how)


def tell_of_lifting(sanction: Sanction, reason: str) -> None:
    _tell(sanction, _("A decision about you was reversed"), _recall(sanction), _reason(reason))


def tell_of_verdict(appeal: Appeal) -> None:
    granted = appeal.verdict == Verdict.GRANTED
    subject = _("Your appeal was granted") if granted else _("Your appeal was refused")
    _tell(appeal.sanction, subject, _recall(appeal.sanction), _reason(appeal.answer))


def tell_reporters(*, case_id: int) -> None:
    reports = Report.objects.filter(case_id=case_id).exclude(reporter=None).order_by("reporter_id")
    for reporter_id in reports.values_list("reporter_id", flat=True):
        notify(member_id=reporter_id, link=REPORTS_PATH)


def notify(*, member_id: int, link: str) -> None:
    """Only jobs call this: its lock must be a transaction's last, and a decision takes more."""
    _NOTIFY.rows(member=member_id, link=link)


def _recall(sanction: Sanction) -> str:
    return _("The decision was: %(decision)s.") % {"decision": headline(sanction)}


def _reason(reason: str) -> str:
    return reason and _("The moderators wrote: %(reason)s") % {"reason": reason}


def _tell(sanction: Sanction, subject: str, *paragraphs: str) -> None:
    outbox.enqueue("moderation.notify", member_id=sanction.member_id, link=SANCTIONS_PATH)
    addresses = EmailAddress.objects.filter(user_id=sanction.member_id, verified=True)
    if address := addresses.order_by("-primary").first():
        link = settings.ROOST_LINK_URL + SANCTIONS_PATH
        body = "\n\n".join(filter(None, [f"{subject}.", *paragraphs, link]))
        send_mail(subject, body, None, [address.email])
