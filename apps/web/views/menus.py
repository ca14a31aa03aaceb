"""What lies behind a card's "More" button, deleting included."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from apps.comments import services as comment_services
from apps.comments.selectors import get_comment
from apps.follows.selectors import get_user
from apps.tweets import services as tweet_services
from apps.tweets.selectors import get_original, pinned_tweet, tweets_by_id
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.jinja import render_macro


@require_safe
def tweet_menu(request: HttpRequest, tweet_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    tweet = get_original(viewer=viewer, tweet_id=tweet_id)
    pinned = pinned_tweet(viewer=viewer, user_id=viewer.id)
    is_pinned = pinned is not None and pinned.id == tweet.id
    author = get_user(viewer=viewer, user_id=tweet.author.id)
    context = {"post": tweet, "is_pinned": is_pinned, "author": author}
    return render(request, "panels/tweet_menu.html", context)


@require_safe
def comment_menu(request: HttpRequest, comment_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    comment = get_comment(viewer=viewer, comment_id=comment_id)
    author = comment.author and get_user(viewer=viewer, user_id=comment.author.id)
    tweet = tweets_by_id(viewer=viewer, ids=[comment.tweet_id]).get(comment.tweet_id)
    context = {"post": comment, "author": author, "tweet": tweet}
    return render(request, "panels/comment_menu.html", context)


@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_tweet(request: HttpRequest, tweet_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method != "POST":
        tweet = get_original(viewer=viewer, tweet_id=tweet_id)
        return render(request, "panels/delete.html", {"post": tweet, "is_tweet": True})
    tweet_services.delete_tweet(actor=viewer, tweet_id=tweet_id)
    shown_at = request.headers.get("HX-Current-URL", "").partition("?")[0].partition("#")[0]
    if is_htmx(request) and not shown_at.endswith(f"/{tweet_id}"):
        return HttpResponse(render_macro("macros/changes.html", "tweet_deleted", tweet_id))
    messages.success(request, _("Your tweet was deleted."))
    profile = f"/@{viewer.username}"
    if is_htmx(request):
        return HttpResponse(headers={"HX-Redirect": profile})
    return HttpResponseRedirect(profile)


@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_comment(request: HttpRequest, comment_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    comment = get_comment(viewer=viewer, comment_id=comment_id)
    if request.method != "POST":
        return render(request, "panels/delete.html", {"post": comment, "is_tweet": False})
    comment_services.delete_comment(actor=viewer, comment_id=comment_id)
    tweet = tweets_by_id(viewer=viewer, ids=[comment.tweet_id]).get(comment.tweet_id)
    if is_htmx(request):
        return HttpResponse(render_macro("macros/changes.html", "comment_deleted", comment, tweet))
    messages.success(request, _("Your comment was deleted."))
    return HttpResponseRedirect(tweet.url if tweet else f"/@{viewer.username}/comments")


urlpatterns = [
    path("tweets/<row:tweet_id>/menu", tweet_menu, name="tweet_menu"),
    path("tweets/<row:tweet_id>/delete", delete_tweet, name="delete_tweet"),
    path("comments/<row:comment_id>/menu", comment_menu, name="comment_menu"),
    path("comments/<row:comment_id>/delete", delete_comment, name="delete_comment"),
]
