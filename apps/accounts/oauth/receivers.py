from typing import Any

from django.dispatch import receiver

from apps.accounts.oauth.models import Marker
from apps.accounts.signals import member_erased


@receiver(member_erased)
def forget_markers(user_id: int, **kwargs: Any) -> None:
    Marker.objects.filter(user_id=user_id).delete()
