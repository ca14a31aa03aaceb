from typing import Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from apps.accounts.request_language import asked_for
from apps.core import languages
from apps.core.site import last_read_language
from apps.core.view_policy import policy_of
from apps.web.context import known_viewer
from apps.web.middleware.api_shortcuts import API_ROOT
from apps.web.middleware.base import Middleware

# A copy of the member's setting, for the error pages, which cannot ask the database. Unlike the
# switch's cookie it counts only beside a sign-in, so a shared computer's next user is unaffected.
MEMBERS_COOKIE: Final = "member_language"


class LanguageMiddleware(Middleware):
    """Starts a request in the language that needs no query. Reading the viewer then settles it.

    Django's LocaleMiddleware knows neither a member's setting nor a default that an admin sets.
    """

    def __call__(self, request: HttpRequest) -> HttpResponse:
        cookies = request.COOKIES if "HTTP_COOKIE" in request.META else {}
        copy = cookies.get(settings.SESSION_COOKIE_NAME) and cookies.get(MEMBERS_COOKIE)
        code = (copy and languages.closest(copy)) or asked_for(request) or last_read_language()
        translation.activate(code)
        try:
            response = self.get_response(request)
        finally:
            translation.deactivate()
        match = request.resolver_match
        if "no-store" in response.headers.get("Cache-Control", ""):
            _keep_copy(request, response)
        elif request.path_info.startswith(API_ROOT):
            patch_vary_headers(response, ["Accept-Language"])
        elif not (match and policy_of(match.func).in_no_language):
            patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response


def _keep_copy(request: HttpRequest, response: HttpResponse) -> None:
    viewer = known_viewer(request)
    if viewer is None or viewer.chosen_language == request.COOKIES.get(MEMBERS_COOKIE, ""):
        return
    if viewer.chosen_language:
        set_language_cookie(response, MEMBERS_COOKIE, viewer.chosen_language)
    else:
        response.delete_cookie(MEMBERS_COOKIE, samesite="Lax")


def set_language_cookie(response: HttpResponse, name: str, code: str) -> None:
    response.set_cookie(
        name,
        code,
        max_age=settings.LANGUAGE_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
