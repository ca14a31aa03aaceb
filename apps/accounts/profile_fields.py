"""A profile's labelled fields, such as "Pronouns: she/her"."""

from collections.abc import Sequence
from typing import Final, TypedDict

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from apps.accounts.models import User
from apps.accounts.selectors import member_ids
from apps.core import text
from apps.core.errors import Invalid

# The first and the last are Mastodon's limits, which its apps assume.
MAX_FIELDS: Final = 4
MAX_NAME_LENGTH: Final = 100
MAX_VALUE_LENGTH: Final = 255
# Mastodon's apps get the profile's link as a field of this name. They send it back, so it is not
# translated, and no other field may have it.
LINK_FIELD: Final = "Link"


class GivenField(TypedDict):
    name: str
    value: str


class ProfileField(Struct, gc=False):
    name: str
    value: str
    value_html: str


_DECODER: Final = msgspec.json.Decoder(list[ProfileField])


def from_json(column: str | None) -> list[ProfileField]:
    return _DECODER.decode(column) if column else []


def fields_of(member: User) -> list[GivenField]:
    """As the member wrote them."""
    return [{"name": each["name"], "value": each["value"]} for each in member.profile_fields or ()]


def as_lines(fields: Sequence[GivenField]) -> list[str]:
    return [f"{each['name']}: {each['value']}" for each in fields]


def clean_fields(given: Sequence[GivenField]) -> list[dict[str, str]] | None:
    """What to store. A field that is wholly empty is dropped, as forms send their unused rows."""
    filled = [each for each in given if each["name"].strip() or each["value"].strip()]
    if len(filled) > MAX_FIELDS:
        message = ngettext(
            "A profile has at most %(count)d field, besides its link.",
            "A profile has at most %(count)d fields, besides its link.",
            MAX_FIELDS,
        )
        raise Invalid("fields", message % {"count": MAX_FIELDS})
    return [clean_field(each) for each in filled] or None


def clean_field(given: GivenField) -> dict[str, str]:
    name = text.clean_line(given["name"], limit=MAX_NAME_LENGTH, field="fields")
    line = text.clean_line(given["value"], limit=MAX_VALUE_LENGTH, field="fields")
    if not (name and line):
        raise Invalid("fields", _("A field needs both a label and content."))
    if name.lower() == LINK_FIELD.lower():
        message = _("“%(name)s” stands for the profile’s own link. Choose another label.")
        raise Invalid("fields", message % {"name": name})
    # The line has been measured. `parse` would count each short link as longer than it is.
    value = text.parse(line, limit=MAX_VALUE_LENGTH * text.LINK_LENGTH, field="fields")
    return {"name": name, "value": value.text, "value_html": value.html(member_ids(value.mentions))}
