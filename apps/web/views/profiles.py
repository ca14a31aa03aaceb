from collections.abc import Callable
from functools import partial
from typing import Any, Final

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_safe

from apps.bots.selectors import operator_of
from apps.comments.selectors import user_comments
from apps.core.paging import PageRequest
from apps.follows.selectors import followers, following, get_user, get_user_named
from apps.tweets.selectors import profile_tweets, user_timeline
from apps.web.context import viewer_of
from apps.web.converters import linked_member_id

# Each further tab's list, and the template that draws it.
_TABS: Final[dict[str, tuple[Callable[..., Any], str]]] = {
    "comments": (user_comments, "profiles/profile.html"),
    "media": (partial(user_timeline, only_media=True), "profiles/profile.html"),
    "followers": (followers, "profiles/people.html"),
    "following": (following, "profiles/people.html"),
}


@require_safe
def profile(request: HttpRequest, username: str, tab: str) -> HttpResponse:
    viewer = viewer_of(request)
    if "u" in request.GET:
        user = get_user(viewer=viewer, user_id=linked_member_id(username, request.GET.get("u")))
    else:
        user = get_user_named(viewer=viewer, username=username)
    if user.username.lower() != username.lower() or "u" in request.GET:
        return redirect(_route_name(tab), user.username)
    wanted = PageRequest.from_query(request.GET)
    if tab:
        selector, template = _TABS[tab]
        page, pinned = selector(viewer=viewer, user_id=user.id, page=wanted), None
    else:
        template = "profiles/profile.html"
        page, pinned = profile_tweets(viewer=viewer, user=user, page=wanted)
    context = {"user": user, "tab": tab, "page": page, "entries": page.results}
    if user.bot:
        context["operator"] = operator_of(viewer=viewer, bot_id=user.id)
    if pinned:
        # The pinned tweet shows above the first page, so the list leaves it out.
        others = [card for card in page.results if (card.retweet_of or card).id != pinned.id]
        context |= {"entries": others, "pinned": None if wanted.cursor else pinned}
    return render(request, template, context)


def _route_name(tab: str) -> str:
    return f"profile_{tab}" if tab else "profile"


urlpatterns = [
    path(f"@<handle:username>/{tab}".rstrip("/"), profile, {"tab": tab}, name=_route_name(tab))
    for tab in ("", *_TABS)
]
