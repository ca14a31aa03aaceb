from collections.abc import Callable
from typing import Final

from django.http import HttpRequest, HttpResponse

# Every page that connecting an app can pass through.
_FLOW: Final = ("/oauth/", "/accounts/")


class PopUpMiddleware:
    """Web apps sign in through a pop-up. One page that isolates itself cuts it off for good."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if request.path_info.startswith(_FLOW):
            response["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response
