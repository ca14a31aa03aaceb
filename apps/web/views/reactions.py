"""The buttons on cards. A form sends the state that it wants, so a repeat changes nothing."""

from collections.abc import Callable
from http import HTTPStatus
from typing import Final

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.http import require_POST

from apps.comments import services as comments
from apps.follows import services as follows
from apps.follows.selectors import get_user
from apps.tweets import services as tweets
from apps.web.context import is_htmx, next_url, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.jinja import render_macro

Service = Callable[..., None]

_TOGGLES: Final[dict[str, tuple[Service, Service]]] = {
    "tweets/<id:tweet_id>/like": (tweets.like_tweet, tweets.unlike_tweet),
    "tweets/<id:tweet_id>/retweet": (tweets.retweet, tweets.undo_retweet),
    "tweets/<id:tweet_id>/bookmark": (tweets.bookmark_tweet, tweets.unbookmark_tweet),
    "tweets/<id:tweet_id>/pin": (tweets.pin_tweet, tweets.unpin_tweet),
    "comments/<id:comment_id>/like": (comments.like_comment, comments.unlike_comment),
}


@sign_in_required
@require_POST
def toggle(request: HttpRequest, on: Service, off: Service, **target: int) -> HttpResponse:
    _chosen(request, on, off)(actor=viewer_of(request), **target)
    if is_htmx(request):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    [post_id] = target.values()
    return HttpResponseRedirect(f"{next_url(request)}#p{post_id}")


@sign_in_required
@require_POST
def follow(request: HttpRequest, user_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    _chosen(request, follows.follow, follows.unfollow)(actor=viewer, user_id=user_id)
    place = request.GET.get("place", "list")
    if not is_htmx(request):
        anchor = f"#follow-list-{user_id}" if place == "list" else ""
        return HttpResponseRedirect(next_url(request) + anchor)
    user = get_user(viewer=viewer, user_id=user_id)
    return HttpResponse(render_macro("macros/people.html", "followed", user, viewer, place))


def _chosen(request: HttpRequest, on: Service, off: Service) -> Service:
    return off if request.POST.get("to") == "off" else on


urlpatterns = [
    *(
        path(route, toggle, {"on": on, "off": off}, name=on.__name__)
        for route, (on, off) in _TOGGLES.items()
    ),
    path("people/<id:user_id>/follow", follow, name="follow"),
]
