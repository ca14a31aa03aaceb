"""Secrets, codes and tokens are shown once, and only their hashes are kept."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Final
from urllib.parse import urlsplit

from django.db import transaction
from django.db.models import Exists, OuterRef, Window
from django.db.models.functions import RowNumber
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from oauth2_provider.models import AccessToken, Grant
from oauthlib.uri_validate import is_absolute_uri

from apps.accounts.models import Application
from apps.accounts.oauth import scopes, validator
from apps.accounts.oauth.cards import Consent, Credentials
from apps.accounts.oauth.minting import claim_secret, mint
from apps.accounts.oauth.models import Registration
from apps.accounts.oauth.selectors import app_card
from apps.accounts.services.tokens import NEVER
from apps.accounts.viewers import Viewer, allow_write, digest
from apps.core import formats, text
from apps.core.errors import Invalid, NotFound
from apps.core.limits import Limit

# As a redirect URI, this asks for the code to be shown on a page.
OUT_OF_BAND: Final = "urn:ietf:wg:oauth:2.0:oob"
# These run or open something, instead of leading to an app.
REFUSED_SCHEMES: Final = {"about", "blob", "data", "file", "javascript", "urn", "vbscript"}

MAX_APP_NAME_LENGTH: Final = 60
MAX_REDIRECT_URIS: Final = 20
MAX_URI_LENGTH: Final = validator.MAX_PARAMETER_LENGTH
# Long enough to copy an out-of-band code by hand.
CODE_LIFETIME: Final = timedelta(minutes=10)
# Apps keep their registration for good. But anybody can register, so those that no member has
# approved are limited in number. A recent one always stays, so that a flood spoils no sign-in.
UNAPPROVED_APPS_KEPT: Final = 100_000
UNAPPROVED_APP_GRACE: Final = timedelta(days=30)
FORGET_BATCH: Final = 500
# An app can ask for tokens of its own without end, and no member is there to revoke them.
TOKENS_KEPT_FOR_AN_APP: Final = 1000

# Each copy of an app registers itself, and a whole school may share one address.
REGISTRATIONS: Final = Limit("app-registration", 400, seconds=3600)
TOKEN_REQUESTS: Final = Limit("oauth-token", 1500, seconds=3600)
APPROVALS: Final = Limit("oauth-approval", 30, seconds=3600)


@transaction.atomic
def register_app(
    *, address: str, name: str, redirect_uris: Sequence[str], scope: str = "", website: str = ""
) -> Credentials:
    REGISTRATIONS.spend(address)
    name = text.clean_line(name, limit=MAX_APP_NAME_LENGTH, field="client_name")
    if not name:
        raise Invalid("client_name", _("Give the app a name."))
    if not 0 < len(redirect_uris) <= MAX_REDIRECT_URIS:
        message = ngettext(
            "Give from 1 to %(count)d redirect URI.",
            "Give from 1 to %(count)d redirect URIs.",
            MAX_REDIRECT_URIS,
        ) % {"count": MAX_REDIRECT_URIS}
        raise Invalid("redirect_uris", message)
    for uri in redirect_uris:
        _check_redirect_uri(uri)
    asked = scopes.parse(scope)
    if not asked or not scopes.KNOWN.issuperset(asked):
        message = _("Must be among: %(choices)s.") % {"choices": ", ".join(sorted(scopes.KNOWN))}
        raise Invalid("scopes", message)
    website = text.clean_line(website, limit=MAX_URI_LENGTH, field="website")
    if website and not website.lower().startswith(("http://", "https://")):
        raise Invalid("website", _("Must start with http:// or https://."))
    secret = secrets.token_urlsafe(32)
    application = Application.objects.create(
        name=name,
        redirect_uris=" ".join(redirect_uris),
        client_type=Application.CLIENT_CONFIDENTIAL,
        authorization_grant_type=Application.GRANT_AUTHORIZATION_CODE,
        client_secret=digest(secret),
        hash_client_secret=False,
    )
    Registration.objects.create(application=application, scopes=" ".join(asked), website=website)
    return Credentials(app_card(application), application.client_id, secret)


@transaction.atomic
def approve(*, actor: Viewer, consent: Consent, nonce: str = "") -> str:
    """Return a code, which the app can exchange for a token once. A `nonce` yields one code."""
    allow_write(actor, APPROVALS, reaches_others=False)
    if not Registration.objects.filter(application_id=consent.app.id).update(approved=True):
        raise NotFound
    code, is_new = claim_secret(user_id=actor.id, nonce=nonce, request=(consent,))
    if not is_new:
        return code
    Grant.objects.create(
        user_id=actor.id,
        application_id=consent.app.id,
        code=digest(code),
        expires=timezone.now() + CODE_LIFETIME,
        redirect_uri=consent.redirect_uri,
        scope=" ".join(consent.scopes),
        code_challenge=consent.code_challenge,
    )
    return code


@transaction.atomic
def grant_token(*, address: str, parameters: Mapping[str, str]) -> tuple[str, str]:
    """A new token and its scope: a member's for a code, or else the app's own."""
    TOKEN_REQUESTS.spend(address)
    request = validator.check_token_request(parameters)
    row = AccessToken(application=request.client, expires=NEVER)
    if request.grant_type == "authorization_code":
        row.user_id, row.scope = request.grant.user_id, request.grant.scope
        request.grant.delete()
    else:
        row.scope = " ".join(request.scopes)
    return mint(row), row.scope


def revoke(*, address: str, parameters: Mapping[str, str]) -> None:
    """An app gives up a token. One that is unknown, or another app's, is left alone."""
    TOKEN_REQUESTS.spend(address)
    request = validator.check_client(parameters)
    if not request.token:
        raise validator.OAuthRefusal("invalid_request", _("Name the token to revoke."))
    checksum = digest(request.token)
    AccessToken.objects.filter(application=request.client, token_checksum=checksum).delete()


@transaction.atomic
def disconnect(*, actor: Viewer, app_id: int) -> None:
    """Delete codes first: that waits for any exchange under way, so its token is deleted too."""
    for model in (Grant, AccessToken):
        held = model.objects.filter(user_id=actor.id, application_id=app_id)
        held.filter(application__personal=False).delete()


def forget_abandoned() -> None:
    """Codes that were never exchanged, and the surplus of apps that no member ever approved."""
    now = timezone.now()
    Grant.objects.filter(expires__lt=now).delete()
    unapproved = Registration.objects.filter(
        approved=False, application__created__lt=now - UNAPPROVED_APP_GRACE
    )
    has_token = Exists(AccessToken.objects.filter(application_id=OuterRef("pk")))
    ranked = unapproved.order_by(has_token.desc(), "-pk").values_list("pk", flat=True)
    surplus = list(ranked[UNAPPROVED_APPS_KEPT:])
    for start in range(0, len(surplus), FORGET_BATCH):
        with transaction.atomic():
            # The lock keeps a member from approving one as it goes.
            batch = unapproved.filter(pk__in=surplus[start : start + FORGET_BATCH])
            ids = list(batch.select_for_update(of=["self"]).values_list("pk", flat=True))
            Application.objects.filter(id__in=ids).delete()


def forget_old_tokens() -> None:
    AccessToken.objects.filter(expires__lt=timezone.now()).delete()
    place = Window(RowNumber(), partition_by="application_id", order_by="-id")
    own = AccessToken.objects.filter(user=None).annotate(place=place)
    surplus = own.filter(place__gt=TOKENS_KEPT_FOR_AN_APP).values("id")
    AccessToken.objects.filter(id__in=surplus).delete()


def _check_redirect_uri(uri: str) -> None:
    if uri == OUT_OF_BAND:
        return
    if len(uri) > MAX_URI_LENGTH or not uri.isprintable() or not is_absolute_uri(uri):
        message = ngettext(
            "Each must be an absolute URI of at most %(count)d character, without a #.",
            "Each must be an absolute URI of at most %(count)d characters, without a #.",
            MAX_URI_LENGTH,
        )
        raise Invalid("redirect_uris", formats.fill(message, count=MAX_URI_LENGTH))
    try:
        parts = urlsplit(uri)
    except ValueError as error:
        raise Invalid("redirect_uris", f"{error}.") from None
    if parts.scheme in REFUSED_SCHEMES:
        message = _("The scheme “%(scheme)s” is not allowed.") % {"scheme": parts.scheme}
        raise Invalid("redirect_uris", message)
    if parts.scheme in ("http", "https") and not parts.hostname:
        raise Invalid("redirect_uris", _("A web address needs a host."))
