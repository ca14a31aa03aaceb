"""Every refusal and failure becomes a response here. None of this touches the database."""

import logging
import sys
from http import HTTPStatus
from typing import Final

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.core import formats
from apps.core.disk import has_room, is_full_disk
from apps.core.errors import DiskFull, DomainError, NotFound
from apps.core.view_policy import policy_for
from apps.web.context import is_htmx, known_viewer

logger = logging.getLogger(__name__)

DATABASE_DOWN: Final = (OperationalError, InterfaceError)
# About as long as PostgreSQL takes to restart.
DATABASE_RETRY_SECONDS: Final = 5
# allauth does not say when its limit ends. Most of its windows are this long.
SIGN_IN_RETRY_SECONDS: Final = 300

_TITLES: Final = {
    400: gettext_lazy("That did not work"),
    401: gettext_lazy("Sign in first"),
    403: gettext_lazy("That is not allowed"),
    404: gettext_lazy("Nothing perches here"),
    405: gettext_lazy("That does not work here"),
    408: gettext_lazy("That took too long"),
    413: gettext_lazy("That is too large"),
    429: gettext_lazy("A little slower, please"),
    500: gettext_lazy("Something broke"),
    503: gettext_lazy("Back in a moment"),
    507: gettext_lazy("The site has no room"),
}


def error_response(
    request: HttpRequest,
    status: int,
    message: str,
    *,
    title: str = "",
    retry_after: int | None = None,
    keep_draft: bool = False,
) -> HttpResponse:
    """JSON for the API, one sentence for a script, and otherwise a page."""
    response: HttpResponse
    policy = policy_for(request)
    if policy.is_api:
        response = JsonResponse({policy.error_key: message}, status=status)
    elif is_htmx(request):
        response = HttpResponse(message, "text/plain; charset=utf-8", status)
    else:
        context = {
            "request": request,
            "viewer": known_viewer(request) if status < 500 else None,
            "status": status,
            "title": title or _TITLES.get(status, _TITLES[400]),
            "message": message,
            "draft": request.POST if keep_draft and policy.has_draft else None,
        }
        response = HttpResponse(render_to_string("error.html", context), status=status)
    if retry_after is not None:
        response["Retry-After"] = retry_after
    response["Cache-Control"] = "no-store"
    return response


def refusal(request: HttpRequest, error: DomainError) -> HttpResponse:
    if isinstance(error, NotFound):
        return not_found(request)
    return error_response(
        request, error.status, error.message, retry_after=error.retry_after, keep_draft=True
    )


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return error_response(request, 413, _("The request holds too much text."))
    if isinstance(exception, DisallowedHost):
        message = _(
            "This site does not answer to this address. If you run it, set ROOST_URL to the "
            "address that people type, such as https://roost.example.org, and start it again."
        )
        return error_response(request, 400, message, title=_("Unknown address"))
    return error_response(request, 400, _("The request was malformed. Go back and try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, _("Your account may not do this."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    get_token(request)  # Replaces a lost cookie, so that the next try can succeed.
    message = _("The form had expired, or cookies are off, so nothing was sent. Try again.")
    return error_response(request, 403, message, title=_("The form had expired"), keep_draft=True)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    message = _("Not found. It may have been deleted, or not be yours to see.")
    return error_response(request, 404, message, keep_draft=True)


def method_not_allowed(request: HttpRequest, allowed: str) -> HttpResponse:
    message = _("This address cannot be used in this way. Go back and use the page's own buttons.")
    response = error_response(request, 405, message)
    response["Allow"] = allowed
    return response


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    message = _("The request is over the limit of %(count)d MB. Go back and send less.")
    return error_response(request, 413, formats.fill(message, count=limit // 1_000_000))


def too_many_requests(request: HttpRequest) -> HttpResponse:
    message = _("Too many attempts. Wait a few minutes, then try again.")
    return error_response(request, 429, message, retry_after=SIGN_IN_RETRY_SECONDS)


def disk_full(request: HttpRequest) -> HttpResponse:
    logger.warning("A disk is full: %s", str(sys.exception()).partition("\n")[0])
    return refusal(request, DiskFull())


def unavailable(request: HttpRequest) -> HttpResponse:
    # PostgreSQL stops when it cannot write its log, and Roost's own is on the data folder's disk.
    if request.method not in ("GET", "HEAD") and not has_room(0):
        return disk_full(request)
    message = _("The site cannot reach its database. Try again in a few seconds.")
    return error_response(
        request, 503, message, retry_after=DATABASE_RETRY_SECONDS, keep_draft=True
    )


def server_error(request: HttpRequest) -> HttpResponse:
    if is_full_disk(sys.exception()):
        return disk_full(request)
    if isinstance(sys.exception(), DATABASE_DOWN):
        return unavailable(request)
    message = _("The fault is the site's, and it has been logged. Try again in a moment.")
    return error_response(request, HTTPStatus.INTERNAL_SERVER_ERROR, message, keep_draft=True)
