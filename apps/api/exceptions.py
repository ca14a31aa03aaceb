"""Turns exceptions into error responses."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.conf import settings
from django.core import exceptions as django_errors
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from rest_framework.exceptions import (
    APIException,
    NotAuthenticated,
    UnsupportedMediaType,
    ValidationError,
)
from rest_framework.response import Response

from apps.core import formats
from apps.core.errors import DomainError, Invalid, NotFound


class Gone(DomainError):
    status = 410


@contextmanager
def missing_as_gone() -> Iterator[None]:
    """For loading what a request created. A repeat of the request may find it deleted."""
    try:
        yield
    except NotFound:
        raise Gone(_("This was posted, and has been deleted since.")) from None


@contextmanager
def naming_nested_field() -> Iterator[None]:
    """For a serializer inside another. An error names the outer field, and its text the inner."""
    try:
        yield
    except ValidationError as error:
        found = client_error(error)
        assert found
        raise ValidationError(f"{found.field}: {found.message}") from None


class ClientError(NamedTuple):
    """What to tell the client, before either API has given it a form."""

    status: int
    message: str
    field: str | None = None  # Set for invalid input.
    headers: dict[str, str] | None = None


def client_error(error: Exception) -> ClientError | None:
    """None for a fault of the server's, which is left to the middleware."""
    match error:
        case Invalid():
            return ClientError(error.status, error.message, field=error.field)
        case DomainError() if error.retry_after:
            headers = {"Retry-After": str(error.retry_after)}
            return ClientError(error.status, error.message, headers=headers)
        case DomainError():
            return ClientError(error.status, error.message)
        case ValidationError(detail=dict(fields)):
            # Like a service, a serializer reports one field at a time.
            field, detail = next(iter(fields.items()))
            return ClientError(error.status_code, _first_message(detail), field=str(field))
        case APIException():
            challenge = getattr(error, "auth_header", None)
            headers = {"WWW-Authenticate": challenge} if challenge else {}
            return ClientError(error.status_code, _explain(error), headers=headers)
        case django_errors.RequestDataTooBig():
            message = ngettext(
                "The body is too large. Apart from files, the limit is %(count)d byte.",
                "The body is too large. Apart from files, the limit is %(count)d bytes.",
                settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            )
            return ClientError(
                413, formats.fill(message, count=settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
            )
        case django_errors.TooManyFieldsSent() | django_errors.TooManyFilesSent():
            return ClientError(400, _("The request has too many fields."))
        case django_errors.BadRequest():
            return ClientError(400, str(error))
        case django_errors.PermissionDenied():
            return ClientError(403, str(error))
    return None


def _first_message(detail: Any) -> str:
    """DRF nests messages in lists, and those of a list's items in a dict."""
    while isinstance(detail, dict | list):
        detail = next(iter(detail.values() if isinstance(detail, dict) else detail))
    return str(detail)


def _explain(error: APIException) -> str:
    """Where DRF's own message does not say what to do, this does."""
    if error.get_codes() == NotAuthenticated.default_code:
        return _("This needs a token. Send one as “Authorization: Bearer TOKEN”.")
    if isinstance(error, UnsupportedMediaType):
        hint = _("Send application/json or a form, and files as multipart/form-data.")
        return f"{error.detail} {hint}"
    return _first_message(error.detail)


def exception_handler(exception: Exception, context: dict[str, Any]) -> Response | None:
    if (error := client_error(exception)) is None:
        return None
    body = {error.field: [error.message]} if error.field else {"detail": error.message}
    return Response(body, error.status, headers=error.headers)
