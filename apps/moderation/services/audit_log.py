"""Recording what a moderator did, and why."""

from django.conf import settings
from django.utils import translation

from apps.core.text import clean_prose
from apps.moderation.log_details import Detail, worded
from apps.moderation.models import MAX_REASON_LENGTH, LogEntry
from apps.moderation.targets import Target


def clean_reason(raw: str, *, field: str = "reason", required: bool = True) -> str:
    return clean_prose(raw, limit=MAX_REASON_LENGTH, field=field, allow_empty=not required)


def log(
    moderator_id: int | None,
    action: str,
    target: Target | None = None,
    *,
    reason: str = "",
    detail: Detail | str = "",
) -> None:
    """A `detail` that is a string, such as a pattern, must be the same in every language."""
    about = target._asdict() if target else {}
    with translation.override(settings.LANGUAGE_CODE):
        words = detail if isinstance(detail, str) else worded(detail)
    LogEntry.objects.create(
        moderator_id=moderator_id,
        deed=action,
        reason=reason,
        detail=words,
        coded_detail=None if isinstance(detail, str) else detail,
        **about,
    )
