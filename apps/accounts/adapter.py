"""Roost's rules for django-allauth."""

from types import SimpleNamespace
from typing import Any, Final

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.selectors import check_username
from apps.accounts.services import claim_username
from apps.core.errors import Invalid

SITE_NAME: Final = "Roost"
MAX_LOGIN_LENGTH: Final = 254  # The longest e-mail address.
MAX_PASSWORD_LENGTH: Final = 4096


class NewcomerVerificationStage(EmailVerificationStage):  # type: ignore[misc]
    """Asks for a verified address only before the first sign-in.

    Otherwise turning mail on would lock out everyone who joined without it.
    """

    def handle(self) -> Any:
        user = self.login.user
        if user.last_login or user.is_superuser or not user.email:
            return None, True
        return super().handle()


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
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
        try:
            with transaction.atomic():
                claim_username(user.username)
                user.save()
        except Invalid as error:
            # The name went after the form was checked. allauth's view expects no refusal this
            # late, so the form is drawn again from here.
            form.add_error("username", error.message)
            view = request.resolver_match.func.view_class()
            view.setup(request)
            raise ImmediateHttpResponse(view.form_invalid(form)) from error
        return user

    def authenticate(self, request: Any, **credentials: str) -> Any:
        """What cannot be anybody's login is wrong without asking the database or the hasher."""
        login = credentials.get("email") or credentials.get("username", "")
        if len(login) > MAX_LOGIN_LENGTH or not login.isprintable():
            return None
        if len(credentials.get("password", "")) > MAX_PASSWORD_LENGTH:
            return None
        return super().authenticate(request, **credentials)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Left alone, allauth would call the site by the request's host and port."""
        site = SimpleNamespace(name=SITE_NAME, domain=settings.ROOST_LINK_URL)
        super().send_mail(template_prefix, email, context | {"current_site": site})

    def format_email_subject(self, subject: str) -> str:
        return f"[{SITE_NAME}] {subject}"

    def get_login_stages(self) -> list[str]:
        ours = f"{__name__}.{NewcomerVerificationStage.__name__}"
        stages = super().get_login_stages()
        return [ours if stage.endswith(".EmailVerificationStage") else stage for stage in stages]
