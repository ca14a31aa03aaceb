from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from apps.accounts.selectors import member_ids, renamed_to
from apps.comments.selectors import user_comments
from apps.core.errors import NotFound
from apps.core.paging import PageRequest, parse_number
from apps.follows.cards import UserCard
from apps.follows.selectors import followers, following, get_user
from apps.tweets.selectors import pinned_tweet, user_timeline
from apps.web.context import viewer_of


def _media(**arguments: Any) -> Any:
    return user_timeline(only_media=True, **arguments)


# Each tab's list, and the template that draws it.
_TABS: dict[str, tuple[Callable[..., Any], str]] = {
    "": (user_timeline, "profiles/profile.html"),
    "/comments": (user_comments, "profiles/profile.html"),
    "/media": (_media, "profiles/profile.html"),
    "/followers": (followers, "profiles/people.html"),
    "/following": (following, "profiles/people.html"),
}


@require_safe
def profile(request: HttpRequest, username: str, tab: str) -> HttpResponse:
    viewer = viewer_of(request)
    user = _member(request, username)
    if user.username.lower() != username.lower() or "u" in request.GET:
        return HttpResponseRedirect(user.url + tab)
    selector, template = _TABS[tab]
    wanted = PageRequest.from_query(request.GET)
    page = selector(viewer=viewer, user_id=user.id, page=wanted)
    shows_pin = not tab and not wanted.cursor
    pinned = pinned_tweet(viewer=viewer, user_id=user.id) if shows_pin else None
    return render(request, template, {"user": user, "tab": tab, "page": page, "pinned": pinned})


def _member(request: HttpRequest, username: str) -> UserCard:
    """A mention's link names its member by id, since the handle may have changed hands."""
    if "u" in request.GET:
        user_id: int | None = parse_number("u", request.GET["u"])
    else:
        user_id = member_ids([username]).get(username.lower()) or renamed_to(username)
    if user_id is None:
        raise NotFound
    return get_user(viewer=viewer_of(request), user_id=user_id)


urlpatterns = [
    path(f"@<handle:username>{tab}", profile, {"tab": tab}, name=f"profile{tab.replace('/', '_')}")
    for tab in _TABS
]
