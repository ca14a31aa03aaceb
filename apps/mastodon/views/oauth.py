"""The parts of OAuth that an app calls. The part that a member sees is a page."""

import time
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_plus

from django.conf import settings
from django.utils import translation
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_control
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.limits import network_of
from apps.accounts.oauth import selectors, services
from apps.accounts.oauth.cards import AppCard
from apps.api.authentication import bearer_token
from apps.mastodon.exceptions import oauth_exception_handler
from apps.mastodon.serializers.oauth import NewAppSerializer, OAuthSerializer
from apps.mastodon.views.base import MastodonView, OpenView
from apps.mastodon.views.push import vapid_key


class AppsView(OpenView):
    def post(self, request: Request) -> Response:
        data = self.validated(NewAppSerializer)
        made = services.register_app(
            address=network_of(request),
            name=data["client_name"],
            redirect_uris=" ".join(data["redirect_uris"]).split(),
            scope=" ".join(data["scopes"]),
            website=data["website"],
        )
        credentials = {
            "client_id": made.client_id,
            "client_secret": made.client_secret,
            "client_secret_expires_at": 0,
        }
        return Response(_application(made.app) | credentials, headers={"Cache-Control": "no-store"})


class VerifyAppView(MastodonView):
    permission_classes = []  # Any token will do, an app's own too.

    def get(self, request: Request) -> Response:
        if not (token := bearer_token(request)):
            raise NotAuthenticated
        return Response(_application(selectors.app_holding(token)))


@method_decorator(cache_control(no_store=True), name="dispatch")
class _OAuthView(OpenView):
    """The app proves who it is with its secret, which the services check."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        translation.activate(settings.LANGUAGE_CODE)  # OAuth allows only ASCII in its errors.
        super().initial(request, *args, **kwargs)

    def oauth_parameters(self) -> dict[str, str]:
        """The app's id and secret may come as HTTP Basic credentials instead."""
        parameters = self.validated(OAuthSerializer)
        scheme, _space, encoded = self.request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                client_id, secret = map(unquote_plus, b64decode(encoded).decode().split(":", 1))
                parameters |= {"client_id": client_id, "client_secret": secret}
        return parameters

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return oauth_exception_handler


class TokenView(_OAuthView):
    def post(self, request: Request) -> Response:
        parameters = self.oauth_parameters()
        token, scope = services.grant_token(address=network_of(request), parameters=parameters)
        now = int(time.time())
        return Response(
            {"access_token": token, "token_type": "Bearer", "scope": scope, "created_at": now}
        )


class RevokeView(_OAuthView):
    def post(self, request: Request) -> Response:
        services.revoke(address=network_of(request), parameters=self.oauth_parameters())
        return Response({})


def _application(app: AppCard) -> dict[str, Any]:
    return {
        "id": str(app.id),
        "name": app.name,
        "website": app.website or None,
        "scopes": app.scopes,
        "redirect_uri": "\n".join(app.redirect_uris),
        "redirect_uris": app.redirect_uris,
        "vapid_key": vapid_key(),
    }
