"""A member's bots, and for an administrator also the site's."""

from typing import Any

from allauth.account.decorators import reauthentication_required
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.usernames import MAX_USERNAME_LENGTH, validate_username
from apps.bots import selectors, services
from apps.core.forms import NONCE, submit_once
from apps.core.origins import origin_of
from apps.core.view_policy import view_policy
from apps.media.images import MAX_IMAGE_BYTES
from apps.moderation.permissions import is_administrator
from apps.transfer.erasure.bots import delete_bot
from apps.web.account_forms import VERBATIM
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.new_secrets import forgetting_secret, new_secret, redirect_with_secret
from apps.web.responses import redirect_with_message, refusals_on, render_form
from apps.web.views.settings.profile import PICTURES, edit_profile


class RenameForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=MAX_USERNAME_LENGTH,
        help_text=validate_username.message,
        widget=forms.TextInput(VERBATIM),
    )


class NewBotForm(RenameForm):
    display_name = forms.CharField(
        label=_("Name"), required=False, widget=forms.TextInput({"dir": "auto"})
    )
    for_site = forms.BooleanField(
        label=_("It belongs to the site"),
        help_text=_("Every administrator can manage it, and it stays when you leave."),
        required=False,
    )


class BotTokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Where it is used."))
    access = forms.ChoiceField(
        label=_("Access"), choices=[("write", _("Read and write")), ("read", _("Read only"))]
    )


@sign_in_required
@require_safe_or_post
def bots(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    form = NewBotForm(request.POST or None)
    if not is_administrator(viewer):
        del form.fields["for_site"]
    if form.is_valid():
        made: list[int] = []
        with refusals_on(form):
            submit_once(
                request, lambda: made.append(services.create_bot(actor=viewer, **form.cleaned_data))
            )
            then = reverse("settings_bot", args=made) if made else request.path
            return redirect_with_message(request, _("The bot was made."), then)
    context: dict[str, Any] = {
        "bots": selectors.bots(viewer=viewer),
        "may_make": selectors.may_make_bots(viewer),
    }
    return render_form(request, "settings/bots.html", form, **context)


@never_cache
@sign_in_required
@require_safe_or_post
@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    """Its three forms are told apart by their buttons."""
    viewer, nonce = viewer_of(request), request.POST.get(NONCE, "")
    card = selectors.get_bot(viewer=viewer, bot_id=bot_id)
    if "webhook" in request.POST:
        address = services.replace_webhook(actor=viewer, bot_id=bot_id, nonce=nonce)
        return redirect_with_secret(request, address)
    token_form = BotTokenForm(request.POST if "token" in request.POST else None)
    if token_form.is_valid():
        name, access = token_form.cleaned_data["name"], token_form.cleaned_data["access"]
        with refusals_on(token_form):
            token = services.create_bot_token(
                actor=viewer, bot_id=bot_id, name=name, can_write=access == "write", nonce=nonce
            )
            return redirect_with_secret(request, token)
    rename_form = RenameForm(
        request.POST if "rename" in request.POST else None, initial={"username": card.username}
    )
    if rename_form.is_valid():
        with refusals_on(rename_form):
            services.update_bot(actor=viewer, bot_id=bot_id, **rename_form.cleaned_data)
            return redirect_with_message(request, _("The username was saved."), request.path)
    new = new_secret(request) or ""
    response = render_form(
        request,
        "settings/bot.html",
        token_form if token_form.is_bound else rename_form,
        bot=card,
        is_stopped=selectors.as_bot(viewer=viewer, bot_id=bot_id).suspended,
        tokens=selectors.tokens_of(viewer=viewer, bot_id=bot_id),
        token_form=token_form,
        rename_form=rename_form,
        new_address=origin_of(request) + new if new.startswith("/") else "",
        new_token="" if new.startswith("/") else new,
    )
    return forgetting_secret(request, response)


@view_policy(upload_bytes=len(PICTURES) * MAX_IMAGE_BYTES)
@sign_in_required
@require_safe_or_post
def profile(request: HttpRequest, bot_id: int) -> HttpResponse:
    return edit_profile(request, selectors.as_bot(viewer=viewer_of(request), bot_id=bot_id))


@sign_in_required
@require_POST
def remove_webhook(request: HttpRequest, bot_id: int) -> HttpResponse:
    services.remove_webhook(actor=viewer_of(request), bot_id=bot_id)
    then = reverse("settings_bot", args=[bot_id])
    return redirect_with_message(request, _("The address no longer works."), then)


@sign_in_required
@require_POST
def revoke(request: HttpRequest, bot_id: int, token_id: int) -> HttpResponse:
    services.revoke_bot_token(actor=viewer_of(request), bot_id=bot_id, token_id=token_id)
    then = reverse("settings_bot", args=[bot_id])
    return redirect_with_message(request, _("The token was revoked."), then)


@sign_in_required
@require_safe_or_post
def delete(request: HttpRequest, bot_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method == "POST":
        delete_bot(actor=viewer, bot_id=bot_id)
        return redirect_with_message(request, _("The bot was deleted."), reverse("settings_bots"))
    context = {"bot": selectors.get_bot(viewer=viewer, bot_id=bot_id)}
    return render(request, "settings/delete_bot.html", context)


_BOT = "settings/bots/<id:bot_id>/"
urlpatterns = [
    path("settings/bots/", bots, name="settings_bots"),
    path(_BOT, bot, name="settings_bot"),
    path(f"{_BOT}profile/", profile, name="bot_profile"),
    path(f"{_BOT}webhook/remove/", remove_webhook, name="remove_bot_webhook"),
    path(f"{_BOT}tokens/<id:token_id>/revoke/", revoke, name="revoke_bot_token"),
    path(f"{_BOT}delete/", delete, name="delete_bot"),
]
