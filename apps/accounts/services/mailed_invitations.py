"""Invitations that go to one address each. Callers check who may invite."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Final, cast

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.joining import USABLE, sort_invitees
from apps.accounts.mail import mail_address, site_link
from apps.accounts.models import Invitation
from apps.accounts.services.joining import CODE_BYTES
from apps.core import formats
from apps.core.errors import Conflict
from apps.core.models import Site
from apps.core.site import get_site, in_site_language
from apps.core.text import clean_prose
from apps.outbox import services as outbox

MAX_MESSAGE_LENGTH: Final = 1000
# Other mail, such as a link that somebody is waiting for, queues behind no more than these.
MAILS_AT_A_TIME: Final = 25
# The address of somebody who may never have joined is kept no longer after the link expires.
EXPIRED_KEPT: Final = timedelta(days=30)


def why_no_invitation_is_mailed() -> str:
    """Empty if one can be."""
    if not settings.EMAIL_URL:
        return _("This site sends no mail. Set EMAIL_URL, or make an invitation link and share it.")
    if settings.ROOST_OIDC_ONLY:
        return _("This site takes only single sign-on, so an invitation would let nobody in.")
    if get_site().sign_ups == "closed":
        return _("Sign-up is closed, so an invitation would let nobody in. See the site settings.")
    return ""


def clean_message(message: str) -> str:
    return clean_prose(message, limit=MAX_MESSAGE_LENGTH, field="message", allow_empty=True)


@transaction.atomic
def invite_addresses(*, addresses: Sequence[str], message: str, term: timedelta) -> int:
    """Mail a link to each address that is new, and return how many were."""
    if problem := why_no_invitation_is_mailed():
        raise Conflict(problem)
    message = clean_message(message)
    # Of two requests with the same addresses, the second waits here and finds them invited.
    Site.objects.select_for_update().get()
    expires_at = timezone.now() + term
    made = Invitation.objects.bulk_create(
        Invitation(
            code=secrets.token_hex(CODE_BYTES), email=email, max_uses=1, expires_at=expires_at
        )
        for email in sort_invitees(addresses).new
    )
    if made:
        outbox.enqueue("accounts.mail_invitations", ids=[row.id for row in made], message=message)
    return len(made)


def mail_some(ids: list[int], message: str) -> None:
    """One that is revoked before its turn is not sent."""
    with in_site_language():
        _mail(Invitation.objects.filter(USABLE, id__in=ids[:MAILS_AT_A_TIME]), message)
    if rest := ids[MAILS_AT_A_TIME:]:
        outbox.enqueue("accounts.mail_invitations", ids=rest, message=message)


def _mail(invitations: Iterable[Invitation], message: str) -> None:
    subject = _("You are invited to join %(site)s") % {"site": get_site().name}
    for invitation in invitations:
        mail_address(
            invitation.email,
            subject,
            message,
            _("Open this link to choose a username and a password:"),
            site_link(invitation.get_absolute_url()),
            _(
                "It is for you alone, and works once, until %(date)s. If you do not want to join, "
                "ignore this message."
            )
            % {"date": formats.moment(cast("datetime", invitation.expires_at))},
        )


def forget_mailed_invitations() -> None:
    Invitation.objects.exclude(email="").filter(
        expires_at__lt=timezone.now() - EXPIRED_KEPT
    ).delete()
