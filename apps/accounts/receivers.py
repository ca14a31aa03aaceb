from typing import Any

from allauth.account.signals import password_reset
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest

from apps.accounts import services
from apps.accounts.models import User
from apps.accounts.sign_ins import note_sign_in


@receiver(password_reset)
def revoke_tokens(user: User, **kwargs: Any) -> None:
    """Whoever had the account before it was recovered may have made tokens."""
    services.revoke_all_tokens(user_id=user.id)


@receiver(user_logged_in)
def record_sign_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    services.make_room_for_sign_in(user_id=user.id)
    note_sign_in(request)
