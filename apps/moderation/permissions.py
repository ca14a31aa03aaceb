"""Who may moderate, and whom. Nothing is cached, so a dismissal takes effect at once."""

from enum import IntEnum
from typing import Final

from django.db.models import Q
from django.utils.translation import gettext as _

from apps.accounts.models import User
from apps.accounts.viewers import Viewer
from apps.core.errors import Forbidden, NotFound
from apps.moderation.queries import STAFF

MODERATOR_GROUP: Final = "Moderator"
PERMISSION: Final = "moderate"


class Rank(IntEnum):
    MEMBER = 0
    MODERATOR = 1
    ADMINISTRATOR = 2


def rank_of(user_id: int) -> Rank:
    """Staff who are suspended or read-only rank as members meanwhile."""
    staff = STAFF.row(member=user_id, permission=PERMISSION)
    if staff is None:
        return Rank.MEMBER
    if staff.is_superuser:
        return Rank.ADMINISTRATOR
    return Rank.MODERATOR if staff.is_moderator else Rank.MEMBER


def may_act_on(rank: Rank, member: str = "") -> Q:
    """Moderators act on ordinary members, administrators on anyone. `member` is a path to one."""
    if rank == Rank.ADMINISTRATOR:
        return Q()
    prefix = f"{member}__" if member else ""
    return Q(**{f"{prefix}is_staff": False, f"{prefix}is_superuser": False})


def require(actor_id: int, least: Rank = Rank.MODERATOR, *, over: int | None = None) -> Rank:
    """The check that every moderator's action passes. `over` is the member that it affects."""
    rank = rank_of(actor_id)
    if rank < least:
        if least == Rank.ADMINISTRATOR:
            raise Forbidden(_("Only an administrator can do this."))
        raise Forbidden(_("Only a moderator can do this."))
    if over is not None and not User.objects.filter(may_act_on(rank), id=over).exists():
        if not User.objects.filter(id=over).exists():
            raise NotFound
        raise Forbidden(_("Only an administrator can act on staff or on what they wrote."))
    return rank


def is_administrator(viewer: Viewer) -> bool:
    return viewer.is_staff and rank_of(viewer.id) == Rank.ADMINISTRATOR


def require_administrator(viewer: Viewer) -> None:
    """For making a bot or a webhook that the site owns."""
    if not is_administrator(viewer):
        raise Forbidden(_("Only an administrator can do this for the site."))


def manageable_by(viewer: Viewer) -> Q:
    """Rows that the viewer owns, and for an administrator also the site's, which have no owner."""
    own = Q(owner_id=viewer.id)
    return own | Q(owner=None) if is_administrator(viewer) else own


def refuse_lockout(actor_id: int, member_id: int) -> None:
    if actor_id == member_id:
        raise Forbidden(_("You cannot lock yourself out of the admin."))
