"""The web app manifest, the favicon, the site's menu and the list of keyboard shortcuts."""

from typing import Final

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.urls import path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from apps.core.site import get_site
from apps.core.view_policy import view_policy
from apps.web.decorators import open_to_everyone
from apps.web.views import share_target

ICON_SIZES: Final = (192, 512)


@open_to_everyone
@view_policy(in_no_language=True)
@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    site = get_site()
    look = site.appearance
    own = [(look.icon_url, 192, "any"), (look.large_icon_url, 512, "any")]
    own.append((look.maskable_icon_url, 512, "maskable"))
    roosts = [
        (static(f"img/icon-{size}.png"), size, purpose)
        for size in ICON_SIZES
        for purpose in ("any", "maskable")
    ]
    icons = [
        {"src": url, "sizes": f"{size}x{size}", "purpose": purpose}
        for url, size, purpose in (own if look.icon_url else roosts)
    ]
    content = {
        "name": site.name,
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#f6f1e8",
        "theme_color": look.accent or "#fffdf9",
        "icons": icons,
        "share_target": share_target.manifest_entry(),
    }
    return JsonResponse(content, content_type="application/manifest+json")


@open_to_everyone
@view_policy(in_no_language=True)
@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(get_site().appearance.icon_url or static("img/icon-192.png"))


@require_safe
def page(request: HttpRequest, template: str) -> HttpResponse:
    return render(request, template)


urlpatterns = [
    path("manifest.webmanifest", manifest, name="manifest"),
    path("favicon.ico", favicon),
    path("menu", page, {"template": "panels/site_menu.html"}, name="menu"),
    path("keys", page, {"template": "panels/keys.html"}, name="keys"),
]
