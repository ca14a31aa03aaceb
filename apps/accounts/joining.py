"""Who may join, and where an applicant stands."""

from typing import NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from apps.accounts.models import Applicant, Invitation
from apps.core.models import SignUps
from apps.core.site import get_site

USABLE = (
    Q(revoked_at=None)
    & (Q(expires_at=None) | Q(expires_at__gt=Now()))
    & (Q(max_uses=None) | Q(uses__lt=F("max_uses")))
)


class Standing(NamedTuple):
    applicant: Applicant
    ahead: int  # Of those who wait, how many applied earlier.


def usable_invitation(code: str) -> QuerySet[Invitation]:
    if not (code.isascii() and code.isalnum()):
        return Invitation.objects.none()
    return Invitation.objects.filter(USABLE, code=code)


def way_in(invitation: str = "") -> SignUps:
    """How somebody who brings this code can join. With a good one, any door but a closed one."""
    way = SignUps(get_site().sign_ups)
    return SignUps.OPEN if way != SignUps.CLOSED and usable_invitation(invitation).exists() else way


def waiting_applicants() -> QuerySet[Applicant]:
    return Applicant.objects.filter(refused_at=None)


def standing(user_id: int) -> Standing | None:
    applicant = Applicant.objects.select_related("user").filter(user_id=user_id).first()
    if applicant is None:
        return None
    return Standing(applicant, waiting_applicants().filter(user_id__lt=user_id).count())
