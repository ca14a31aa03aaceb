"""A member's outgoing webhooks, and for an administrator also the site's."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.core.forms import submit_once
from apps.core.origins import origin_of
from apps.moderation.permissions import is_administrator, require_administrator
from apps.web.account_forms import VERBATIM
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import redirect_with_message, refusals_on, render_form
from apps.webhooks import selectors, services
from apps.webhooks.models import POST_TOPICS, TEST, Source, Topic


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Address"),
        help_text=_("Where the requests go, such as https://example.org/roost."),
        widget=forms.TextInput(VERBATIM | {"inputmode": "url"}),
    )
    topics = forms.MultipleChoiceField(
        label=_("What to send"),
        choices=Topic,
        initial=POST_TOPICS,
        error_messages={"required": _("Choose at least one.")},
    )
    source = forms.ChoiceField(label=_("Whose tweets and comments"), choices=Source)

    def __init__(self, *args: Any, for_site: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if for_site:
            del self.fields["source"]
        else:
            topics: Any = self.fields["topics"]
            topics.choices = [(each.value, each.label) for each in POST_TOPICS]


@sign_in_required
@require_safe_or_post
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def webhooks(request: HttpRequest, for_site: bool = False) -> HttpResponse:
    viewer = viewer_of(request)
    if for_site:
        require_administrator(viewer)
    form = WebhookForm(request.POST or None, for_site=for_site)
    if form.is_valid():
        made: list[int] = []
        given: dict[str, Any] = {"origin": origin_of(request), "for_site": for_site}
        given |= form.cleaned_data
        with refusals_on(form):
            submit_once(
                request, lambda: made.append(services.create_webhook(actor=viewer, **given))
            )
            then = reverse("settings_webhook", args=made) if made else request.path
            return redirect_with_message(request, _("The webhook was added."), then)
    cards = selectors.webhooks(viewer=viewer)
    return render_form(
        request,
        "settings/webhooks.html",
        form,
        webhooks=[card for card in cards if card.owned_by_site == for_site],
        for_site=for_site,
        is_administrator=is_administrator(viewer),
        may_add=selectors.may_have_webhooks(viewer),
    )


@never_cache
@sign_in_required
@require_safe_or_post
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def webhook(request: HttpRequest, webhook_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    card = selectors.with_secret(viewer=viewer, webhook_id=webhook_id)
    if "to" in request.POST:
        enabled = request.POST["to"] == "on"
        services.update_webhook(actor=viewer, webhook_id=webhook_id, enabled=enabled)
        said = _("The webhook is on.") if enabled else _("The webhook is off.")
        return redirect_with_message(request, said, request.path)
    initial = {"url": card.url, "topics": card.topics, "source": card.source}
    form = WebhookForm(request.POST or None, initial=initial, for_site=card.owned_by_site)
    if form.is_valid():
        with refusals_on(form):
            services.update_webhook(actor=viewer, webhook_id=webhook_id, **form.cleaned_data)
            return redirect_with_message(request, _("The webhook was saved."), request.path)
    log = selectors.delivery_log(viewer=viewer, webhook_id=webhook_id)
    return render_form(
        request,
        "settings/webhook.html",
        form,
        webhook=card,
        log=log,
        is_testing=any(each.type == TEST and each.state == "waiting" for each in log),
        is_allowed=selectors.may_have_webhooks(viewer),
    )


@sign_in_required
@require_POST
def test(request: HttpRequest, webhook_id: int) -> HttpResponse:
    services.send_test(actor=viewer_of(request), webhook_id=webhook_id)
    then = reverse("settings_webhook", args=[webhook_id])
    return redirect_with_message(request, _("A test is on its way. See the log."), then)


@sign_in_required
@require_POST
def replace_secret(request: HttpRequest, webhook_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    submit_once(request, lambda: services.replace_secret(actor=viewer, webhook_id=webhook_id))
    said = _("The secret was replaced. The old one signs too for another 24 hours.")
    return redirect_with_message(request, said, reverse("settings_webhook", args=[webhook_id]))


@sign_in_required
@require_safe_or_post
def delete(request: HttpRequest, webhook_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    card = selectors.get_webhook(viewer=viewer, webhook_id=webhook_id)
    if request.method == "POST":
        services.delete_webhook(actor=viewer, webhook_id=webhook_id)
        then = reverse("site_webhooks" if card.owned_by_site else "settings_webhooks")
        return redirect_with_message(request, _("The webhook was deleted."), then)
    return render(request, "settings/delete_webhook.html", {"webhook": card})


_WEBHOOK = "settings/webhooks/<id:webhook_id>/"
urlpatterns = [
    path("settings/webhooks/", webhooks, name="settings_webhooks"),
    path("settings/webhooks/site/", webhooks, {"for_site": True}, name="site_webhooks"),
    path(_WEBHOOK, webhook, name="settings_webhook"),
    path(f"{_WEBHOOK}test/", test, name="test_webhook"),
    path(f"{_WEBHOOK}secret/", replace_secret, name="replace_webhook_secret"),
    path(f"{_WEBHOOK}delete/", delete, name="delete_webhook"),
]
