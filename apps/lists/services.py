"""Every write here locks the owner's row first, as a block does, so none can slip past a block."""

from collections.abc import Collection
from typing import Final

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core import formats
from apps.core.db.bulk import among
from apps.core.errors import Forbidden, Invalid, NotFound
from apps.core.limits import Limit
from apps.core.text import clean_line
from apps.core.validation import validate_profile
from apps.follows.queries.visibility import profile_visible_to
from apps.lists import selectors
from apps.lists.models import (
    MAX_LISTS,
    MAX_MEMBERS,
    MAX_NAME_LENGTH,
    MAX_OFF_HOME,
    List,
    Membership,
)
from apps.muting.services import outdate_rules

CHANGES: Final = Limit("list-change", 2000, seconds=3600)


@transaction.atomic
def create_list(
    *,
    actor: Viewer,
    name: str,
    public: bool = False,
    exclusive: bool = False,
    import_id: int | None = None,
) -> int:
    allow_write(actor, CHANGES, reaches_others=public)
    lock_members(actor.id)
    if List.objects.filter(owner_id=actor.id).count() >= MAX_LISTS:
        message = ngettext(
            "You can have %(count)d list at most. Delete one first.",
            "You can have %(count)d lists at most. Delete one first.",
            MAX_LISTS,
        )
        raise Invalid("name", message % {"count": MAX_LISTS})
    row = List(
        owner_id=actor.id, name=name, public=public, exclusive=exclusive, import_id=import_id
    )
    _save(row, is_filtered=public)
    return row.id


@transaction.atomic
def update_list(
    *,
    actor: Viewer,
    list_id: int,
    name: str | None = None,
    public: bool | None = None,
    exclusive: bool | None = None,
) -> None:
    """None leaves a field as it is."""
    row = _lock_own(actor, list_id)
    shown, was_exclusive = (row.name, row.public), row.exclusive
    row.name = row.name if name is None else name
    row.public = row.public if public is None else public
    row.exclusive = row.exclusive if exclusive is None else exclusive
    reaches_others = row.public and (row.name, row.public) != shown
    allow_write(actor, CHANGES, reaches_others=reaches_others)
    _save(row, is_filtered=reaches_others)
    if row.exclusive != was_exclusive:
        _keep_off_home(actor.id)


@transaction.atomic
def delete_list(*, actor: Viewer, list_id: int) -> None:
    allow_write(actor, CHANGES, reaches_others=False)
    row = _lock_own(actor, list_id)
    row.delete()
    if row.exclusive:
        outdate_rules(actor.id)


@transaction.atomic
def delete_imported_lists(*, user_id: int, import_id: int) -> None:
    lock_members(user_id)
    List.objects.filter(owner_id=user_id, import_id=import_id).delete()
    outdate_rules(user_id)


def change_public_list(*, list_id: int, name: str | None = None, public: bool = True) -> bool:
    """As a moderator may, who has locked its owner. Says whether anything changed."""
    row = List.objects.filter(id=list_id, public=True).first()
    if row is None or (public and name in (None, row.name)):
        return False
    row.name, row.public = row.name if name is None else name, public
    _save(row, is_filtered=False)
    return True


@transaction.atomic
def add_members(*, actor: Viewer, list_id: int, user_ids: Collection[int]) -> None:
    """All of them, or none. Nobody is told, and a protected account's tweets stay protected."""
    row = _lock_own(actor, list_id)
    allow_write(actor, CHANGES, reaches_others=row.public)
    if len(listable(actor, user_ids)) < len(set(user_ids)):
        raise NotFound
    listed = set(row.memberships.values_list("member_id", flat=True))
    new = [id_ for id_ in dict.fromkeys(user_ids) if id_ not in listed]
    if len(listed) + len(new) > MAX_MEMBERS:
        message = ngettext(
            "“%(name)s” can hold %(count)d person at most.",
            "“%(name)s” can hold %(count)d people at most.",
            MAX_MEMBERS,
        )
        raise Invalid("user", formats.fill(message, name=row.name, count=MAX_MEMBERS))
    Membership.objects.bulk_create(Membership(list=row, member_id=id_) for id_ in new)
    if row.exclusive:
        _keep_off_home(actor.id)


@transaction.atomic
def remove_members(*, actor: Viewer, list_id: int, user_ids: Collection[int]) -> None:
    allow_write(actor, CHANGES, reaches_others=False)
    row = _lock_own(actor, list_id)
    removed, _by_model = row.memberships.filter(among("member_id", user_ids)).delete()
    if user_ids and not removed and not listable(actor, user_ids):
        raise NotFound  # A hidden member must look like one who does not exist.
    if row.exclusive:
        outdate_rules(actor.id)


def separate(first_id: int, second_id: int) -> None:
    """Take each of two members off the other's lists."""
    removed, _by_model = Membership.objects.filter(
        Q(list__owner_id=first_id, member_id=second_id)
        | Q(list__owner_id=second_id, member_id=first_id)
    ).delete()
    if removed:
        outdate_rules(first_id)
        outdate_rules(second_id)


def listable(actor: Viewer, user_ids: Collection[int]) -> dict[int, str]:
    """The usernames, by id, of those whom the actor can put on a list."""
    members = User.objects.filter(among("id", user_ids), profile_visible_to(actor.id))
    return dict(members.values_list("id", "username"))


def clean_name(name: str) -> str:
    if cleaned := clean_line(name, limit=MAX_NAME_LENGTH, field="name"):
        return cleaned
    raise Invalid("name", _("Give the list a name."))


def _lock_own(actor: Viewer, list_id: int) -> List:
    lock_members(actor.id)
    if row := List.objects.filter(id=list_id, owner_id=actor.id).first():
        return row
    selectors.get_list(viewer=actor, list_id=list_id)
    raise Forbidden(_("Only its owner can change a list."))


def _keep_off_home(owner_id: int) -> None:
    if (
        Membership.objects.filter(list__owner_id=owner_id, list__exclusive=True).count()
        > MAX_OFF_HOME
    ):
        message = ngettext(
            "The lists that keep people off Home can hold %(count)d person in all.",
            "The lists that keep people off Home can hold %(count)d people in all.",
            MAX_OFF_HOME,
        )
        raise Invalid("exclusive", formats.fill(message, count=MAX_OFF_HOME))
    outdate_rules(owner_id)


def _save(row: List, *, is_filtered: bool) -> None:
    """Names differ, since a file of lists tells them apart by nothing else."""
    row.name = clean_name(row.name)
    others = List.objects.filter(owner_id=row.owner_id).exclude(id=row.id)
    if row.name.casefold() in map(str.casefold, others.values_list("name", flat=True)):
        raise Invalid("name", _("Another list has this name already."))
    if is_filtered:
        validate_profile(row.owner_id, {"name": row.name})
    row.save()
