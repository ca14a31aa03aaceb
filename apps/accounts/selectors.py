from collections.abc import Sequence
from typing import Final, cast

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from oauth2_provider.models import AccessToken

from apps.accounts.models import FormerUsername, User
from apps.accounts.queries.members import BY_SKELETON, HELD_NAMES, NAMES_IN_USE
from apps.accounts.usernames import (
    RESERVED_USERNAMES,
    USERNAME,
    USERNAME_HOLD,
    look_alike,
    skeleton,
    validate_username,
)
from apps.accounts.viewers import Viewer
from apps.core.errors import Invalid, NotFound

_RESERVED_SKELETONS: Final = frozenset(map(skeleton, RESERVED_USERNAMES))


def member_ids(usernames: Sequence[str]) -> dict[str, int]:
    """Map those of the names that members have, in lower case, to their ids.

    An applicant is no member yet, so nothing can mention or address them.
    """
    names = {name.lower() for name in usernames if USERNAME.match(name)}
    similar = BY_SKELETON.rows(skeletons=[*map(skeleton, names)]) if names else []
    return {row.name: row.id for row in similar if row.name in names}


def member_id(username: str) -> int:
    """The id behind a name, whether or not the asker may see that member."""
    try:
        return member_ids([username])[username.lower()]
    except KeyError:
        raise NotFound from None


def profile_ids(usernames: Sequence[str]) -> dict[str, int]:
    """Like `member_ids`, but a name that nobody has now means the member who had it last."""
    ids = member_ids(usernames)
    if unused := {name.lower() for name in usernames if USERNAME.match(name)} - ids.keys():
        # Whoever takes a name deletes its row.
        ids.update(FormerUsername.objects.filter(name__in=unused).values_list("name", "user_id"))
    return ids


def profile_id(username: str) -> int:
    """Whom an address means: who has the name, or else who had it last."""
    try:
        return profile_ids([username])[username.lower()]
    except KeyError:
        raise NotFound from None


def check_username(username: str, *, user_id: int = 0, allow_reserved: bool = False) -> None:
    """Raise `Invalid` unless this member, or else a newcomer, could take this name now."""
    if not USERNAME.match(username):
        raise Invalid("username", validate_username.message)
    in_use = {row.id: row.name for row in NAMES_IN_USE.rows(skeleton=skeleton(username))}
    own = in_use.pop(user_id, "")
    only_case_changes = own.lower() == username.lower()

    def imitates(*names: str) -> bool:
        # A member keeps a likeness that their name already has, but a change of case adds none.
        had_likeness = only_case_changes and any(look_alike(own, name) for name in names)
        return not had_likeness and any(look_alike(username, name) for name in names)

    # Reserved and held names are stored in lower case, and may be known in capitals.
    reserved = RESERVED_USERNAMES if skeleton(username) in _RESERVED_SKELETONS else ()
    if not allow_reserved and any(imitates(name, name.upper()) for name in reserved):
        if username.lower() in RESERVED_USERNAMES:
            raise Invalid("username", _("That username is reserved."))
        raise Invalid("username", _("That username looks too much like a reserved one."))
    if any(name.lower() == username.lower() for name in in_use.values()):
        raise Invalid("username", _("That username is taken."))
    if any(imitates(name) for name in in_use.values()):
        raise Invalid("username", _("That username looks too much like one that is taken."))
    # Asked second, so that a name that is given up meanwhile is found one way or the other.
    since = timezone.now() - USERNAME_HOLD
    names = HELD_NAMES.values(skeleton=skeleton(username), since=since, unless_by=user_id)
    if any(imitates(name, name.upper()) for name in names):
        message = ngettext(
            "That username, or one that looks like it, was in use lately. A name is held for "
            "%(days)d day.",
            "That username, or one that looks like it, was in use lately. A name is held for "
            "%(days)d days.",
            USERNAME_HOLD.days,
        )
        raise Invalid("username", message % {"days": USERNAME_HOLD.days})


def in_good_standing(user_id: int) -> bool:
    """Whether this account can be used: it is active, not suspended, and no former member's."""
    members = User.objects.filter(id=user_id, is_active=True, left_at=None)
    return members.exclude(suspended_until__gt=timezone.now()).exists()


def has_left(user_id: int) -> bool:
    return User.objects.filter(id=user_id, left_at__isnull=False).exists()


def active_administrators() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True, left_at=None)


def administrator_exists() -> bool:
    return active_administrators().exists()


def personal_tokens(*, viewer: Viewer) -> QuerySet[AccessToken]:
    """Newest first. A token's name is its `application.name`."""
    tokens = AccessToken.objects.filter(user_id=viewer.id, application__personal=True)
    return cast("QuerySet[AccessToken]", tokens.select_related("application").order_by("-id"))
