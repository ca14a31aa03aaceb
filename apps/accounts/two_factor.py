"""Roost's rules for allauth's two-factor sign-in."""

from base64 import urlsafe_b64encode

import qrcode
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from qrcode.image.svg import SvgPathImage

from apps.accounts.models import User
from apps.core.errors import Conflict
from apps.core.site import get_site


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_issuer(self) -> str:
        return get_site().name

    def get_totp_label(self, user: User) -> str:
        return user.username

    def build_totp_svg(self, url: str) -> str:
        # Scanners read any of the eight masks, and choosing among them takes most of the time.
        image = qrcode.make(url, image_factory=SvgPathImage, mask_pattern=0)
        return str(image.to_string(encoding="unicode"))

    def encrypt(self, text: str) -> str:
        return _cipher().encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return _cipher().decrypt(encrypted_text).decode()
        except InvalidToken:
            message = _(
                "Your codes cannot be checked, because the site’s secret key has changed. Ask the "
                "person who runs this site to turn off two-factor sign-in for you."
            )
            raise Conflict(message) from None


def _cipher() -> Fernet:
    """Its key comes from the site's secret key, which is not in the database."""
    key = salted_hmac("roost.two-factor", "key", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
