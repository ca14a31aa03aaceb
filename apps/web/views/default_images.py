"""The default avatars and banners. Any id has them, so they tell nobody who is a member."""

from collections.abc import Callable
from typing import Final

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from resvg_py import svg_to_bytes

from apps.core.view_policy import view_policy
from apps.web import default_avatars
from apps.web.decorators import open_to_everyone
from apps.web.filters import DAY

AVATAR_WIDTH: Final = 256
BANNER_WIDTH: Final = 900


@open_to_everyone
@view_policy(in_no_language=True)
@require_safe
@cache_control(public=True, max_age=365 * DAY, immutable=True)
def default_image(
    request: HttpRequest, user_id: int, draw: Callable[[int], str], width: int | None = None
) -> HttpResponse:
    """With a `width` it is a PNG, for apps that cannot draw SVG."""
    svg = draw(user_id)
    if width is None:
        return HttpResponse(svg, "image/svg+xml")
    return HttpResponse(svg_to_bytes(svg, width=width, skip_system_fonts=True), "image/png")


urlpatterns = [
    path(
        "avatars/<id:user_id>.svg",
        default_image,
        {"draw": default_avatars.avatar},
        name="default_avatar",
    ),
    path(
        "banners/<id:user_id>.svg",
        default_image,
        {"draw": default_avatars.banner},
        name="default_banner",
    ),
    path(
        "avatars/<id:user_id>.png",
        default_image,
        {"draw": default_avatars.avatar, "width": AVATAR_WIDTH},
        name="default_avatar_png",
    ),
    path(
        "banners/<id:user_id>.png",
        default_image,
        {"draw": default_avatars.banner, "width": BANNER_WIDTH},
        name="default_banner_png",
    ),
]
