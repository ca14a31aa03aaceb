"""The limits on the age of posts and messages: a form, a preview, and then a confirmation."""

from typing import Any, Final

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from msgspec.structs import asdict

from apps.backoffice.screens.actions import actor_of
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.forms import PlainForm
from apps.backoffice.site import Screen
from apps.core.errors import DomainError, Invalid
from apps.core.forms import show_refusal, submit_once
from apps.core.retention import Retention, kept_since
from apps.core.site import get_site
from apps.moderation.permissions import Rank
from apps.retention import selectors, services

KINDS: Final = {
    "tweets": _("Tweets"),
    "retweets": _("Retweets"),
    "comments": _("Comments"),
    "messages": _("Direct messages"),
}


class PolicyForm(PlainForm):
    post_days = forms.IntegerField(
        label=_("Days to keep tweets and comments"),
        help_text=format_lazy(
            _("At least {fewest}. Empty keeps them for ever."), fewest=services.FEWEST_POST_DAYS
        ),
        required=False,
    )
    keeps_pinned = forms.BooleanField(label=_("Keep pinned tweets"), required=False)
    message_days = forms.IntegerField(
        label=_("Days to keep direct messages"),
        help_text=_("Empty keeps them for ever."),
        required=False,
    )

    def clean(self) -> None:
        if not self.errors:
            try:
                services.check_policy(Retention(**self.cleaned_data))
            except Invalid as error:
                show_refusal(self, error)


class RetentionScreen(Screen):
    name = "retention"
    title = _("Retention")
    required_rank = Rank.ADMINISTRATOR

    def get(self, request: HttpRequest) -> HttpResponse:
        present = get_site().retention
        if "post_days" not in request.GET:
            return self._ask(request, PolicyForm(initial=asdict(present)))
        form = PolicyForm(request.GET)
        return self._preview(request, form) if form.is_valid() else self._ask(request, form)

    def post(self, request: HttpRequest) -> HttpResponse:
        form = PolicyForm(request.POST)
        if not form.is_valid():
            return self._ask(request, form)
        policy, confirmed = Retention(**form.cleaned_data), "confirmed" in request.POST
        try:
            is_new = submit_once(
                request,
                lambda: services.set_policy(
                    actor=actor_of(request), policy=policy, confirmed=confirmed
                ),
            )
        except DomainError as error:
            return self._preview(request, form, error.message)
        report_success(request, str(_("The limits were saved.")), repeated=not is_new)
        return redirect(request.path)

    def _ask(self, request: HttpRequest, form: PolicyForm) -> HttpResponse:
        return self.render(request, "retention", {"form": form} | _effect(get_site().retention))

    def _preview(self, request: HttpRequest, form: PolicyForm, error: str = "") -> HttpResponse:
        policy = Retention(**form.cleaned_data)
        context = {
            "form": form,
            "error": error,
            "takes_more": selectors.takes_more(policy, get_site().retention),
        }
        return self.render(request, "retention_preview", context | _effect(policy))


def _effect(policy: Retention) -> dict[str, Any]:
    limited = {
        kind: policy.message_days if kind == "messages" else policy.post_days for kind in KINDS
    }
    return {
        "policy": policy,
        "posts_since": policy.post_days and kept_since(policy.post_days),
        "messages_since": policy.message_days and kept_since(policy.message_days),
        "counts": [
            (KINDS[kind], count, count == selectors.MOST_COUNTED)
            for kind, count in selectors.preview(policy).items()
            if limited[kind]
        ],
    }
