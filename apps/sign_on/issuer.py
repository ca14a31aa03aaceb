"""The provider as the operator has set it. Nothing here touches the network."""

from typing import Final, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

GOOGLE: Final = "https://accounts.google.com"
# Services at which anybody can open an account, under one issuer for all.
_PUBLIC_HOSTS: Final = frozenset(
    {
        "accounts.google.com",
        "codeberg.org",
        "gitlab.com",
        "orcid.org",
        "slack.com",
        "www.linkedin.com",
    }
)
_NAMES: Final = {"google.com": "Google", "microsoftonline.com": "Microsoft", "okta.com": "Okta"}


class SignOn(NamedTuple):
    name: str  # It completes "Sign in with".
    only: bool


def sign_on() -> SignOn | None:
    """None on a site without single sign-on."""
    if not settings.ROOST_OIDC_ISSUER:
        return None
    domain = ".".join(issuer_host().split(".")[-2:])
    # Translators: Stands for %(provider)s, as in “Sign in with %(provider)s”.
    name = settings.ROOST_OIDC_NAME or _NAMES.get(domain) or _("single sign-on")
    return SignOn(name, settings.ROOST_OIDC_ONLY)


def issuer_host() -> str:
    return urlsplit(str(settings.ROOST_OIDC_ISSUER)).hostname or ""


def is_public() -> bool:
    """Whether the provider's word says nothing of who belongs to the organisation."""
    return issuer_host() in _PUBLIC_HOSTS


def is_google() -> bool:
    """Google is one issuer for every organisation, and for private accounts too."""
    return str(settings.ROOST_OIDC_ISSUER) == GOOGLE
