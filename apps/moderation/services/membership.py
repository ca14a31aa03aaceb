"""The site's settings, and who gets in."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import starmap
from typing import Unpack

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts import services as accounts
from apps.accounts.models import Invitation
from apps.accounts.services.mailed_invitations import invite_addresses
from apps.accounts.viewers import Viewer
from apps.core.models import Site
from apps.core.site import DATED_PAGES, SiteChanges, update_site
from apps.moderation import permissions
from apps.moderation.models import LogAction
from apps.moderation.permissions import Rank
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target


@transaction.atomic
def change_site(*, actor: Viewer, **changes: Unpack[SiteChanges]) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    if changed := update_site(**changes):
        log(
            actor.id,
            LogAction.CHANGE_SITE,
            detail=", ".join(starmap(describe_setting, changed.items())),
        )


def describe_setting(setting: str, value: object) -> str:
    label = {field.name: str(field.verbose_name) for field in Site._meta.fields}[setting]
    return label if setting in ("description", "rules", *DATED_PAGES) else f"{label}: {value}"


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
        # Translators: In the log, after “Made an invitation”.
        log(actor.id, LogAction.INVITE, detail=_("%(count)d by mail") % {"count": count})
    return count
