"""Signing up: freely, by invitation, or as an applicant. Callers check who may decide."""

import secrets
from datetime import timedelta
from typing import Final

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts import destinations, signals
from apps.accounts.joining import (
    invitation_problem,
    invited_address,
    usable_invitation,
    waiting_applicants,
)
from apps.accounts.languages import in_language_of
from apps.accounts.mail import mail_member, moderators_wrote, site_link
from apps.accounts.models import Applicant, Invitation, User
from apps.accounts.services.handles import claim_username
from apps.accounts.services.members import lock_members, set_active
from apps.core import formats, text
from apps.core.email_domains import check_domain
from apps.core.errors import Conflict, Forbidden, Invalid
from apps.core.models import SignUps
from apps.core.site import get_site
from apps.core.validation import validate_profile

CODE_BYTES: Final = 12
MAX_APPLICATION_LENGTH: Final = 500
MAX_INVITATION_NOTE_LENGTH: Final = 100
MAX_INVITATION_USES: Final = 100_000
# For this long a refused applicant can read the answer, and a moderator can think again.
REFUSAL_KEPT: Final = timedelta(days=30)


@transaction.atomic
def join(*, user: User, invitation: str = "", reason: str = "") -> bool:
    """Save a newcomer, if the site lets them in or lets them apply.

    Says whether they came by a link that was mailed to their address, which confirms it.
    """
    site = get_site()
    way = SignUps(site.sign_ups)
    if way == SignUps.CLOSED or settings.ROOST_OIDC_ONLY:
        raise Forbidden(_("This site is not taking new members."))
    check_domain(user.email)
    claim_username(user.username)
    is_confirmed = bool(user.email) and invited_address(invitation) == user.email.lower()
    # Checked and counted in one statement, so that of two who race for the last use one loses.
    invited = usable_invitation(invitation).update(uses=F("uses") + 1)
    if way == SignUps.INVITATION and not invited:
        raise Forbidden(invitation_problem(invitation))
    must_apply = way == SignUps.APPROVAL and not invited
    user.awaits_confirmation = bool(site.email_domains and settings.EMAIL_URL and not is_confirmed)
    user.is_active = not (must_apply or user.awaits_confirmation)
    user.save()
    validate_profile(user.id, {"username": user.username})
    if user.is_active:
        signals.member_joined.send(User, user_id=user.id)
    elif must_apply:
        reason = text.clean_line(reason, limit=MAX_APPLICATION_LENGTH, field="reason")
        if not reason:
            raise Invalid("reason", _("Say why you would like to join."))
        Applicant.objects.create(user=user, reason=reason)
    return is_confirmed


@transaction.atomic
def approve_applicant(*, user_id: int) -> None:
    """An applicant who was refused can still be approved."""
    lock_members(user_id)
    applicant = Applicant.objects.filter(user_id=user_id).first()
    if applicant is None:
        raise Conflict(_("That has already been decided."))
    if applicant.user.awaits_confirmation:
        applicant.delete()  # Confirming their address will now let them in.
        return
    set_active(user_id=user_id, active=True)
    path = reverse("account_login") + destinations.as_query(applicant.destination)
    with in_language_of(user_id):
        welcome = _("Welcome. You can sign in now:")
        mail_member(user_id, _("Your application was approved"), welcome, site_link(path))


def note_destination(*, user_id: int, url: str) -> None:
    """Where an applicant should be taken once they are approved."""
    if destinations.as_query(url):
        Applicant.objects.filter(user_id=user_id).update(destination=url)


@transaction.atomic
def refuse_applicant(*, user_id: int, answer: str = "") -> None:
    lock_members(user_id)
    if not waiting_applicants().filter(user_id=user_id).update(refused_at=Now(), answer=answer):
        raise Conflict(_("That has already been decided."))
    with in_language_of(user_id):
        mail_member(user_id, _("Your application was not approved"), moderators_wrote(answer))


def forget_refused_applicants() -> None:
    """Delete their accounts, which frees their names and addresses."""
    due = User.objects.filter(applicant__refused_at__lt=timezone.now() - REFUSAL_KEPT)
    for user_id in due.values_list("id", flat=True):
        with transaction.atomic():
            lock_members(user_id)  # A moderator may be approving them after all.
            due.filter(id=user_id).delete()


def create_invitation(*, note: str, max_uses: int | None, term: timedelta | None) -> Invitation:
    if max_uses is not None and not 1 <= max_uses <= MAX_INVITATION_USES:
        message = formats.fill(_("Enter a number from 1 to %(most)d."), most=MAX_INVITATION_USES)
        raise Invalid("max_uses", message)
    return Invitation.objects.create(
        code=secrets.token_hex(CODE_BYTES),
        note=text.clean_line(note, limit=MAX_INVITATION_NOTE_LENGTH, field="note"),
        max_uses=max_uses,
        expires_at=timezone.now() + term if term else None,
    )


def revoke_invitation(*, invitation_id: int) -> None:
    if not Invitation.objects.filter(id=invitation_id, revoked_at=None).update(revoked_at=Now()):
        raise Conflict(_("That has already been done."))
