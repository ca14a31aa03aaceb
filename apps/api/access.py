"""Who is asking, whether their token allows it, and how often."""

from typing import TYPE_CHECKING, Final, cast

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from apps.accounts.viewers import Viewer, viewer_for_token
from apps.core.errors import Forbidden
from apps.core.limits import Limit

if TYPE_CHECKING:  # DRF loads this module while it defines APIView.
    from rest_framework.views import APIView

MEMBER_READS: Final = Limit("api-read", 1500, seconds=300)
# A whole school may share one address.
VISITOR_READS: Final = Limit("api-visit", 3000, seconds=300)


def viewer_of(request: Request) -> Viewer:
    return cast(Viewer, request.user)


class BearerAuthentication(BaseAuthentication):
    """`request.user` is a `Viewer`, with or without a token, and `request.auth` its scopes."""

    def authenticate(self, request: Request) -> tuple[Viewer, list[str]]:
        http = request._request
        origin = settings.ROOST_URL or f"{http.scheme}://{http.get_host()}"
        header = http.META.get("HTTP_AUTHORIZATION")
        if header is None:
            return Viewer(origin), []
        scheme, _space, token = header.partition(" ")
        if scheme.lower() == "bearer" and (found := viewer_for_token(token.strip(), origin=origin)):
            return found
        VISITOR_READS.spend(get_ip(http))
        raise exceptions.AuthenticationFailed(
            _("This token is unknown or revoked. Send one as “Authorization: Bearer TOKEN”.")
        )

    def authenticate_header(self, request: Request) -> str:
        return 'Bearer realm="api"'


class HasScope(BasePermission):
    """Reading takes the `read` scope, or no token if the view is `public`. Else `write`."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        viewer, reading = viewer_of(request), request._request.method in SAFE_METHODS
        if not viewer.is_authenticated:
            if reading and getattr(view, "public", False):
                return True
            raise exceptions.NotAuthenticated(
                _("This needs a token. Send one as “Authorization: Bearer TOKEN”.")
            )
        if viewer.suspended:
            raise Forbidden(_("Your account is suspended."))
        scope = "read" if reading else "write"
        if scope not in cast(list[str], request.auth):
            raise Forbidden(_("This token lacks the “%(scope)s” scope.") % {"scope": scope})
        return True


class ReadLimit(BaseThrottle):
    """Writes are limited by the services, where the pages share their allowance."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if request._request.method in SAFE_METHODS:
            if member_id := viewer_of(request).id:
                MEMBER_READS.spend(member_id)
            else:
                limit = getattr(view, "visitor_limit", None) or VISITOR_READS
                limit.spend(get_ip(request._request))
        return True
