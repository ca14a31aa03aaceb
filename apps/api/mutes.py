"""How long a mute lasts, as both APIs take it."""

from datetime import datetime, timedelta
from typing import Final

from django.utils import timezone

MAX_MUTE_SECONDS: Final = 10 * 365 * 24 * 3600


def mute_end(seconds: int | None) -> datetime | None:
    return timezone.now() + timedelta(seconds=seconds) if seconds else None
