"""The language in which a request is answered, on pages and in both APIs."""

from django.conf import settings
from django.http import HttpRequest
from django.utils import translation
from msgspec.structs import replace

from apps.accounts.viewers import Viewer
from apps.core import languages


def switched_to(request: HttpRequest) -> str:
    """Empty if this browser has not used the visitor's switch."""
    cookie = "HTTP_COOKIE" in request.META and request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
    return languages.closest(cookie) if cookie else ""


def asked_for(request: HttpRequest) -> str:
    """By the browser's switch, or else by Accept-Language. Empty if by neither."""
    if code := switched_to(request):
        return code
    return languages.from_header(request.META.get("HTTP_ACCEPT_LANGUAGE", ""))


def activate_for(request: HttpRequest, viewer: Viewer) -> Viewer:
    """Settle the language once the viewer is known, and return a viewer who has it."""
    code = viewer.chosen_language or asked_for(request) or viewer.language
    if code != translation.get_language():
        translation.activate(code)
    return viewer if code == viewer.language else replace(viewer, language=code)
