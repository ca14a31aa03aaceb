"""Who may open a page. The APIs have permission classes for the same two rules."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from apps.accounts import destinations
from apps.core.view_policy import policy_of
from apps.web import errors
from apps.web.context import is_htmx, known_viewer, viewer_of
from apps.web.decorators import View, ask_to_sign_in
from apps.web.middleware.base import Middleware


class AccessMiddleware(Middleware):
    """Closes every page by default: to visitors on a members-only site, and to suspended members.

    A view opts out with `login_not_required`, and with `view_policy(open_to_suspended=True)`. Both
    rules read the viewer, which a page needs anyway, so they cost no statement. So does the rule
    for a required second factor, from which `open_without_second_factor` opts out.
    """

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        viewer = known_viewer(request)
        if viewer and viewer.site.members_only and "public" in response.get("Cache-Control", ""):
            # A shared cache would hand it to visitors.
            response["Cache-Control"] = "private, no-cache"
        return response

    def process_view(self, request: HttpRequest, view: View, *args: Any) -> HttpResponse | None:
        policy = policy_of(view)
        if policy.is_api:
            return None
        has_session = settings.SESSION_COOKIE_NAME in request.COOKIES
        try:
            is_closed = getattr(view, "login_required", True)
            if is_closed or not policy.in_no_language:
                viewer = viewer_of(request)  # This settles the language for the view.
                if is_closed and viewer.site.members_only and not viewer.is_authenticated:
                    return ask_to_sign_in(request)
            if has_session and not policy.open_to_suspended and viewer_of(request).suspended:
                return _refuse_suspended(request)
            is_gated = has_session and not policy.open_without_second_factor
            if is_gated and viewer_of(request).owes_second_factor:
                return _ask_for_second_factor(request)
        except errors.DATABASE_DOWN:
            return errors.unavailable(request)
        return None


def _refuse_suspended(request: HttpRequest) -> HttpResponse:
    if request.method in ("GET", "HEAD") and not is_htmx(request):
        return redirect("settings_standing")
    message = _("Your account is suspended.")
    return errors.error_response(request, HTTPStatus.FORBIDDEN, message, keep_draft=True)


def _ask_for_second_factor(request: HttpRequest) -> HttpResponse:
    is_page = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    if request.method in ("GET", "HEAD") and is_page and not is_htmx(request):
        here = "/" + request.get_full_path().lstrip("/")
        destinations.remember(request, viewer_of(request).username, here)
        return redirect("mfa_index")
    message = _("This site now requires a second factor of you. Set one up, then try again.")
    return errors.error_response(request, HTTPStatus.FORBIDDEN, message, keep_draft=True)
