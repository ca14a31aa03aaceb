"""Joining, signing in and recovering an account. Only those of allauth's views that Roost uses."""

import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any, Final

from allauth.account import views as allauth
from allauth.account.utils import passthrough_next_redirect_url, perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path, reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from apps.accounts import destinations, sign_on
from apps.accounts.adapter import authenticated_lately
from apps.accounts.addresses import address_owner, must_confirm
from apps.accounts.joining import invitation_problem, invited_address, sign_up_mode
from apps.accounts.links import setup_token_is_valid
from apps.accounts.models import User
from apps.accounts.newcomers import Newcomer, await_confirmation
from apps.accounts.services import create_first_administrator
from apps.accounts.services.addresses import correct_address
from apps.accounts.usernames import USERNAME
from apps.core.email_domains import domain_is_allowed
from apps.core.errors import NotFound
from apps.core.models import SignUps
from apps.core.presets import EXPLANATIONS
from apps.core.site import get_site
from apps.web import account_forms as forms
from apps.web.decorators import View, local_sign_in, require_safe_or_post, sign_in_page
from apps.web.responses import InvalidFormMixin, RateLimitedFormMixin, refusals_on, render_form
from apps.web.views import email_confirmation

# A second sign-up this soon, with the same name and password, is the first one sent twice.
DOUBLE_CLICK: Final = timedelta(minutes=1)


class SignIn(RateLimitedFormMixin, allauth.LoginView):  # type: ignore[misc]
    form_class = forms.SignInForm
    open_to_suspended = True


class SignOut(allauth.LogoutView):  # type: ignore[misc]
    open_without_second_factor = True
    open_to_suspended = True


class SignUp(RateLimitedFormMixin, allauth.SignupView):  # type: ignore[misc]
    @property
    def invitation(self) -> str:
        return str(self.kwargs.get("invitation", ""))

    @cached_property
    def mode(self) -> SignUps:
        return sign_up_mode(self.invitation)

    def get_form_class(self) -> type[forms.SignUpForm]:
        return forms.ApplicationForm if self.mode == SignUps.APPROVAL else forms.SignUpForm

    def get_context_data(self, **kwargs: Any) -> Any:
        return super().get_context_data(**kwargs) | self._invitation_context()

    def get_initial(self) -> Any:
        invited = invited_address(self.invitation)
        return super().get_initial() | ({"email": invited, "is_invited": True} if invited else {})

    def is_open(self) -> bool:
        return self.mode in (SignUps.OPEN, SignUps.APPROVAL)

    def closed(self) -> Any:
        context = self._invitation_context()
        context["login_url"] = self.passthrough_next_url(reverse("account_login"))
        return self._sign_in_if_repeated() or render(
            self.request, "membership/shut.html", context, status=HTTPStatus.FORBIDDEN
        )

    def form_valid(self, form: forms.SignUpForm) -> Any:
        if settings.EMAIL_URL and address_owner(form.cleaned_data["email"]):
            return self._pretend_to_sign_up(form.cleaned_data)
        # The name or the invitation may have gone since the form was checked. The transaction
        # also keeps a second click waiting until the account has its address.
        with refusals_on(form), transaction.atomic():
            return super().form_valid(form)
        return self.form_invalid(form)

    def form_invalid(self, form: forms.SignUpForm) -> Any:
        return self._sign_in_if_repeated() or super().form_invalid(form)

    def _invitation_context(self) -> dict[str, str]:
        return {"invitation_problem": self.invitation and invitation_problem(self.invitation)}

    def _pretend_to_sign_up(self, typed: dict[str, str]) -> HttpResponse:
        """Only the address's owner learns, by mail, that it already has an account."""
        newcomer = Newcomer(
            typed["username"],
            make_password(typed["password1"]),
            typed["email"],
            invitation=self.invitation,
            reason=typed.get("reason", ""),
        )
        destinations.remember(self.request, newcomer.username, self.get_next_url())
        await_confirmation(self.request, newcomer)
        return redirect("account_email_verification_sent")

    def _sign_in_if_repeated(self) -> Any:
        """Sign in somebody who repeats their own sign-up, with its name and password.

        It is a double click, whose first answer the browser drops, or it corrects the address.
        """
        username = self.request.POST.get("username", "").strip()
        named = User.objects.filter(username__iexact=username)
        user = named.first() if USERNAME.match(username) else None
        if user is None:
            return None
        is_repeat = user.username == username and timezone.now() - user.date_joined < DOUBLE_CLICK
        if not (is_repeat or must_confirm(user)):
            return None
        typed = {"login": username, "password": self.request.POST.get("password1")}
        sign_in = forms.SignInForm(typed, request=self.request)
        if not sign_in.is_valid():
            return None
        address = forms.AddressForm(self.request.POST)
        if must_confirm(user) and address.is_valid():
            if not domain_is_allowed(address.cleaned_data["email"]):
                return None
            correct_address(user_id=user.id, email=address.cleaned_data["email"])
            sign_in.user.refresh_from_db()
        return sign_in.login(self.request, redirect_url=self.get_success_url())


class ForgotPassword(RateLimitedFormMixin, allauth.PasswordResetView):  # type: ignore[misc]
    form_class = forms.ForgotPasswordForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.EMAIL_URL:
            context = {"login_url": self.passthrough_next_url(reverse("account_login"))}
            return render(request, "account/ask_the_operator.html", context)
        return super().dispatch(request, *args, **kwargs)

    def get_success_url(self) -> Any:
        return self.passthrough_next_url(reverse("account_reset_password_done"))


class ChoosePassword(InvalidFormMixin, allauth.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = forms.ChoosePasswordForm

    @transaction.atomic
    def form_valid(self, form: forms.ChoosePasswordForm) -> Any:
        # Of two clicks that both found the link unused, the second waits here and finds it spent.
        unchanged = User.objects.filter(id=form.user.id, password=form.user.password)
        if not unchanged.select_for_update(no_key=True):
            return self.render_to_response(self.get_context_data(token_fail=True))
        # allauth would lose `next` on the way through the second factor.
        destinations.remember(self.request, form.user.username, self.get_next_url())
        messages.success(self.request, _("Your password was changed."))
        return super().form_valid(form)


class Reauthenticate(InvalidFormMixin, allauth.ReauthenticateView):  # type: ignore[misc]
    form_class = forms.ReauthenticateForm
    open_without_second_factor = True
    open_to_suspended = True

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if "confirmed" in request.GET and authenticated_lately(request):
            # Back from the provider. allauth's base view resumes the request that was held up.
            return super(allauth.ReauthenticateView, self).form_valid(None)
        return super().get(request, *args, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if sign_on.needs_provider(self.request.user):
            return redirect(self.passthrough_next_url(request.path))
        return super().post(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> Any:
        return super().get_context_data(**kwargs) | {
            "is_linked": sign_on.is_linked(self.request.user.id),
            "needs_provider": sign_on.needs_provider(self.request.user),
        }


@sign_in_page
@local_sign_in
@require_safe
def reset_link_sent(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_URL:
        raise NotFound
    login_url = passthrough_next_redirect_url(request, reverse("account_login"), "next")
    return render(request, "account/password_reset_done.html", {"login_url": login_url})


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_safe_or_post
def setup(request: HttpRequest, token: str) -> Any:
    """The first-run page, which makes the administrator."""
    if not setup_token_is_valid(token):
        return render(request, "account/setup_spent.html", status=HTTPStatus.NOT_FOUND)
    site = get_site()
    stored = {"name": site.name, "description": site.description, "rules": "\n".join(site.rules)}
    form = forms.AdministratorForm(request.POST or None, initial=stored)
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
            if settings.ROOST_OIDC_ONLY:
                sign_on.vouch(request, authenticated_at=time.time())
                return perform_login(request, user, redirect_url=reverse("settings_sign_on"))
            return perform_login(request, user)
    return render_form(request, "account/setup.html", form, explanations=EXPLANATIONS)


def _password_page(view: Any) -> View:
    return sign_in_page(local_sign_in(view.as_view()))


urlpatterns = [
    path("accounts/login/", _password_page(SignIn), name="account_login"),
    path("accounts/signup/", _password_page(SignUp), name="account_signup"),
    path("invite/<invitation>/", _password_page(SignUp), name="invitation"),
    path("accounts/logout/", sign_in_page(SignOut.as_view()), name="account_logout"),
    path(
        "accounts/inactive/",
        sign_in_page(allauth.AccountInactiveView.as_view()),
        name="account_inactive",
    ),
    path(
        "accounts/reauthenticate/",
        sign_in_page(Reauthenticate.as_view()),
        name="account_reauthenticate",
    ),
    *email_confirmation.urlpatterns,
    path(
        "accounts/password/reset/",
        _password_page(ForgotPassword),
        name="account_reset_password",
    ),
    path("accounts/password/reset/done/", reset_link_sent, name="account_reset_password_done"),
    re_path(
        r"^accounts/password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        _password_page(ChoosePassword),
        name="account_reset_password_from_key",
    ),
    path("setup/<token>/", setup, name="setup"),
]
