"""Roost's rules for django-allauth."""

from types import SimpleNamespace
from typing import Any, Final

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage, LoginStage
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.exceptions import ValidationError
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from apps.accounts import guessing
from apps.accounts.limits import address_of
from apps.accounts.mail import with_site_name
from apps.accounts.models import Applicant, User
from apps.accounts.selectors import check_username
from apps.accounts.services import join
from apps.core.errors import DomainError, Invalid
from apps.core.forms import show_refusal
from apps.core.site import get_site

# The session's key for the account whose application this browser may follow.
APPLICANT: Final = "applicant"
MAX_LOGIN_LENGTH: Final = 254  # The longest e-mail address.
MAX_PASSWORD_LENGTH: Final = 4096


class NewcomerVerificationStage(EmailVerificationStage):  # type: ignore[misc]
    """Asks for a verified address only before the first sign-in.

    Otherwise turning mail on would lock out everyone who joined without it.
    """

    def handle(self) -> Any:
        user = self.login.user
        # There is no user when somebody signs up with a member's address.
        if user and (user.last_login or user.is_superuser or not user.email):
            return None, True
        return super().handle()


class ApplicantStage(LoginStage):  # type: ignore[misc]
    """The last step: instead of being signed in, an applicant is shown where they stand."""

    key = "applicant"

    def handle(self) -> Any:
        if self.login.user is None or self.login.user.is_active:
            return None, True
        self.request.session.cycle_key()
        self.request.session[APPLICANT] = self.login.user.id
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
            message = _("A password can have %(count)d characters at most.")
            raise ValidationError(message % {"count": MAX_PASSWORD_LENGTH})
        return super().clean_password(password, user)

    def save_user(self, request: Any, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)
        if not commit:
            return user
        match = request.resolver_match
        invitation, reason = match.kwargs.get("invitation", ""), form.cleaned_data.get("reason", "")
        try:
            join(user=user, invitation=invitation, reason=reason)
        except DomainError as error:
            # The name or the invitation may have gone since the form was checked. allauth's view
            # expects no refusal this late, so the form is drawn again from here.
            show_refusal(form, error)
            view = match.func.view_class()
            view.setup(request, **match.kwargs)
            raise ImmediateHttpResponse(view.form_invalid(form)) from error
        return user

    def authenticate(self, request: Any, **credentials: str) -> Any:
        """What cannot be anybody's login is wrong without asking the database or the hasher."""
        login = credentials.get("username") or credentials.get("email", "")
        if len(login) > MAX_LOGIN_LENGTH or not login.isprintable():
            return None
        if len(credentials.get("password", "")) > MAX_PASSWORD_LENGTH:
            return None
        if not guessing.count_attempt(request, login):
            raise self.validation_error("too_many_login_attempts")
        user = super().authenticate(request, **credentials)
        if user:
            guessing.forgive(request, login, user)
        else:
            guessing.count_failure(request)
        return user

    def pre_authenticate(self, request: Any, **credentials: str) -> None:
        """allauth's own limit, which `guessing` replaces, would let anybody lock the owner out."""

    def pre_login(self, request: Any, user: User, **options: Any) -> Any:
        """allauth turns the inactive away here, before an applicant could confirm their address."""
        if not user.is_active and Applicant.objects.filter(user=user).exists():
            return None
        return super().pre_login(request, user, **options)

    def post_login(self, request: Any, user: User, **options: Any) -> Any:
        response = super().post_login(request, user, **options)
        guessing.remember_browser(request, response, user)
        return response

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Left alone, allauth would call the site by the request's host and port."""
        site = SimpleNamespace(name=get_site().name, domain=settings.ROOST_LINK_URL)
        super().send_mail(template_prefix, email, context | {"current_site": site})

    def format_email_subject(self, subject: str) -> str:
        return with_site_name(subject)

    def get_login_stages(self) -> list[str]:
        ours = f"{__name__}.{NewcomerVerificationStage.__name__}"
        stages = [*super().get_login_stages(), f"{__name__}.{ApplicantStage.__name__}"]
        return [ours if stage.endswith(".EmailVerificationStage") else stage for stage in stages]
