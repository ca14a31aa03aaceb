"""Voting on the pages."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST, require_safe

from apps.core.errors import Conflict, Invalid
from apps.core.inputs import parse_number
from apps.tweets.selectors import poll_with_language
from apps.tweets.services.polls import vote
from apps.web.context import is_htmx, next_url, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.poll_html import poll_html


@require_safe
def show(request: HttpRequest, tweet_id: int) -> HttpResponse:
    """The poll as it stands, for a script to put in the place of an outdated one."""
    return _poll(request, tweet_id)


@csrf_exempt
@require_POST
def press_vote(request: HttpRequest, tweet_id: int) -> HttpResponse:
    """A visitor's form has no CSRF token. A vote is final, so it is not kept for after sign-in."""
    if "later" in request.POST:
        return redirect_to_login(_return_url(request, tweet_id))
    return _vote(request, tweet_id)


@csrf_protect
@sign_in_required
def _vote(request: HttpRequest, tweet_id: int) -> HttpResponse:
    # A page's polls share one form, so each has a field of its own.
    choices = [parse_number("choices", each) for each in request.POST.getlist(f"poll-{tweet_id}")]
    try:
        vote(
            actor=viewer_of(request), tweet_id=tweet_id, choices=choices, version=_version(request)
        )
    except (Conflict, Invalid) as error:
        if is_htmx(request):
            raise
        messages.error(request, error.message)
        return HttpResponseRedirect(next_url(request))  # To the top, where the message is.
    if is_htmx(request):
        return _poll(request, tweet_id)
    return HttpResponseRedirect(_return_url(request, tweet_id))


def _poll(request: HttpRequest, tweet_id: int) -> HttpResponse:
    poll, language = poll_with_language(
        viewer=viewer_of(request), tweet_id=tweet_id, version=_version(request)
    )
    return HttpResponse(poll_html(poll, language))


def _version(request: HttpRequest) -> int:
    return parse_number("version", request.GET.get("version", "0"))


def _return_url(request: HttpRequest, tweet_id: int) -> str:
    return f"{next_url(request)}#p{tweet_id}"


urlpatterns = [
    path("tweets/<id:tweet_id>/poll", show, name="poll"),
    path("tweets/<id:tweet_id>/vote", press_vote, name="vote"),
]
