"""What lets a tool act as a bot: its tokens, and its incoming webhook's secret address."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts import services as accounts
from apps.accounts.oauth.minting import claim_secret
from apps.accounts.services.tokens import TOKEN_CHANGES
from apps.accounts.signals import account_secured
from apps.accounts.viewers import Viewer, allow_write, digest
from apps.bots.models import Bot
from apps.bots.selectors import as_bot
from apps.bots.services.records import log_if_the_sites
from apps.core.errors import Conflict
from apps.moderation.log_details import coded


@transaction.atomic
def create_bot_token(
    *, actor: Viewer, bot_id: int, name: str, can_write: bool, nonce: str = ""
) -> str:
    bot = as_bot(viewer=actor, bot_id=bot_id)
    token = accounts.create_token(actor=bot, name=name, can_write=can_write, nonce=nonce)
    log_if_the_sites(actor, bot_id, coded("bot_token_made"))
    return token


def revoke_bot_token(*, actor: Viewer, bot_id: int, token_id: int) -> None:
    accounts.revoke_token(actor=as_bot(viewer=actor, bot_id=bot_id), token_id=token_id)


@transaction.atomic
def replace_webhook(*, actor: Viewer, bot_id: int, nonce: str = "") -> str:
    """Return the path of the new address. Only a repeat with the same `nonce` sees it again."""
    allow_write(as_bot(viewer=actor, bot_id=bot_id), TOKEN_CHANGES, reaches_others=False)
    secret, is_new = claim_secret(user_id=actor.id, nonce=nonce, request=("webhook", bot_id))
    if is_new:
        Bot.objects.filter(pk=bot_id).update(hook_digest=digest(secret))
        log_if_the_sites(actor, bot_id, coded("bot_hook_made"))
    elif not Bot.objects.filter(pk=bot_id, hook_digest=digest(secret)).exists():
        raise Conflict(_("This form made an address that has since been replaced. Reload it."))
    return reverse("incoming_webhook", args=[secret])


def remove_webhook(*, actor: Viewer, bot_id: int) -> None:
    as_bot(viewer=actor, bot_id=bot_id)
    allow_write(actor, TOKEN_CHANGES, reaches_others=False)
    Bot.objects.filter(pk=bot_id).update(hook_digest=None)


def revoke_credentials(bot_id: int) -> None:
    """Also stops what its tokens have set up, such as outgoing webhooks."""
    Bot.objects.filter(pk=bot_id).update(hook_digest=None)
    accounts.revoke_all_tokens(user_id=bot_id)
    account_secured.send(Bot, user_id=bot_id)
