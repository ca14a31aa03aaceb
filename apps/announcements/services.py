"""Any member may dismiss. For the other writes, callers check who may make them."""

from datetime import timedelta
from typing import Final

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.viewers import Viewer, allow_write
from apps.announcements.models import CURRENT, Announcement, Dismissal
from apps.announcements.selectors import is_announcement
from apps.core.errors import Conflict, NotFound
from apps.core.limits import Limit
from apps.core.models import Site
from apps.core.text import clean_prose

MAX_ANNOUNCEMENT_LENGTH: Final = 5000
# All of them stand above a newcomer's Home.
MAX_CURRENT: Final = 10

DISMISSALS: Final = Limit("announcement", 600, seconds=3600)


@transaction.atomic
def publish(*, text: str, term: timedelta | None = None) -> Announcement:
    text = _clean(text)
    Site.objects.select_for_update().get()  # So that two at once cannot both be the last allowed.
    if Announcement.objects.filter(CURRENT).count() >= MAX_CURRENT:
        message = ngettext(
            "%(most)d announcement is showing, which is the limit. End one first.",
            "%(most)d announcements are showing, which is the limit. End one first.",
            MAX_CURRENT,
        )
        raise Conflict(message % {"most": MAX_CURRENT})
    return Announcement.objects.create(text=text, ends_at=timezone.now() + term if term else None)


def edit(*, announcement_id: int, text: str) -> None:
    """Those who dismissed it are not shown it again."""
    _change(announcement_id, text=_clean(text), updated_at=Now())


def end(*, announcement_id: int) -> None:
    _change(announcement_id, ends_at=Now())


def dismiss(*, actor: Viewer, announcement_id: int) -> None:
    allow_write(actor, DISMISSALS, reaches_others=False)
    if not is_announcement(announcement_id):
        raise NotFound
    dismissal = Dismissal(user_id=actor.id, announcement_id=announcement_id)
    Dismissal.objects.bulk_create([dismissal], ignore_conflicts=True)


def _clean(text: str) -> str:
    return clean_prose(text, limit=MAX_ANNOUNCEMENT_LENGTH, field="text")


def _change(announcement_id: int, **changes: object) -> None:
    if not Announcement.objects.filter(CURRENT, id=announcement_id).update(**changes):
        raise Conflict(_("This announcement has ended."))
