from http import HTTPStatus
from typing import Final

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from apps.announcements.selectors import announcements
from apps.core.inputs import parse_number
from apps.core.paging import PageRequest
from apps.directory.selectors import recent_tweets, suggestions
from apps.moderation.permissions import is_administrator
from apps.timelines.highlights import dismiss_while_away, may_have_been_away, while_away
from apps.timelines.markers import set_marker
from apps.tweets import selectors
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.home_pages import home_page

LANDING_PAGE: Final = PageRequest(limit=10)
PEOPLE_FOR_A_NEWCOMER: Final = 6
TWEETS_FOR_A_NEWCOMER: Final = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if not viewer.is_authenticated:
        page = selectors.public_timeline(viewer=viewer, page=LANDING_PAGE)
        return render(request, "timelines/landing.html", {"page": page})
    shown = home_page(viewer, request.GET)
    page = shown.page
    context: dict[str, object] = {"home": shown, "page": page}
    if viewer.has_announcements and not is_htmx(request):
        context["announcements"] = announcements(viewer=viewer)
    # All of Home is on this page, and nobody else is in it.
    if shown.is_top and not page.cursor and all(c.author.id == viewer.id for c in page.results):
        context |= {
            "is_bare": True,
            "people": suggestions(viewer=viewer, limit=PEOPLE_FOR_A_NEWCOMER),
            "recent": recent_tweets(viewer=viewer, limit=TWEETS_FOR_A_NEWCOMER),
            "may_invite": is_administrator(viewer),
        }
    if shown.is_top and not shown.resumes:
        context["away"] = while_away(viewer=viewer) if may_have_been_away(viewer) else []
        context["invites_to_mail"] = viewer.invited_to_mail and bool(settings.EMAIL_URL)
    return render(request, "timelines/home.html", context)


@sign_in_required
@require_POST
def dismiss_away(request: HttpRequest) -> HttpResponse:
    dismiss_while_away(actor=viewer_of(request))
    return redirect("home")


@sign_in_required
@require_POST
def marker(request: HttpRequest) -> HttpResponse:
    """Only a reader who `resumes` further down takes it back. An old tab must not."""
    viewer, form = viewer_of(request), request.POST
    last_read_id = parse_number("last_read_id", form.get("last_read_id", ""))
    # Somebody else may have signed in since the page was drawn.
    if form.get("member") in (None, str(viewer.id)):
        set_marker(actor=viewer, last_read_id=last_read_id, forward_only="resumes" not in form)
    return HttpResponse(status=HTTPStatus.NO_CONTENT) if is_htmx(request) else redirect("home")


@require_safe
def public(request: HttpRequest) -> HttpResponse:
    wanted = PageRequest.from_query(request.GET)
    page = selectors.public_timeline(viewer=viewer_of(request), page=wanted)
    return render(request, "timelines/public.html", {"page": page})


@sign_in_required
@require_safe
def bookmarks(request: HttpRequest) -> HttpResponse:
    page = selectors.bookmarks(viewer=viewer_of(request), page=PageRequest.from_query(request.GET))
    return render(request, "timelines/bookmarks.html", {"page": page})


urlpatterns = [
    path("", home, name="home"),
    path("marker", marker, name="marker"),
    path("away/dismiss", dismiss_away, name="dismiss_away"),
    path("public", public, name="public"),
    path("bookmarks", bookmarks, name="bookmarks"),
]
