"""Personal API tokens. They share django-oauth-toolkit's table, which holds only their hashes."""

from datetime import UTC, datetime
from typing import Final

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from apps.accounts.models import MAX_TOKEN_NAME_LENGTH, Application
from apps.accounts.oauth.minting import TOKEN_PREFIX, claim_secret, mint
from apps.accounts.selectors import personal_tokens
from apps.accounts.viewers import Viewer, allow_write, digest
from apps.core import text
from apps.core.errors import Conflict, Invalid
from apps.core.limits import Limit

MAX_PERSONAL_TOKENS: Final = 100
NEVER: Final = datetime(9000, 1, 1, tzinfo=UTC)
TOKEN_CHANGES: Final = Limit("token", 200, seconds=3600)


@transaction.atomic
def create_token(
    *,
    actor: Viewer,
    name: str,
    can_write: bool,
    with_messages: bool = False,
    with_moderation: bool = False,
    nonce: str = "",
) -> str:
    """Return the new token. Only a repeat with the same `nonce` can see it again."""
    allow_write(actor, TOKEN_CHANGES, reaches_others=False)
    name = text.clean_line(name, limit=MAX_TOKEN_NAME_LENGTH, field="name")
    if not name:
        raise Invalid("name", _("Give the token a name."))
    verbs = ["read", "write"] if can_write else ["read"]
    topics = ["messages"] * with_messages + ["moderation"] * with_moderation
    scope = " ".join(verbs + [f"{verb}:{topic}" for topic in topics for verb in verbs])
    secret, is_new = claim_secret(user_id=actor.id, nonce=nonce, request=(name, scope))
    if not is_new:
        token = TOKEN_PREFIX + secret
        if not personal_tokens(viewer=actor).filter(token_checksum=digest(token)).exists():
            raise Conflict(_("This form made a token that has since been revoked. Send it again."))
        return token
    if personal_tokens(viewer=actor).count() >= MAX_PERSONAL_TOKENS:
        message = ngettext(
            "You have %(count)d token, which is the limit. Revoke one first.",
            "You have %(count)d tokens, which is the limit. Revoke one first.",
            MAX_PERSONAL_TOKENS,
        )
        raise Invalid("name", message % {"count": MAX_PERSONAL_TOKENS})
    # With no grant type, nobody can use this application in an OAuth flow.
    application = Application.objects.create(
        user_id=actor.id, name=name, personal=True, client_secret="", hash_client_secret=False
    )
    row = AccessToken(user_id=actor.id, application=application, expires=NEVER, scope=scope)
    return mint(row, secret)


def revoke_token(*, actor: Viewer, token_id: int) -> None:
    allow_write(actor, TOKEN_CHANGES, reaches_others=False)
    token = personal_tokens(viewer=actor).filter(id=token_id)
    Application.objects.filter(id__in=token.values("application_id")).delete()


@transaction.atomic
def revoke_all_tokens(*, user_id: int) -> None:
    for model in (Grant, RefreshToken, AccessToken):
        model.objects.filter(user_id=user_id).delete()
    Application.objects.filter(user_id=user_id, personal=True).delete()
