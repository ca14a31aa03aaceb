"""A tweet, its comments, and who reacted to it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from apps.accounts.viewers import Viewer
from apps.comments import selectors as comments
from apps.comments.cards import CommentCard, Focus
from apps.core.paging import PageRequest
from apps.tweets import selectors as tweets
from apps.tweets.cards import TweetCard
from apps.web.context import viewer_of


@require_safe
def thread(request: HttpRequest, tweet_id: int, username: str = "") -> HttpResponse:
    viewer = viewer_of(request)
    tweet = _tweet(viewer, tweet_id)
    if tweet and request.path != tweet.url:
        return _redirect_with_query(request, tweet.url)
    sort = request.GET.get("sort") or "top"
    wanted = PageRequest.from_query(request.GET)
    context: dict[str, Any] = {"tweet": tweet, "tweet_id": tweet_id, "sort": sort}
    if tweet is None:
        context["page"] = comments.thread(viewer=viewer, tweet_id=tweet_id, sort=sort, page=wanted)
        if username:
            # Every handle gets this same answer, so none is confirmed as the author's.
            return _redirect_with_query(request, reverse("tweet_by_id", args=[tweet_id]))
    else:
        context["page"] = comments.thread_under(viewer=viewer, tweet=tweet, sort=sort, page=wanted)
        if tweet.has_answer and not wanted.cursor:
            context["answer"] = _answer_out_of_sight(viewer, tweet, context["page"].results)
        context["rules"], context["author"] = comments.thread_head(viewer=viewer, tweet=tweet)
    return render(request, "threads/thread.html", context)


@require_safe
def permalink(request: HttpRequest, comment_id: int) -> HttpResponse:
    return _one_branch(request, comments.focus(viewer=viewer_of(request), comment_id=comment_id))


@require_safe
def replies(request: HttpRequest, comment_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    wanted = PageRequest.from_query(request.GET)
    root = comments.get_comment(viewer=viewer, comment_id=comment_id, or_placeholder=True)
    page = comments.replies(viewer=viewer, comment_id=comment_id, page=wanted)
    root.replies = page.results
    return _one_branch(request, Focus(0, root, bool(wanted.cursor), page.cursor))


@require_safe
def reactors(
    request: HttpRequest, tweet_id: int, tab: str, selector: Callable[..., Any]
) -> HttpResponse:
    viewer = viewer_of(request)
    tweet = tweets.get_original(viewer=viewer, tweet_id=tweet_id)
    page = selector(viewer=viewer, tweet_id=tweet.id, page=PageRequest.from_query(request.GET))
    return render(request, "threads/reactors.html", {"tweet": tweet, "page": page, "tab": tab})


def _answer_out_of_sight(
    viewer: Viewer, tweet: TweetCard, roots: list[CommentCard]
) -> Focus | None:
    """For an answer that is a late reply: its branch, opened at it."""
    if any(card.is_answer for root in roots for card in (root, *root.replies)):
        return None
    answer = comments.answer_under(viewer=viewer, tweet=tweet)
    for root in roots:
        if answer and root.id == answer.root_id:
            root.replies = [answer]
            later = PageRequest(cursor=str(answer.id), limit=1)
            has_later = comments.replies(viewer=viewer, comment_id=root.id, page=later).results
            return Focus(0, root, True, later.cursor if has_later else None)
    return None


def _one_branch(request: HttpRequest, focus: Focus) -> HttpResponse:
    tweet = _tweet(viewer_of(request), focus.root.tweet_id)
    context = {"tweet": tweet, "tweet_id": focus.root.tweet_id, "focus": focus}
    return render(request, "threads/branch.html", context)


def _tweet(viewer: Viewer, tweet_id: int) -> TweetCard | None:
    """None for a tweet that is gone, whose thread may live on."""
    return tweets.tweets_by_id(viewer=viewer, ids=[tweet_id]).get(tweet_id)


def _redirect_with_query(request: HttpRequest, address: str) -> HttpResponse:
    return HttpResponseRedirect(f"{address}?{request.GET.urlencode()}" if request.GET else address)


urlpatterns = [
    path("@<handle:username>/<id:tweet_id>", thread, name="tweet"),
    path("tweets/<id:tweet_id>", thread, name="tweet_by_id"),
    path("comments/<id:comment_id>", permalink, name="permalink"),
    path("comments/<id:comment_id>/replies", replies, name="replies"),
    *(
        path(f"tweets/<id:tweet_id>/{tab}", reactors, {"tab": tab, "selector": selector}, name=tab)
        for tab, selector in (("likes", tweets.likers), ("retweets", tweets.retweeters))
    ),
]
