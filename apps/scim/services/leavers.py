"""Making somebody a former member, and bringing them back."""

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts import services as accounts
from apps.accounts.viewers import Viewer
from apps.core.errors import Conflict
from apps.moderation import permissions
from apps.moderation.log_details import coded
from apps.moderation.models import LogAction
from apps.moderation.permissions import Rank
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target
from apps.push.services import end_subscriptions
from apps.scim.selectors import is_managed


@transaction.atomic
def set_former_by_hand(*, actor: Viewer, member_id: int, former: bool, reason: str) -> None:
    """For a member whom no identity provider manages: its next change would undo this one."""
    lock_members_for_moderation(member_id)
    permissions.require(actor.id, Rank.ADMINISTRATOR, over=member_id)
    permissions.refuse_lockout(actor.id, member_id)
    reason = clean_reason(reason)
    if is_managed(member_id):
        raise Conflict(_("The identity provider manages this member. Change it there."))
    if not set_former(member_id, former=former, moderator_id=actor.id, reason=reason):
        raise Conflict(_("That has already been done."))


def set_former(
    member_id: int, *, former: bool, moderator_id: int | None = None, reason: str = ""
) -> bool:
    """Returns False if there was nothing to change."""
    lock_members_for_moderation(member_id)
    if not accounts.set_former(user_id=member_id, former=former):
        return False
    end_subscriptions(member_id)
    action = LogAction.DEACTIVATE if former else LogAction.REACTIVATE
    detail = coded("former_member" if moderator_id else "former_member_by_scim")
    log(moderator_id, action, Target.account(member_id), reason=reason, detail=detail)
    return True
