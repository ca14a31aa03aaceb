"""The default avatars and banners as PNG, for apps that cannot draw SVG."""

from collections.abc import Callable
from typing import Final

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from resvg_py import svg_to_bytes

from apps.web import birds
from apps.web.filters import DAY

AVATAR_WIDTH: Final = 256
BANNER_WIDTH: Final = 900


@require_safe
@cache_control(public=True, max_age=365 * DAY, immutable=True)
def bitmap(
    request: HttpRequest, user_id: int, draw: Callable[[int], str], width: int
) -> HttpResponse:
    png = svg_to_bytes(draw(user_id), width=width, skip_system_fonts=True)
    return HttpResponse(png, "image/png")


urlpatterns = [
    path("avatars/<row:user_id>.png", bitmap, {"draw": birds.avatar, "width": AVATAR_WIDTH}),
    path("banners/<row:user_id>.png", bitmap, {"draw": birds.banner, "width": BANNER_WIDTH}),
]
