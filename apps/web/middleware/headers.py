from typing import Final

from django.http import HttpRequest, HttpResponse
from isal import isal_zlib

from apps.core.view_policy import policy_of
from apps.web import csp
from apps.web.middleware.base import Middleware

# ISA-L compresses a timeline as well as zlib's quickest level does, in a sixth of the time.
GZIP_LEVEL: Final = 2
GZIP_FORMAT: Final = 16 + isal_zlib.MAX_WBITS


class HeadersMiddleware(Middleware):
    """Sets the headers for browsers' security and for caches, and compresses pages."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        headers, match = response.headers, request.resolver_match
        content_type = headers.get("Content-Type", "")
        is_page = content_type.startswith("text/html")
        if content_type != "application/json":  # With `nosniff`, no browser runs or draws JSON.
            headers.setdefault(csp.HEADER, csp.DEFAULT_POLICY)
        if match and policy_of(match.func).in_oauth_popup:
            # One page with Django's default, `same-origin`, cuts a pop-up off from its app.
            headers["Cross-Origin-Opener-Policy"] = "unsafe-none"
        if hasattr(request, "session") and request.session.accessed:
            # On Back a browser shows a `no-cache` page as it was, and asks again for a `no-store`.
            caching = "private, no-store" if is_page else "private, no-cache"
            headers.setdefault("Cache-Control", caching)
        if is_page and not response.streaming:
            _compress(request, response)
        return response


def _compress(request: HttpRequest, response: HttpResponse) -> None:
    vary = response.get("Vary")
    response["Vary"] = f"{vary}, Accept-Encoding" if vary else "Accept-Encoding"
    if response.content and "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        response.content = body = isal_zlib.compress(response.content, GZIP_LEVEL, GZIP_FORMAT)
        response["Content-Encoding"] = "gzip"
        response["Content-Length"] = str(len(body))
