"""The site's appearance, its announcements, and whom newcomers follow."""

from collections.abc import Mapping
from datetime import timedelta
from typing import IO, Final

from django.db import transaction

from apps.accounts.viewers import Viewer
from apps.announcements import services as announcements
from apps.branding.services import update_appearance
from apps.directory import default_follows
from apps.moderation import permissions
from apps.moderation.log_details import Detail, coded
from apps.moderation.models import LogAction
from apps.moderation.permissions import Rank
from apps.moderation.services.audit_log import log
from apps.moderation.targets import Target

# How much of an announcement's text the log keeps.
LOGGED_LENGTH: Final = 200


@transaction.atomic
def change_appearance(
    *, actor: Viewer, accent: str | None = None, pictures: Mapping[str, IO[bytes] | None]
) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    if changed := update_appearance(accent=accent, pictures=pictures):
        _log(actor, coded("appearance", names=changed))


@transaction.atomic
def announce(*, actor: Viewer, text: str, term: timedelta | None = None) -> int:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    made = announcements.publish(text=text, term=term)
    _log(actor, coded("announcement_published", id=made.id, text=made.text[:LOGGED_LENGTH]))
    return made.id


@transaction.atomic
def edit_announcement(*, actor: Viewer, announcement_id: int, text: str | None = None) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    if text is not None:
        announcements.edit(announcement_id=announcement_id, text=text)
        _log(actor, coded("announcement_edited", id=announcement_id))


@transaction.atomic
def end_announcement(*, actor: Viewer, announcement_id: int) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    announcements.end(announcement_id=announcement_id)
    _log(actor, coded("announcement_ended", id=announcement_id))


@transaction.atomic
def add_default_follow(*, actor: Viewer, username: str) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    member_id = default_follows.add(username=username)
    _log(actor, coded("default_follow_added"), Target.account(member_id))


@transaction.atomic
def remove_default_follow(*, actor: Viewer, member_id: int) -> None:
    permissions.require(actor.id, Rank.ADMINISTRATOR)
    default_follows.remove(member_id=member_id)
    _log(actor, coded("default_follow_removed"), Target.account(member_id))


def _log(actor: Viewer, detail: Detail, target: Target | None = None) -> None:
    log(actor.id, LogAction.CHANGE_SITE, target, detail=detail)
