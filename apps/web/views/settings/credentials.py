"""What a member signs in with: the password and the e-mail address."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from allauth.account.fields import EmailField
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.services.addresses import set_unconfirmed_address
from apps.web.account_forms import ChangePasswordForm, NewAddressForm, Plain
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.submitting import KeepsTyping, done, refusals_on, render_form


class ChangePassword(KeepsTyping, allauth.PasswordChangeView):  # type: ignore[misc]
    form_class = ChangePasswordForm
    template_name = "settings/password.html"


class ConfirmedAddress(KeepsTyping, allauth.EmailView):  # type: ignore[misc]
    form_class = NewAddressForm
    template_name = "settings/email.html"


class UnconfirmedAddressForm(Plain):
    email = EmailField(required=False)


@reauthentication_required(allow_get=True)  # type: ignore[untyped-decorator]
def _unconfirmed_address(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    initial = {"email": User.objects.get(id=viewer.id).email}
    form = UnconfirmedAddressForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            set_unconfirmed_address(actor=viewer, email=form.cleaned_data["email"])
            return done(request, _("Your change was saved."), reverse("account_email"))
    return render_form(request, "settings/email_unconfirmed.html", form)


@sign_in_required
@require_safe_or_post
def email(request: HttpRequest) -> Any:
    view = ConfirmedAddress.as_view() if settings.EMAIL_URL else _unconfirmed_address
    return view(request)


urlpatterns = [
    path("settings/password/", ChangePassword.as_view(), name="account_change_password"),
    path("settings/email/", email, name="account_email"),
]
