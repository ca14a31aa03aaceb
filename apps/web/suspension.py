"""What is left of the site for a suspended member. Every page that is not listed here is shut.

The APIs refuse a suspended member's token themselves.
"""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from apps.moderation.notices import SANCTIONS_PATH
from apps.web import errors
from apps.web.context import is_htmx, viewer_of

# Each matches a whole path.
OPEN_PATHS: Final = (
    rf"{SANCTIONS_PATH}.*",
    r"/settings/(export|delete)/.*",
    r"/accounts/(login|logout|reauthenticate)/",
    r"/about",
    r"/admin/.*",  # Its own door is shut to the suspended.
    r"/(healthz|readyz)",
    r"/(favicon\.ico|manifest\.webmanifest)",
    r"/(avatars|banners)/\d+\.\w+",  # Drawn from the number alone, and so without a query.
    r"/api/.*",
)
_is_open: Final = re.compile("|".join(OPEN_PATHS)).fullmatch


class SuspensionMiddleware:
    """It reads the suspension off the viewer, which the page is about to need anyway."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponse | None:
        if _is_open(request.path_info) or settings.SESSION_COOKIE_NAME not in request.COOKIES:
            return None
        try:
            if not viewer_of(request).suspended:
                return None
        except errors.DATABASE_DOWN:
            return errors.unavailable(request)
        if request.method in ("GET", "HEAD") and not is_htmx(request):
            return HttpResponseRedirect(SANCTIONS_PATH)
        message = _("Your account is suspended.")
        return errors.error_response(request, HTTPStatus.FORBIDDEN, message, keep_draft=True)
