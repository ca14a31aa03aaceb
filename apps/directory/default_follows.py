"""The accounts that newcomers follow by default. Callers check who may choose them."""

from typing import Final

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.core.errors import Conflict, Invalid
from apps.core.models import Site
from apps.directory.models import DefaultFollow
from apps.follows.services import FOLLOWABLE_UNASKED, follow_quietly

# Each one costs every sign-up a few statements, and holds that account's row meanwhile.
MAX_DEFAULT_FOLLOWS: Final = 20


@transaction.atomic
def add(*, username: str) -> int:
    """Returns the member's id."""
    name = username.strip().removeprefix("@")
    member = User.objects.filter(username__iexact=name, erased_at=None).first()
    if member is None:
        raise Invalid("account", _("Nobody has that username."))
    if member.protected:
        message = _("This account is protected, so only its owner decides who follows it.")
        raise Invalid("account", message)
    if not User.objects.filter(FOLLOWABLE_UNASKED, id=member.id).exists():
        raise Invalid("account", _("This account is suspended or not in use."))
    Site.objects.select_for_update().get()  # So that two at once cannot both be the last allowed.
    if DefaultFollow.objects.filter(member=member).exists():
        raise Invalid("account", _("Newcomers follow this account already."))
    if DefaultFollow.objects.count() >= MAX_DEFAULT_FOLLOWS:
        message = ngettext(
            "Newcomers follow %(most)d account, which is the limit. Remove one first.",
            "Newcomers follow %(most)d accounts, which is the limit. Remove one first.",
            MAX_DEFAULT_FOLLOWS,
        )
        raise Conflict(message % {"most": MAX_DEFAULT_FOLLOWS})
    DefaultFollow.objects.create(member=member)
    return member.id


def remove(*, member_id: int) -> None:
    """Those who follow the account go on following it."""
    if not DefaultFollow.objects.filter(member_id=member_id).delete()[0]:
        raise Conflict(_("That has already been done."))


def follow_defaults(*, user_id: int) -> None:
    target_ids = list(DefaultFollow.objects.values_list("member_id", flat=True))
    if target_ids and User.objects.filter(id=user_id, is_bot=False).exists():
        follow_quietly(source_id=user_id, target_ids=target_ids)
