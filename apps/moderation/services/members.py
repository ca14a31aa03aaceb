"""What moderators do to an account, other than sanctions."""

from typing import Unpack

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts import services as accounts
from apps.accounts.languages import in_language_of
from apps.accounts.models import Applicant, User
from apps.accounts.services.profiles import ProfileChanges
from apps.accounts.viewers import Viewer
from apps.core.errors import Conflict
from apps.core.text import clean_prose
from apps.moderation import permissions
from apps.moderation.log_details import PROFILE_FIELDS, coded, profile_fields
from apps.moderation.models import MAX_NOTE_LENGTH, LogAction, Measure, Note
from apps.moderation.permissions import Rank
from apps.moderation.queries import lock_members_for_moderation
from apps.moderation.services import sanctions
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target


@transaction.atomic
def add_note(*, actor: Viewer, member_id: int, text: str) -> None:
    permissions.require(actor.id, over=member_id)
    text = clean_prose(text, limit=MAX_NOTE_LENGTH, field="text")
    Note.objects.create(member_id=member_id, moderator_id=actor.id, text=text)
    log(actor.id, LogAction.NOTE, Target.account(member_id))


@transaction.atomic
def edit_profile(
    *,
    actor: Viewer,
    member_id: int,
    reason: str,
    username: str | None = None,
    clear_avatar: bool = False,
    clear_banner: bool = False,
    clear_fields: bool = False,
    warn: bool = True,
    **changes: Unpack[ProfileChanges],
) -> None:
    """`warn` tells the member and lets them appeal. An edit that they asked for needs neither."""
    lock_members_for_moderation(member_id)
    permissions.require(actor.id, over=member_id)
    reason = clean_reason(reason)
    profile = User.objects.filter(id=member_id).values(*PROFILE_FIELDS)
    before = dict(profile.get())
    if username not in (None, before["username"]):
        accounts.rename(user_id=member_id, username=str(username))
    if clear_fields:
        changes["fields"] = []
    accounts.edit_profile(user_id=member_id, **changes)
    if clear_avatar:
        accounts.clear_picture(user_id=member_id, kind="avatar")
    if clear_banner:
        accounts.clear_picture(user_id=member_id, kind="banner")
    # The log can never be erased, so it names the fields and holds nothing that they said.
    changed = [name for name, value in profile.get().items() if value != before[name]]
    if not changed:
        raise Conflict(_("Nothing was changed."))
    target = Target.account(member_id)
    log(
        actor.id,
        LogAction.EDIT_PROFILE,
        target,
        reason=reason,
        detail=coded("profile", names=changed),
    )
    if warn:
        with in_language_of(member_id):
            told = _("Your profile was edited (%(fields)s).") % {"fields": profile_fields(changed)}
        sanctions.announce(sanctions.record(actor.id, target, Measure.WARNING, f"{told} {reason}"))


@transaction.atomic
def set_active(*, actor: Viewer, member_id: int, active: bool, reason: str) -> None:
    """Close an account, say of someone who left the company. Unlike a suspension, no appeal."""
    lock_members_for_moderation(member_id)
    permissions.require(actor.id, Rank.ADMINISTRATOR, over=member_id)
    permissions.refuse_lockout(actor.id, member_id)
    reason = clean_reason(reason)
    if Applicant.objects.filter(user_id=member_id).exists():
        raise Conflict(_("This is an applicant. Decide on them under Sign-ups."))
    if User.objects.filter(id=member_id, is_active=active, may_return=False).exists():
        raise Conflict(_("That has already been done."))
    accounts.set_active(user_id=member_id, active=active)
    action = LogAction.REACTIVATE if active else LogAction.DEACTIVATE
    log(actor.id, action, Target.account(member_id), reason=reason)
