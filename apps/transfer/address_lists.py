"""E-mail addresses, as people paste them or save them from a spreadsheet."""

import re
import unicodedata
from typing import IO, Final, NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.email_domains import ascii_domain
from apps.core.errors import Invalid
from apps.transfer import list_csv

# A large school at once. The preview's form carries them all, within the size of any request.
MAX_ADDRESSES: Final = 10_000
MAX_ADDRESS_LENGTH: Final = 254

# Among several columns of addresses, these names mean the person's own, in this order.
_OWN_COLUMNS: Final = (
    *("email", "emailaddress", "emailaddressrequired", "emailvalue", "mail"),
    *("primaryemail", "workemail", "userprincipalname"),
)
# What stands in quotes before `<address>` is a name, even if it looks like an address.
_QUOTED_NAME: Final = re.compile(r'"[^"\n]{0,200}"[ \t]{0,9}(?=<)')
_SEPARATOR: Final = re.compile(r"[,;|\t，；、]")
_WORD: Final = re.compile(r"[^\s<>()\[\]\"“”:]+")


class Addresses(NamedTuple):
    found: list[str]  # In lower case, each once.
    unreadable: list[str]  # What was probably meant as an address, as it was written.


def read_addresses(pasted: str, file: IO[bytes] | None) -> Addresses:
    passages = _passages(pasted, "addresses")
    if file:
        passages += _passages(list_csv.text_of(file), "file")
    found: dict[str, None] = {}
    unreadable: dict[str, None] = {}
    for passage in passages:
        for word in _candidates(passage):
            if address := _address(word):
                found[address] = None
            else:
                unreadable[word[: list_csv.MAX_SHOWN_LENGTH]] = None
            if len(found) + len(unreadable) > MAX_ADDRESSES:
                message = ngettext(
                    "There is more than %(count)d entry, which is the limit. Split them.",
                    "There are more than %(count)d entries, which is the limit. Split them.",
                    MAX_ADDRESSES,
                )
                raise Invalid(
                    "file" if file else "addresses", formats.fill(message, count=MAX_ADDRESSES)
                )
    return Addresses(list(found), list(unreadable))


def _passages(text: str, field: str) -> list[str]:
    """The cells of a table's column of addresses, or else the lines."""
    if not text.isascii():
        # Text that is copied from a page or a chat brings invisible characters along.
        text = "".join(each for each in text if unicodedata.category(each) != "Cf")
    tables = [] if text.count('"') % 2 else list_csv.tables_of(text)
    rows = max(tables, key=lambda rows: sum(len(row) > 1 for row in rows), default=[])
    first = next((n for n, row in enumerate(rows) if "@" in "".join(row)), 0)
    above = range(min(first, list_csv.HEADER_WITHIN_ROWS))
    # The header is the last row that speaks of mail: a title can be above it, and notes below.
    for number in sorted(
        above, key=lambda n: ("mail" in "".join(rows[n]).lower(), n), reverse=True
    ):
        header, body = rows[number], rows[number + 1 :]
        if (at := _address_column(header, body, field)) is not None:
            # A row with no address is shown whole, so that nobody is left out unnoticed.
            return ["".join(row[at : at + 1]) or _without_addresses(row) for row in body]
    return text.splitlines()


def _address_column(header: list[str], body: list[list[str]], field: str) -> int | None:
    """None if this is no header. A manager's or a parent's column must not be invited too."""
    names = [list_csv.column_name(cell) for cell in header]
    filled = sorted({at for row in body for at, cell in enumerate(row) if "@" in cell})
    if not filled or filled[-1] >= len(header):
        return None
    for name in _OWN_COLUMNS:
        if name in names and names.index(name) in filled:
            return names.index(name)
    mail_columns = [at for at in filled if "mail" in names[at]]
    if len(mail_columns) == 1 or len(filled) == 1:
        return (mail_columns or filled)[0] if mail_columns or len(header) > 1 else None
    shown = ", ".join(f"“{header[at][: list_csv.MAX_SHOWN_LENGTH]}”" for at in filled[:10])
    message = _("Several columns have addresses: %(columns)s. Name the right one “Email”.")
    raise Invalid(field, message % {"columns": shown})


def _without_addresses(row: list[str]) -> str:
    return " ".join(cell for cell in row if cell and "@" not in cell)


def _candidates(passage: str) -> list[str]:
    """What has an @ or lacks only that. If nothing has one, the whole passage."""
    if "@" not in passage:
        return [passage.strip()] if any(map(str.isalnum, passage)) else []
    words = []
    for piece in _SEPARATOR.split(_QUOTED_NAME.sub("", passage)):
        own = _WORD.findall(piece)
        if "@" in piece:
            words += [word for word in own if "@" in word]
        elif len(own) == 1 and re.search(r"\w\.[A-Za-z]{2,}$", own[0][-MAX_ADDRESS_LENGTH:]):
            words += own
    return words


def _address(word: str) -> str:
    """Empty if it is none."""
    name, _at, domain = word.strip("'‘’`*.").replace("’", "'").lower().rpartition("@")
    if len(word) > MAX_ADDRESS_LENGTH or "." not in ascii_domain(domain):
        return ""
    try:
        validate_email(address := f"{name}@{domain}")
    except ValidationError:
        return ""
    return address
