"""Choosing whom to write to: a new conversation, more people for a group, or a tweet's reader."""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, Final

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext as _

from apps.accounts.selectors import member_id
from apps.core.errors import DomainError, Invalid, NotFound
from apps.core.inputs import parse_number
from apps.core.paging import PageRequest
from apps.core.text import fold
from apps.core.view_policy import view_policy
from apps.follows.cards import UserCard
from apps.follows.selectors import following, get_user
from apps.messaging import selectors, services
from apps.messaging.limits import MAX_GROUP_SIZE
from apps.messaging.wording import title_of
from apps.search.selectors import complete_people
from apps.tweets.selectors import get_original
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.drafts import idempotency_key
from apps.web.jinja import render_macro
from apps.web.responses import go_to, redirect_with_message, refresh_with_message, render_refusal

# A tweet can go to one of so many recent conversations, or to anybody who is found by name.
CONVERSATIONS_OFFERED: Final = 30


def _picker(
    request: HttpRequest,
    template: str,
    submit: Callable[[list[str]], HttpResponse],
    *,
    without: Collection[int] = (),
    **context: Any,
) -> HttpResponse:
    """A form whose `to` are the ticked choices. Without JavaScript, `find` only searches."""
    viewer, chosen, refusal = viewer_of(request), request.POST.getlist("to"), None
    if request.method == "POST" and "find" not in request.POST:
        try:
            if not chosen:
                raise Invalid("to", _("Choose somebody first."))
            return submit(chosen)
        except DomainError as error:
            if is_htmx(request):
                raise
            refusal = error
    query = _query(request)
    found = (
        complete_people(viewer=viewer, prefix=query)
        if query
        else following(viewer=viewer, user_id=viewer.id).results
    )
    people = {each.id: each for each in (*_people(request, chosen[:MAX_GROUP_SIZE]), *found)}
    left_out = {viewer.id, *without}
    offered = [each for each in people.values() if each.id not in left_out and not each.former]
    context |= {"people": offered, "chosen": chosen, "query": query}
    if refusal:
        return render_refusal(request, template, refusal, **context)
    return render(request, template, context)


def _query(request: HttpRequest) -> str:
    return (request.POST.get("q") or request.GET.get("q", "")).strip()


def _people(request: HttpRequest, choices: list[str]) -> list[UserCard]:
    """A person's choice is their @name, and a conversation's is its id."""
    people = []
    for name in (each[1:] for each in choices if each.startswith("@")):
        with suppress(NotFound):
            people.append(get_user(viewer=viewer_of(request), user_id=member_id(name)))
    return people


def _key(request: HttpRequest, *sent: str) -> str | None:
    """The same form, sent twice, makes one thing. Changed in between, it makes another."""
    nonce = request.POST.get("nonce")
    return idempotency_key(nonce, *sent) if nonce else None


@sign_in_required
@require_safe_or_post
def new(request: HttpRequest) -> HttpResponse:
    def start(chosen: list[str]) -> HttpResponse:
        if len(chosen) == 1 and (people := _people(request, chosen)):
            return go_to(request, reverse("write_to", args=[people[0].id]))
        name = request.POST.get("name", "")
        conversation_id = services.start_conversation(
            actor=viewer_of(request),
            usernames=chosen,
            name=name,
            idempotency_key=_key(request, name, *sorted(chosen)),
        )
        return go_to(request, reverse("conversation", args=[conversation_id]))

    return _picker(request, "messages/new.html", start)


@sign_in_required
@require_safe_or_post
def add(request: HttpRequest, conversation_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    group = selectors.get_conversation(viewer=viewer, conversation_id=conversation_id)
    if not group.is_group:
        raise NotFound

    def add_them(chosen: list[str]) -> HttpResponse:
        services.add_people(actor=viewer, conversation_id=group.id, usernames=chosen)
        message = _("Added. They see only what is sent from now on.")
        return refresh_with_message(
            request, message, reverse("conversation_details", args=[group.id])
        )

    present = {each.id for each in group.others}
    return _picker(request, "messages/add.html", add_them, without=present, conversation=group)


@view_policy(has_draft=True)
@sign_in_required
@require_safe_or_post
def share(request: HttpRequest, tweet_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    tweet = get_original(viewer=viewer, tweet_id=tweet_id)

    def send(chosen: list[str]) -> HttpResponse:
        to, text = chosen[0], request.POST.get("text", "")
        message_id = services.send_message(
            actor=viewer,
            conversation_id=None if to.startswith("@") else parse_number("to", to),
            usernames=[to],
            text=text,
            tweet_id=tweet.id,
            idempotency_key=_key(request, to, text),
        )
        sent = selectors.get_message(viewer=viewer, message_id=message_id, with_deleted=True)
        message, then = _("Sent."), reverse("conversation", args=[sent.conversation_id])
        if is_htmx(request):
            return HttpResponse(render_macro("macros/changes.html", "toast", message, then))
        return redirect_with_message(request, message, then)

    wanted, query = PageRequest(limit=CONVERSATIONS_OFFERED), fold(_query(request))
    offered = [
        each
        for each in selectors.conversations(viewer=viewer, page=wanted).results
        if (each.is_group or each.others)
        and (query in fold(title_of(each)) or str(each.id) == request.POST.get("to"))
    ]
    paired = {each.others[0].id for each in offered if not each.is_group}
    context = {"post": tweet, "conversations": offered}
    return _picker(request, "messages/share.html", send, without=paired, **context)


urlpatterns = [
    path("messages/new", new, name="new_conversation"),
    path("messages/<id:conversation_id>/add", add, name="add_to_group"),
    path("tweets/<id:tweet_id>/send", share, name="send_tweet"),
]
