"""Finds the member who holds a request's token."""

from typing import cast

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from apps.accounts.limits import network_of
from apps.accounts.oauth.selectors import is_app_token
from apps.accounts.request_language import activate_for
from apps.accounts.viewers import Viewer, viewer_for_token
from apps.api import limits
from apps.core.origins import origin_of


def member_of(request: Request) -> Viewer | None:
    """None for a visitor."""
    user = cast(object, request.user)
    return user if isinstance(user, Viewer) else None


def bearer_token(request: Request) -> str:
    scheme, _space, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(token.strip()) if scheme.lower() == "bearer" else ""


class OptionalBearerAuthentication(BaseAuthentication):
    """Sets `request.user` to a `Viewer` and `request.auth` to the token's scopes.

    A request with a bad token counts as a visitor's.
    """

    def authenticate(self, request: Request) -> tuple[Viewer, list[str]] | None:
        token = self.token(request)
        found = viewer_for_token(token, origin=origin_of(request)) if token else None
        return (activate_for(request, found[0]), found[1]) if found else None

    def token(self, request: Request) -> str:
        return bearer_token(request)

    def authenticate_header(self, request: Request) -> str:
        return 'Bearer realm="api"'


class BearerAuthentication(OptionalBearerAuthentication):
    """Refuses a bad token, even for public data. An app's own token counts as a visitor's."""

    def authenticate(self, request: Request) -> tuple[Viewer, list[str]] | None:
        if found := super().authenticate(request):
            return found
        token = self.token(request)
        if not (token or "HTTP_AUTHORIZATION" in request.META) or is_app_token(token):
            return None
        # Throttles run only after authentication has passed, so guesses are counted here.
        limits.VISITOR_READS.spend(network_of(request))
        raise AuthenticationFailed(
            _("This token is unknown or revoked. Send one as “Authorization: Bearer TOKEN”.")
        )
