"""The site's own stylesheet, logos and icons. The sign-in page shows them, so anybody may."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from apps.branding.selectors import file_of, get_appearance
from apps.core.view_policy import view_policy
from apps.web.decorators import open_to_everyone
from apps.web.filters import DAY


@open_to_everyone
@view_policy(in_no_language=True)
@require_safe
def branding(request: HttpRequest, name: str) -> HttpResponse:
    """An address from before a change still works, since pages and installed apps hold it."""
    appearance = get_appearance()
    content_type = "text/css" if name.endswith(".css") else "image/png"
    is_current = request.GET.get("v") == appearance.version
    caching = f"public, max-age={365 * DAY}, immutable" if is_current else "no-cache"
    return HttpResponse(file_of(appearance, name), content_type, headers={"Cache-Control": caching})


urlpatterns = [path("branding/<name>", branding, name="branding")]
