"""Passkeys, through allauth's views: signing in with one, and adding, renaming and removing."""

from typing import Any, Final

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn import forms as webauthn_forms
from allauth.mfa.webauthn import views as webauthn
from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import path, reverse_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from apps.accounts import destinations
from apps.core.errors import Conflict, Invalid
from apps.core.text import clean_line
from apps.web.context import next_url
from apps.web.decorators import local_sign_in, sign_in_page
from apps.web.responses import InvalidFormMixin
from apps.web.views.security import NOT_ACCEPTED, NewFactorMixin, two_factor_page

MAX_PASSKEYS: Final = 20
MAX_NAME_LENGTH: Final = 60
# Browsers send 1 or 2 KB, and a few more with a chain of certificates.
MAX_CREDENTIAL_LENGTH: Final = 20_000


def _clean_name(name: str) -> str:
    try:
        return clean_line(name, limit=MAX_NAME_LENGTH, field="name")
    except Invalid as error:
        raise forms.ValidationError(error.message) from error


class AddForm(webauthn_forms.AddWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(
        label=_("Name"),
        help_text=_("To tell it from others, such as “Work laptop”."),
        max_length=MAX_NAME_LENGTH,
        required=False,
    )
    # The script asks for one that signs in alone, wherever the device can make it.
    passwordless = None

    def clean_name(self) -> str:
        return _clean_name(super().clean_name())

    def clean_credential(self) -> Any:
        """It is stored as it came, and PostgreSQL's JSON holds no NUL or lone surrogate."""
        sent = self.data["credential"]
        if len(sent) > MAX_CREDENTIAL_LENGTH or "\\u" in sent:
            raise forms.ValidationError(NOT_ACCEPTED)
        return self.cleaned_data["credential"]


class RenameForm(webauthn_forms.EditWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)

    def clean_name(self) -> str:
        if name := _clean_name(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError(self.fields["name"].error_messages["required"])


class Add(NewFactorMixin, webauthn.AddWebAuthnView):  # type: ignore[misc]
    form_class = AddForm

    def get_form_kwargs(self) -> Any:
        own = Authenticator.objects.filter(user=self.request.user, type=Authenticator.Type.WEBAUTHN)
        if own.count() >= MAX_PASSKEYS:
            message = ngettext(
                "You can have %(count)d passkey at most. Remove one first.",
                "You can have %(count)d passkeys at most. Remove one first.",
                MAX_PASSKEYS,
            )
            raise Conflict(message % {"count": MAX_PASSKEYS})
        return super().get_form_kwargs()

    def get_context_data(self, **kwargs: Any) -> Any:
        """allauth drops the form that was checked, and would check the spent answer again."""
        return super().get_context_data(**kwargs) | kwargs


class Rename(InvalidFormMixin, webauthn.EditWebAuthnView):  # type: ignore[misc]
    form_class = RenameForm
    success_url = reverse_lazy("mfa_index")


class Remove(webauthn.RemoveWebAuthnView):  # type: ignore[misc]
    success_url = reverse_lazy("mfa_index")

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """allauth would answer a second click with a 404, and remove a factor that is required."""
        passkey = self.get_queryset().filter(pk=kwargs["pk"]).first()
        if passkey is None:
            return redirect("mfa_index")
        adapter = get_adapter()
        if not adapter.can_delete_authenticator(passkey):
            messages.error(request, adapter.error_messages["cannot_delete_authenticator"])
            return redirect("mfa_index")
        return super().dispatch(request, *args, **kwargs)


class SignIn(webauthn.LoginWebAuthnView):  # type: ignore[misc]
    """A GET gives the script its challenge. allauth would lose `next` either way."""

    def form_valid(self, form: Any) -> Any:
        username = form.cleaned_data["credential"].user.username
        destinations.remember(self.request, username, self.get_next_url())
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> Any:
        messages.error(self.request, NOT_ACCEPTED)
        return redirect_to_login(next_url(self.request))

    def get_next_url(self) -> str | None:
        return next_url(self.request) if self.request.POST.get("next") else None


urlpatterns = [
    path(
        "accounts/passkey/",
        sign_in_page(local_sign_in(never_cache(SignIn.as_view()))),
        name="mfa_login_webauthn",
    ),
    path("settings/passkeys/add/", two_factor_page(Add, "add_passkey"), name="mfa_add_webauthn"),
    path(
        "settings/passkeys/<id:pk>/rename/",
        two_factor_page(Rename, "rename_passkey"),
        name="mfa_edit_webauthn",
    ),
    path(
        "settings/passkeys/<id:pk>/remove/",
        two_factor_page(Remove, "remove_passkey"),
        name="mfa_remove_webauthn",
    ),
]
