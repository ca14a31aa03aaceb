"""The answers that oauthlib needs to check a request.

django-oauth-toolkit's own validator allows an app one grant type, refuses out-of-band codes, and
keeps codes in clear.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any, Final

from django.db.models.functions import Now
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from oauth2_provider.models import Grant
from oauthlib.common import Request
from oauthlib.oauth2 import AuthorizationCodeGrant, ClientCredentialsGrant, RequestValidator
from oauthlib.oauth2.rfc6749 import errors

from apps.accounts.models import Application
from apps.accounts.oauth import scopes
from apps.accounts.viewers import digest
from apps.core import formats
from apps.core.errors import DomainError

MAX_PARAMETER_LENGTH: Final = 2000
# oauthlib makes an attribute of any parameter, so it is given only these.
PARAMETERS: Final = (
    "client_id",
    "client_secret",
    "code",
    "code_challenge",
    "code_challenge_method",
    "code_verifier",
    "grant_type",
    "redirect_uri",
    "response_type",
    "scope",
    "state",
    "token",
)
_S256_CHALLENGE: Final = re.compile(r"[A-Za-z0-9_-]{43}")


class OAuthRefusal(DomainError):
    """`code` is one of RFC 6749's names for errors."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.status = 401 if code == "invalid_client" else 400


class _Validator(RequestValidator):  # type: ignore[misc]
    def validate_client_id(self, client_id: str, request: Request) -> bool:
        registered = Application.objects.filter(personal=False, registration__isnull=False)
        found = registered.filter(client_id=client_id or "").select_related("registration")
        request.client = found.first()
        return request.client is not None

    def authenticate_client(self, request: Request) -> bool:
        return self.validate_client_id(request.client_id, request) and constant_time_compare(
            digest(request.client_secret or ""), request.client.client_secret
        )

    def get_default_redirect_uri(self, client_id: str, request: Request) -> str | None:
        first, *others = request.client.redirect_uris.split()
        return None if others else str(first)

    def validate_redirect_uri(self, client_id: str, uri: str, request: Request) -> bool:
        return uri in request.client.redirect_uris.split()

    def validate_response_type(self, client_id: str, response_type: str, *rest: Any) -> bool:
        return response_type == "code"

    def validate_grant_type(self, *arguments: Any) -> bool:
        return True

    def get_default_scopes(self, client_id: str, request: Request) -> list[str]:
        return [scopes.DEFAULT_SCOPE]

    def validate_scopes(self, client_id: str, asked: Any, client: Any, request: Request) -> bool:
        request.scopes = scopes.parse(" ".join(asked))
        registered = client.registration.scopes.split()
        return bool(request.scopes) and all(scopes.covers(registered, s) for s in request.scopes)

    def validate_code(self, client_id: str, code: str, client: Any, request: Request) -> bool:
        # The lock lets only one of two requests spend a code.
        grants = Grant.objects.filter(application=client, expires__gt=Now()).select_for_update()
        request.grant = grants.filter(code=digest(code)).first()
        return request.grant is not None

    def confirm_redirect_uri(
        self, client_id: str, code: str, uri: str, client: Any, request: Request
    ) -> bool:
        return bool(uri == request.grant.redirect_uri)

    def is_pkce_required(self, client_id: str, request: Request) -> bool:
        """A verifier for a code without a challenge means that somebody removed the challenge."""
        return request.code_verifier is not None

    def get_code_challenge(self, code: str, request: Request) -> str | None:
        return request.grant.code_challenge or None

    def get_code_challenge_method(self, code: str, request: Request) -> str:
        return "S256"


_CODES: Final = AuthorizationCodeGrant(_Validator())
_APP_TOKENS: Final = ClientCredentialsGrant(_Validator())


def check_authorization(parameters: Mapping[str, str]) -> Request:
    request = _checked(_CODES.validate_authorization_request, parameters)
    if request.code_challenge and not (
        request.code_challenge_method == "S256"
        and _S256_CHALLENGE.fullmatch(request.code_challenge)
    ):
        raise OAuthRefusal("invalid_request", _("A code challenge must be made with S256."))
    return request


def check_token_request(parameters: Mapping[str, str]) -> Request:
    """For a code, the result has its `grant`, which stays locked until the transaction ends."""
    flow = _CODES if parameters.get("grant_type") == "authorization_code" else _APP_TOKENS
    return _checked(flow.validate_token_request, parameters)


def check_client(parameters: Mapping[str, str]) -> Request:
    return _checked(_CODES.validate_client_confidential, parameters)


def _checked(check: Callable[[Request], object], parameters: Mapping[str, str]) -> Request:
    given = {name: parameters[name] for name in PARAMETERS if parameters.get(name)}
    for name, value in given.items():
        if len(value) > MAX_PARAMETER_LENGTH or not value.isprintable():
            message = ngettext(
                "“%(name)s” must be at most %(count)d printable character.",
                "“%(name)s” must be at most %(count)d printable characters.",
                MAX_PARAMETER_LENGTH,
            )
            raise OAuthRefusal(
                "invalid_request", formats.fill(message, name=name, count=MAX_PARAMETER_LENGTH)
            )
    request = Request("", body=given)
    try:
        check(request)
    except errors.OAuth2Error as error:
        raise OAuthRefusal(error.error, _reason(error)) from None
    return request


def _reason(error: errors.OAuth2Error) -> str:
    """oauthlib leaves several errors without a description."""
    match error:
        case errors.InvalidClientError():
            return _("The app is not registered here, or its secret is wrong.")
        case errors.InvalidClientIdError():
            return _("The app is not registered here.")
        case errors.MismatchingRedirectURIError():
            return _("The redirect URI is not the one that the app gave earlier.")
        case errors.InvalidScopeError():
            return _("The app asks for a scope that it did not register.")
        case errors.MissingClientIdError():
            return _("The request does not name its app.")
        case errors.InvalidGrantError():
            return _("The code is wrong, used or expired, or its verifier does not match.")
        case errors.UnsupportedGrantTypeError():
            return _("The grant type must be authorization_code or client_credentials.")
        case errors.UnsupportedResponseTypeError() | errors.UnauthorizedClientError():
            return _("The response type must be “code”.")
    return str(error.description)
