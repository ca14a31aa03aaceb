"""Roost's rules for allauth's two-factor sign-in."""

from base64 import urlsafe_b64encode
from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import Fernet, InvalidToken
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts.models import User
from apps.accounts.sign_on import needs_provider
from apps.core.errors import Conflict
from apps.core.models import SecondFactor, Site
from apps.core.site import get_site


def second_factors(user_id: int) -> QuerySet[Any]:
    """Their authenticator app and their passkeys."""
    own: QuerySet[Any] = Authenticator.objects.filter(user_id=user_id)
    return own.exclude(type=Authenticator.Type.RECOVERY_CODES)


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "cannot_delete_authenticator": gettext_lazy(
            "This site requires a second factor of you. Set up another before you remove this one."
        )
    }

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        user = authenticator.user
        required_of = Site.objects.values_list("second_factor", flat=True).get()
        is_required = required_of == SecondFactor.ALL or (
            required_of == SecondFactor.STAFF and user.is_staff
        )
        if not is_required or needs_provider(user):
            return True
        return second_factors(user.id).exclude(id=authenticator.id).exists()

    def generate_authenticator_name(self, user: User, type: Authenticator.Type) -> str:
        number = second_factors(user.id).filter(type=type).count() + 1
        return _("Passkey %(number)d") % {"number": number}

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return super().get_public_key_credential_rp_entity() | {"name": get_site().name}  # type: ignore[no-any-return]

    def get_totp_issuer(self) -> str:
        return get_site().name

    def get_totp_label(self, user: User) -> str:
        return user.username

    def build_totp_svg(self, url: str) -> str:
        # Every process imports this module, and few draw a code. These would take 4 MB in each.
        import qrcode  # noqa: PLC0415
        from qrcode.image.svg import SvgPathImage  # noqa: PLC0415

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
