"""Roost's rules for django-allauth."""

import time
from typing import Any, Final

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage, LoginStage
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from apps.accounts import destinations, login_throttle, sign_on
from apps.accounts.addresses import could_confirm, must_confirm, usernames_at
from apps.accounts.languages import remember_browser_language
from apps.accounts.limits import address_of
from apps.accounts.models import Applicant, User
from apps.accounts.newcomers import Newcomer, await_confirmation, forget_newcomer
from apps.accounts.request_language import asked_for
from apps.accounts.selectors import check_username, has_left
from apps.accounts.services.joining import join, note_destination
from apps.core import formats
from apps.core.errors import Invalid

# The session's key for the account whose application this browser may follow.
APPLICANT: Final = "applicant"
_AUTHENTICATED_AT: Final = "authenticated_at"
MAX_LOGIN_LENGTH: Final = 254  # The longest e-mail address.
MAX_PASSWORD_LENGTH: Final = 4096


def note_authentication(request: HttpRequest, at: float | None = None) -> None:
    """The member has just shown who they are, so no page need ask for a few minutes."""
    request.session[_AUTHENTICATED_AT] = at or time.time()


def authenticated_lately(request: HttpRequest) -> bool:
    age = time.time() - request.session.get(_AUTHENTICATED_AT, 0)
    return bool(age < app_settings.REAUTHENTICATION_TIMEOUT)


class NewcomerVerificationStage(EmailVerificationStage):  # type: ignore[misc]
    """Ends a newcomer's sign-in at "Check your mail". Their link starts another."""

    def handle(self) -> Any:
        user = self.login.user
        if not must_confirm(user):
            return None, True
        destinations.remember(self.request, user.username, self.login.redirect_url)
        await_confirmation(
            self.request, Newcomer(user.username, user.password, user.email, user.id)
        )
        return redirect("account_email_verification_sent"), False


class ApplicantStage(LoginStage):  # type: ignore[misc]
    """The last step: instead of being signed in, an applicant sees their application's state."""

    key = "applicant"

    def handle(self) -> Any:
        user = self.login.user
        if user.is_active:
            return None, True
        self.request.session.cycle_key()
        self.request.session[APPLICANT] = user.id
        destinations.remember(self.request, user.username, self.login.redirect_url)
        if destination := destinations.recall(self.request, user.username):
            note_destination(user_id=user.id, url=destination)
        return redirect("application"), False


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": gettext_lazy("That address or password is not correct."),
        "username_password_mismatch": gettext_lazy("That username or password is not correct."),
    }

    def get_client_ip(self, request: Any) -> str:
        return address_of(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        try:
            check_username(username)
        except Invalid as error:
            raise ValidationError(error.message) from error
        return username

    def clean_password(self, password: str, user: User | None = None) -> Any:
        if len(password) > MAX_PASSWORD_LENGTH:
            message = ngettext(
                "A password can have %(count)d character at most.",
                "A password can have %(count)d characters at most.",
                MAX_PASSWORD_LENGTH,
            )
            raise ValidationError(formats.fill(message, count=MAX_PASSWORD_LENGTH))
        return super().clean_password(password, user)

    def save_user(self, request: Any, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        user.browser_language = asked_for(request)
        if commit:
            invitation = request.resolver_match.kwargs.get("invitation", "")
            if join(user=user, invitation=invitation, reason=form.cleaned_data.get("reason", "")):
                self.stash_verified_email(request, user.email)
        return user

    def authenticate(self, request: Any, **credentials: str) -> Any:
        """What cannot be anybody's login is wrong without asking the database or the hasher."""
        login = credentials.get("username") or credentials.get("email", "")
        if len(login) > MAX_LOGIN_LENGTH or not login.isprintable():
            return None
        if len(credentials.get("password", "")) > MAX_PASSWORD_LENGTH:
            return None
        if not login_throttle.count_attempt(request, login):
            raise self.validation_error("too_many_login_attempts")
        # Left to allauth, an address would also stand for everybody who has asked to change to it.
        usernames = usernames_at(login) if "@" in login else [login]
        # With no name to try, allauth still hashes the password, so that timing tells nothing.
        for username in usernames or [""]:
            password = credentials.get("password")
            if user := super().authenticate(request, username=username, password=password):
                # One claimant's password must not clear the count of guesses at another's.
                if len(usernames) == 1:
                    login_throttle.forgive(request, login)
                return user
        login_throttle.count_failure(request)
        return None

    def pre_authenticate(self, request: Any, **credentials: str) -> None:
        """`login_throttle` replaces allauth's limit, which lets anybody lock the owner out."""

    def pre_login(self, request: Any, user: User, **options: Any) -> Any:
        """allauth turns the inactive away here, before an applicant could confirm their address."""
        is_local = sign_on.vouched_at(request) is None
        if is_local and (settings.ROOST_OIDC_ONLY or sign_on.needs_provider(user)):
            messages.error(request, _("Sign in with your organisation’s account instead."))
            return redirect("account_login")
        if user.left_at:
            return self.respond_user_inactive(request, user)
        if not user.is_active and Applicant.objects.filter(user=user).exists():
            return None
        if is_local and user.awaits_confirmation and must_confirm(user):
            return None
        return super().pre_login(request, user, **options)

    def login(self, request: Any, user: User) -> None:
        if has_left(user.id):  # Since `pre_login`, as while they typed a second factor.
            raise ImmediateHttpResponse(self.respond_user_inactive(request, user))
        remember_browser_language(user_id=user.id, code=asked_for(request))
        if user.language:
            translation.activate(user.language)  # For the messages that greet them.
        super().login(request, user)

    def post_login(self, request: Any, user: User, **options: Any) -> Any:
        options["redirect_url"] = options["redirect_url"] or destinations.recall(
            request, user.username
        )
        destinations.forget(request)
        forget_newcomer(request)
        # The provider may have let them in on a session that is hours old.
        note_authentication(request, vouched_at := sign_on.vouched_at(request))
        request.session[sign_on.SESSION_KEY] = vouched_at is not None
        response = super().post_login(request, user, **options)
        login_throttle.remember_browser(request, response, user)
        if could_confirm(user):
            reminder = _(
                "Your e-mail address is not confirmed, so it cannot recover your account. You can "
                "confirm it in Settings."
            )
            messages.info(request, reminder)
        return response

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """allauth counts only a password that was typed for a second time, and not a sign-in."""
        is_recent = authenticated_lately(self.request)
        return not is_recent and bool(super().is_reauthentication_required(app=app, **kwargs))

    def get_reauthentication_methods(self, user: User) -> Any:
        """The page that asks for the password also offers the provider."""
        methods = super().get_reauthentication_methods(user)
        if not methods and sign_on.is_linked(user.id):
            return [{"id": "sign_on", "url": reverse("account_reauthenticate")}]
        return methods

    def get_login_stages(self) -> list[str]:
        if sign_on.vouched_at(self.request) is not None:
            return [f"{__name__}.{ApplicantStage.__name__}"]
        ours = f"{__name__}.{NewcomerVerificationStage.__name__}"
        stages = [*super().get_login_stages(), f"{__name__}.{ApplicantStage.__name__}"]
        return [ours if stage.endswith(".EmailVerificationStage") else stage for stage in stages]
