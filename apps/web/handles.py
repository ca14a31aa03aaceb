"""Usernames in addresses. This registers `<handle:...>` for paths."""

from django.urls import register_converter
from django.urls.converters import StringConverter

from apps.accounts.selectors import member_ids, renamed_to
from apps.accounts.usernames import MAX_USERNAME_LENGTH
from apps.core.errors import NotFound
from apps.core.paging import parse_number


class HandleConverter(StringConverter):
    regex = f"[A-Za-z0-9_]{{1,{MAX_USERNAME_LENGTH}}}"


register_converter(HandleConverter, "handle")


def linked_member_id(username: str, stated_id: str | None = None) -> int:
    """Whom a link to a profile means: who has the name, or else who had it last.

    A mention's link also states the id, as `?u=`, since the name may have changed hands.
    """
    if stated_id is not None:
        return parse_number("u", stated_id)
    user_id = member_ids([username]).get(username.lower()) or renamed_to(username)
    if user_id is None:
        raise NotFound
    return user_id
