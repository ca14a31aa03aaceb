"""The site's settings, and who gets in."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Unpack

from django.db import transaction

from apps.accounts import services as accounts
from apps.accounts.models import Invitation
from apps.accounts.services.mailed_invitations import invite_addresses
from apps.accounts.viewers import Viewer
from apps.core.site import SiteChanges, update_site
from apps.moderation import permissions
from apps.moderation.log_details import coded, of_settings
from apps.moderation.models import LogAction
from apps.moderation.permissions import Rank
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target


@transaction.atomic
def change_site(*, actor: Viewer, **changes: Unpack[SiteChanges]) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    if changed := update_site(**changes):
        log(actor.id, LogAction.CHANGE_SITE, detail=of_settings(changed))


@transaction.atomic
def approve_applicant(*, actor: Viewer, member_id: int) -> None:
    lock_members_for_moderation(member_id)
    permissions.require(actor.id, over=member_id)
    accounts.approve_applicant(user_id=member_id)
    log(actor.id, LogAction.APPROVE_APPLICANT, Target.account(member_id))


@transaction.atomic
def refuse_applicant(*, actor: Viewer, member_id: int, reason: str = "") -> None:
    lock_members_for_moderation(member_id)
    permissions.require(actor.id, over=member_id)
    reason = clean_reason(reason, required=False)
    accounts.refuse_applicant(user_id=member_id, answer=reason)
    log(actor.id, LogAction.REFUSE_APPLICANT, Target.account(member_id), reason=reason)


@transaction.atomic
def invite(
    *, actor: Viewer, note: str = "", max_uses: int | None = 1, term: timedelta | None = None
) -> Invitation:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    invitation = accounts.create_invitation(note=note, max_uses=max_uses, term=term)
    log(actor.id, LogAction.INVITE, detail=f"#{invitation.id}")
    return invitation


@transaction.atomic
def revoke_invitation(*, actor: Viewer, invitation_id: int) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    accounts.revoke_invitation(invitation_id=invitation_id)
    log(actor.id, LogAction.REVOKE_INVITATION, detail=f"#{invitation_id}")


@transaction.atomic
def invite_by_mail(
    *, actor: Viewer, addresses: Sequence[str], message: str = "", term: timedelta
) -> int:
    """Returns how many of the addresses were new, and so are mailed."""
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    count = invite_addresses(addresses=addresses, message=message, term=term)
    if count:
        log(actor.id, LogAction.INVITE, detail=coded("mailed", count=count))
    return count
