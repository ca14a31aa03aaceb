"""What several endpoints take, in either API."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Final

from django.utils import timezone
from django.utils.translation import gettext as _

from apps.core.errors import Invalid

MAX_MUTE_SECONDS: Final = 10 * 365 * 24 * 3600


def one_of(field: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise Invalid(field, _("Must be one of: %(choices)s.") % {"choices": ", ".join(choices)})
    return value


def mute_end(seconds: int | None) -> datetime | None:
    return timezone.now() + timedelta(seconds=seconds) if seconds else None
