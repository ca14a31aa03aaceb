from django.utils.translation import gettext as _
from rest_framework.request import Request

from apps.accounts import services
from apps.accounts.selectors import personal_tokens
from apps.accounts.sign_ins import SignIn, sign_ins
from apps.accounts.viewers import digest
from apps.api.access import bearer_token
from apps.api.endpoint import Endpoint
from apps.core.errors import Forbidden


class Private(Endpoint):
    """Somebody else's app has no business with a member's addresses and browsers."""

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        own = personal_tokens(viewer=self.viewer)
        if not own.filter(token_checksum=digest(bearer_token(request))).exists():
            raise Forbidden(_("This takes a token that you made yourself, in your settings."))


class SignIns(Private):
    def get(self, request: Request) -> list[SignIn]:
        """The browsers in which you are signed in, newest first."""
        return sign_ins(viewer=self.viewer)

    def delete(self, request: Request) -> None:
        """Sign out of every browser. Tokens stay."""
        services.end_other_sign_ins(actor=self.viewer)


class OneSignIn(Private):
    def delete(self, request: Request, sign_in_id: int) -> None:
        """Sign out of one browser."""
        services.end_sign_in(actor=self.viewer, id_=sign_in_id)
