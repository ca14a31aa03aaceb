"""Roost's rules for django-allauth."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from django.core.exceptions import ValidationError

from apps.accounts.selectors import check_username
from apps.core.errors import Invalid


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

    def get_login_stages(self) -> list[str]:
        ours = f"{__name__}.{NewcomerVerificationStage.__name__}"
        stages = super().get_login_stages()
        return [ours if stage.endswith(".EmailVerificationStage") else stage for stage in stages]
