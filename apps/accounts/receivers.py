from typing import Any

from allauth.account.signals import password_reset
from django.dispatch import receiver

from apps.accounts import services
from apps.accounts.models import User


@receiver(password_reset)
def revoke_tokens(user: User, **kwargs: Any) -> None:
    """Whoever had the account before it was recovered may have made tokens."""
    services.revoke_all_tokens(user_id=user.id)
