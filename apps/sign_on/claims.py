"""What the provider says of a person, cleaned and in Roost's terms."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Final

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from msgspec import Struct

from apps.sign_on.discovery import ProviderError
from apps.sign_on.issuer import is_google, is_public

MAX_CLAIM_LENGTH: Final = 255  # The specification's limit for `sub`. Any address fits too.


class Claims(Struct, frozen=True, kw_only=True):
    subject: str
    object_id: str  # Entra's `oid`.
    login: str  # The provider's name for them, in lower case. Empty if it is not theirs to give.
    full_name: str
    email: str  # Empty if the provider has none, or says that it is unverified.
    domain: str  # Their organisation's. Empty if they have none.
    groups: list[str]
    locale: str = ""
    authenticated_at: float | None


def read_claims(id_token: Mapping[str, Any], userinfo: Mapping[str, Any]) -> Claims:
    """Providers share the claims out between the two in different ways."""
    subject = id_token.get("sub")
    if not subject or subject != _text(subject):
        raise ProviderError("The ID token has no usable `sub`.")
    if userinfo and userinfo.get("sub") != subject:
        raise ProviderError("The ID token and the profile are of different people.")
    said = {**userinfo, **id_token}
    login = _text(said.get("preferred_username")).lower()
    email = _address(said.get("email"))
    # Directories whose addresses only an administrator can set, such as Entra, omit the claim.
    if str(said.get("email_verified", True)).lower() != "true":
        email = ""
    if is_google():
        # Anybody can open a private Google account under a work address. It has no `hd`.
        domain = _text(id_token.get("hd")).lower()
        # It keeps that address after the organisation has passed it on, so it names nobody.
        login = email if domain or email.endswith("@gmail.com") else ""
    else:
        # In Entra, which sends `tid`, a login ends in one of the tenant's verified domains.
        domain = (email or (_address(login) if "tid" in said else "")).rpartition("@")[2]
        # At a public service, anybody can choose the name that a colleague has in the directory.
        login = email if is_public() else login or email
    parts = (_text(said.get(part)) for part in ("given_name", "family_name"))
    groups, auth_time = said.get("groups"), id_token.get("auth_time")
    return Claims(
        subject=subject,
        object_id=_text(said.get("oid")),
        login=login,
        full_name=_text(said.get("name")) or " ".join(parts).strip(),
        email=email,
        domain=domain,
        groups=[*filter(None, map(_text, groups if isinstance(groups, list) else [groups]))],
        locale=_text(said.get("locale")),
        authenticated_at=auth_time if isinstance(auth_time, int | float) else None,
    )


def _text(claim: object) -> str:
    """Empty for what is no short text, or cannot be stored."""
    if not isinstance(claim, str) or len(claim) > MAX_CLAIM_LENGTH:
        return ""
    return "" if any(c < " " or "\ud800" <= c <= "\udfff" for c in claim) else claim


def _address(claim: object) -> str:
    address = _text(claim).lower()
    with suppress(ValidationError):
        validate_email(address)
        return address if len(address) < MAX_CLAIM_LENGTH else ""
    return ""
