"""Joining, signing in and recovering an account. Only those of allauth's views that Roost uses."""

from datetime import timedelta
from http import HTTPStatus
from typing import Any, Final

from allauth.account import views as allauth
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, re_path
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from apps.accounts.joining import way_in
from apps.accounts.links import setup_token_is_valid
from apps.accounts.models import User
from apps.accounts.services import create_first_administrator
from apps.accounts.usernames import USERNAME
from apps.core.errors import NotFound
from apps.core.models import SignUps
from apps.web import account_forms as forms
from apps.web.decorators import require_safe_or_post
from apps.web.submitting import KeepsTyping, Refuses, refusals_on, render_form

# A second sign-up this soon, with the same name and password, is the first one sent twice.
DOUBLE_CLICK: Final = timedelta(minutes=1)


class SignIn(KeepsTyping, allauth.LoginView):  # type: ignore[misc]
    form_class = forms.SignInForm


class SignUp(KeepsTyping, allauth.SignupView):  # type: ignore[misc]
    @cached_property
    def way(self) -> SignUps:
        return way_in(self.kwargs.get("invitation", ""))

    def get_form_class(self) -> type[forms.SignUpForm]:
        return forms.ApplicationForm if self.way == SignUps.APPROVAL else forms.SignUpForm

    def is_open(self) -> bool:
        return self.way in (SignUps.OPEN, SignUps.APPROVAL)

    def closed(self) -> Any:
        status = HTTPStatus.FORBIDDEN
        return self._second_click() or render(
            self.request, "membership/shut.html", self.kwargs, status=status
        )

    def form_invalid(self, form: forms.SignUpForm) -> Any:
        return self._second_click() or super().form_invalid(form)

    def _second_click(self) -> Any:
        """A browser drops the answer to the first of two clicks, so the second one signs in."""
        username = self.request.POST.get("username", "").strip()
        newcomers = User.objects.filter(date_joined__gt=timezone.now() - DOUBLE_CLICK)
        if USERNAME.match(username) and newcomers.filter(username=username).exists():
            typed = {"login": username, "password": self.request.POST.get("password1")}
            sign_in = forms.SignInForm(typed, request=self.request)
            if sign_in.is_valid():
                return sign_in.login(self.request, redirect_url=self.get_success_url())
        return None


class ForgotPassword(KeepsTyping, allauth.PasswordResetView):  # type: ignore[misc]
    form_class = forms.ForgotPasswordForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.EMAIL_URL:
            return render(request, "account/ask_the_operator.html")
        return super().dispatch(request, *args, **kwargs)


class ChoosePassword(Refuses, allauth.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = forms.ChoosePasswordForm


class Reauthenticate(Refuses, allauth.ReauthenticateView):  # type: ignore[misc]
    form_class = forms.ReauthenticateForm


@require_safe
def mail_sent(request: HttpRequest, template: str) -> HttpResponse:
    if not settings.EMAIL_URL:
        raise NotFound
    return render(request, template)


@never_cache
@sensitive_post_parameters()
@require_safe_or_post
def setup(request: HttpRequest, token: str) -> Any:
    """The first-run page, which makes the administrator."""
    if not setup_token_is_valid(token):
        return render(request, "account/setup_spent.html", status=HTTPStatus.NOT_FOUND)
    form = forms.AdministratorForm(request.POST or None)
    if form.is_valid():
        typed = form.cleaned_data
        with refusals_on(form):
            user = create_first_administrator(
                token=token,
                username=typed["username"],
                email=typed["email"],
                password=typed["password1"],
                site=form.site(),
            )
            messages.success(request, _("Your site is ready, and you are its administrator."))
            return perform_login(request, user)
    return render_form(request, "account/setup.html", form)


urlpatterns = [
    path("accounts/login/", SignIn.as_view(), name="account_login"),
    path("accounts/signup/", SignUp.as_view(), name="account_signup"),
    path("invite/<invitation>/", SignUp.as_view(), name="invitation"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/reauthenticate/", Reauthenticate.as_view(), name="account_reauthenticate"),
    path(
        "accounts/confirm-email/",
        mail_sent,
        {"template": "account/verification_sent.html"},
        name="account_email_verification_sent",
    ),
    re_path(
        r"^accounts/confirm-email/(?P<key>[-:\w]+)/$",
        allauth.confirm_email,
        name="account_confirm_email",
    ),
    path("accounts/password/reset/", ForgotPassword.as_view(), name="account_reset_password"),
    path(
        "accounts/password/reset/done/",
        mail_sent,
        {"template": "account/password_reset_done.html"},
        name="account_reset_password_done",
    ),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        ChoosePassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("setup/<token>/", setup, name="setup"),
]
