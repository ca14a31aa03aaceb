"""Helpers that read a request, for views and templates."""

import re
from typing import Any, Final, cast

from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from markupsafe import Markup

from apps.accounts.request_language import activate_for
from apps.accounts.sessions import SessionStore
from apps.accounts.viewers import SiteSettings, Viewer
from apps.core.appearance import AppearanceCard
from apps.messaging.selectors import unread as unread_messages
from apps.moderation.selectors import MOST_COUNTED, work_waiting
from apps.notifications.queries.reading import MOST_UNREAD_COUNTED
from apps.notifications.selectors import unread_count

_CSRF_FIELD: Final = Markup('<input type="hidden" name="csrfmiddlewaretoken" value="%s">')
_last_read = {"site": SiteSettings()}


def viewer_of(request: HttpRequest) -> Viewer:
    """Who is asking, read once a request. Much cheaper than `request.user`."""
    viewer = known_viewer(request)
    if viewer is None:
        read = cast("SessionStore", request.session).viewer()
        viewer = vars(request)["viewer"] = activate_for(request, read)
        _last_read["site"] = viewer.site
    return viewer


def site_name() -> str:
    """The name that this process last read with a viewer, so that error pages need no query."""
    return _last_read["site"].name


def appearance() -> AppearanceCard:
    """Like `site_name`."""
    return _last_read["site"].appearance


def known_viewer(request: HttpRequest) -> Viewer | None:
    """The viewer if this request has read it already, and else None. It makes no query."""
    return vars(request).get("viewer")


def is_htmx(request: HttpRequest) -> bool:
    """Whether a script sent the request. It gets a fragment, or an error as one plain sentence."""
    return "HTTP_HX_REQUEST" in request.META


def shown_path(request: HttpRequest) -> str:
    """The path of the page from which htmx asks."""
    address = request.headers.get("HX-Current-URL", "")
    return re.sub(r"^https?://[^/]*|[?#].*", "", address)


def next_url(request: HttpRequest, default: str | None = None) -> str:
    """Where the form or link says to go afterwards, provided that it is a path on this site."""
    url = request.POST.get("next") or request.GET.get("next") or ""
    is_path = url.startswith("/") and url.isprintable()
    if is_path and url_has_allowed_host_and_scheme(url, None):
        return url
    return default or reverse("home")


def csrf_field(request: HttpRequest) -> Markup:
    """Masking a token is slow, so all the forms on a page share one."""
    if "csrf_field" not in vars(request):
        vars(request)["csrf_field"] = _CSRF_FIELD % get_token(request)
    return cast("Markup", vars(request)["csrf_field"])


def unread_badge(viewer: Viewer) -> int | str:
    unread = unread_count(viewer=viewer) if viewer.may_have_unread else 0
    return f"{unread}+" if unread >= MOST_UNREAD_COUNTED else unread


def page_context(request: HttpRequest) -> dict[str, Any]:
    """The context processor for templates/site/layout.html."""
    viewer = viewer_of(request)
    waiting = work_waiting(viewer)
    return {
        "viewer": viewer,
        "unread": unread_badge(viewer),
        "unread_messages": unread_messages(viewer=viewer),
        "waiting": f"{MOST_COUNTED - 1}+" if waiting >= MOST_COUNTED else waiting,
        "messages": get_messages(request),
    }
