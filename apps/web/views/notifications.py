from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from apps.core.inputs import parse_number
from apps.core.paging import PageRequest
from apps.notifications import selectors, services
from apps.web.context import is_htmx, unread_badge, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.jinja import render_macro


@sign_in_required
@require_safe
def notifications(request: HttpRequest) -> HttpResponse:
    """Marks nothing as read, since a browser may fetch a page that nobody looks at."""
    viewer = viewer_of(request)
    page = selectors.notifications(viewer=viewer, page=PageRequest.from_query(request.GET))
    # Seeing the first page marks them all, so the link to the next carries what had been read.
    if "read" in request.GET:
        read_id = parse_number("read", request.GET["read"])
        for card in page.results:
            card.unread = card.id > read_id
    else:
        read_id = selectors.read_up_to(viewer=viewer)
    return render(request, "notifications/list.html", {"page": page, "read_id": read_id})


@sign_in_required
@require_POST
def read(request: HttpRequest) -> HttpResponse:
    """The page names the newest one that it showed, so later ones stay unread."""
    up_to_id = parse_number("up_to_id", request.POST.get("up_to_id", ""))
    services.mark_read(actor=viewer_of(request), up_to_id=up_to_id)
    if not is_htmx(request):
        return redirect("notifications")
    unread = unread_badge(viewer_of(request))
    return HttpResponse(render_macro("notifications/parts.html", "badge", unread))


urlpatterns = [
    path("notifications", notifications, name="notifications"),
    path("notifications/read", read, name="read_notifications"),
]
