"""Making a bot, changing it, and handing it over."""

from typing import Final, Unpack

from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Now
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts import services as accounts
from apps.accounts.models import User
from apps.accounts.services.profiles import ProfileChanges
from apps.accounts.viewers import Viewer, allow_write, viewer_for_user
from apps.bots import selectors
from apps.bots.models import Bot
from apps.bots.services.blocks import forget_owners_blocks, inherit_blocks
from apps.bots.services.credentials import revoke_credentials
from apps.bots.services.records import log_if_the_sites
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.limits import Limit
from apps.core.validation import validate_profile
from apps.messaging.models import WhoMayWrite
from apps.messaging.services import set_who_may_write
from apps.moderation import permissions
from apps.moderation.log_details import coded
from apps.moderation.models import LogAction
from apps.moderation.services.audit_log import clean_reason, log
from apps.moderation.targets import Target

# Each is an account that can like and follow, so a member has few.
MAX_BOTS: Final = 5
MAX_SITE_BOTS: Final = 100
BOT_CHANGES: Final = Limit("bot", 200, seconds=3600)
# Deleting a bot makes room for another, which must not become a supply of fresh names.
NEW_BOTS: Final = Limit("new-bot", 10, seconds=24 * 3600)

_SANCTIONED: Final = Q(user__suspended_until__gt=Now()) | Q(user__read_only_until__gt=Now())


@transaction.atomic
def create_bot(
    *, actor: Viewer, username: str, for_site: bool = False, **profile: Unpack[ProfileChanges]
) -> int:
    allow_write(actor, BOT_CHANGES)
    accounts.lock_members(actor.id)  # For the count, and so that no block is missed.
    if for_site:
        permissions.require_administrator(actor)
    elif not selectors.may_make_bots(actor):
        raise Forbidden(_("On this site, only an administrator can make a bot."))
    elif Bot.objects.filter(_SANCTIONED, owner_id=actor.id).exists():
        raise Forbidden(_("You cannot make a bot while one of yours is suspended or read-only."))
    owner_id = None if for_site else actor.id
    _check_room(owner_id, "username")
    accounts.claim_username(username)
    user = User.objects.create_user(username, is_bot=True)
    validate_profile(user.id, {"username": username})
    inherit_blocks(Bot.objects.create(user=user, owner_id=owner_id))
    bot = viewer_for_user(user.id)
    if profile:
        accounts.update_profile(actor=bot, **profile)
    set_who_may_write(actor=bot, who=WhoMayWrite.NOBODY)  # Its tokens cannot read messages.
    log_if_the_sites(actor, user.id, coded("bot_made"))
    # Counted last, so that trying names that are taken uses up none.
    if not for_site:
        NEW_BOTS.spend(actor.id)
    return user.id


@transaction.atomic
def update_bot(
    *, actor: Viewer, bot_id: int, username: str | None = None, **profile: Unpack[ProfileChanges]
) -> None:
    bot = selectors.as_bot(viewer=actor, bot_id=bot_id)
    if profile:
        accounts.update_profile(actor=bot, **profile)
    if username is not None:
        accounts.change_username(actor=bot, username=username)


def release_bot(*, actor: Viewer, bot_id: int) -> None:
    """The first step of deleting a bot, in the transaction that closes its account."""
    allow_write(actor, BOT_CHANGES, reaches_others=False)
    row = selectors.managed_by(actor).filter(pk=bot_id)
    if not row.select_for_update():
        raise NotFound
    if row.filter(_SANCTIONED, owner_id=actor.id).exists():
        raise Forbidden(_("A bot cannot be deleted while it is suspended or read-only."))
    log_if_the_sites(actor, bot_id, coded("bot_deleted"))
    row.delete()


@transaction.atomic
def give_bot(*, actor: Viewer, bot_id: int, owner_id: int | None, reason: str) -> None:
    """To a member, or with None to the site. What its last owner knew stops working."""
    permissions.require(actor.id, permissions.Rank.ADMINISTRATOR)
    reason = clean_reason(reason, required=False)
    accounts.lock_members(bot_id, owner_id or bot_id)
    if owner_id and not User.objects.filter(id=owner_id, is_active=True, is_bot=False).exists():
        raise Invalid("owner", _("A bot’s owner must be an active member, and no bot."))
    if not Bot.objects.filter(pk=bot_id).exclude(owner_id=owner_id).exists():
        raise Conflict(_("That has already been done."))
    _check_room(owner_id, "owner")
    forget_owners_blocks(Bot.objects.get(pk=bot_id))
    Bot.objects.filter(pk=bot_id).update(owner_id=owner_id)
    inherit_blocks(Bot.objects.get(pk=bot_id))
    revoke_credentials(bot_id)
    detail = coded("bot_given_to_member" if owner_id else "bot_given_to_site")
    log(actor.id, LogAction.CHANGE_SITE, Target.account(bot_id), reason=reason, detail=detail)


def _check_room(owner_id: int | None, field: str) -> None:
    most = MAX_BOTS if owner_id else MAX_SITE_BOTS
    if Bot.objects.filter(owner_id=owner_id).count() >= most:
        message = ngettext(
            "One owner can have %(count)d bot at most. Delete one first.",
            "One owner can have %(count)d bots at most. Delete one first.",
            most,
        )
        raise Invalid(field, message % {"count": most})
