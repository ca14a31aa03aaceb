"""Checks for the plain values that every interface takes."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from apps.core.errors import Invalid
from apps.core.ids import ID_CEILING


def parse_number(field: str, value: str, *, least: int = 0) -> int:
    is_number = value.isascii() and value.isdigit() and len(value) <= len(str(ID_CEILING))
    if not is_number or not least <= int(value) <= ID_CEILING:
        message = _("Must be a whole number from %(least)d to %(most)d.")
        raise Invalid(field, message % {"least": least, "most": ID_CEILING})
    return int(value)


def one_of(field: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise Invalid(field, _("Must be one of: %(choices)s.") % {"choices": ", ".join(choices)})
    return str(value)
