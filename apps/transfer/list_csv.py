"""Lists of people as CSV: Mastodon's form, or a plain column of handles."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from typing import IO, Final, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.errors import Invalid

# As many as one member can follow, each on a line of Mastodon's.
MAX_LIST_ENTRIES: Final = 10_000
MAX_LIST_BYTES: Final = 2_000_000
# A title and a few notes may stand above the header.
HEADER_WITHIN_ROWS: Final = 20
MAX_SHOWN_LENGTH: Final = 100

ADDRESS_COLUMN: Final = "Account address"

COLUMN_NAMES: Final = ("accountaddress", "handle", "username", "screenname", "acct", "account")
_DELIMITER: Final = re.compile(r"[,;\t|]")
_NOT_A_LETTER: Final = re.compile(r"[^a-z]")
# Spreadsheets put an apostrophe before an @, to keep it from starting a formula.
_ADDRESS: Final = re.compile(r"'?@?(?P<name>[^@\s/]+)(?:@(?P<host>[^@\s/]+))?")
_PROFILE: Final = re.compile(r"https?://(?P<host>[^@\s/]+)/(?:@|users/)?(?P<name>[^@\s/]+)/?")


class Listed(NamedTuple):
    shown: str  # As the file has it.
    name: str  # Empty if it is not an address at all.
    host: str  # In lower case; empty if none is given.


def own_host() -> str:
    return urlsplit(settings.ROOST_LINK_URL).netloc.lower()


def local_hosts(others: Iterable[str] = ()) -> set[str]:
    """Each `Listed.host` that means this site. `others` are its names besides the usual one."""
    return {"", own_host(), *(host.lower() for host in others)}


def read_list(file: IO[bytes]) -> list[Listed]:
    if entries := entries_in(file):
        return entries
    raise Invalid("file", _("This file lists nobody."))


def entries_in(file: IO[bytes]) -> list[Listed]:
    """Each distinct entry, in the file's order."""
    cells = _address_cells(text_of(file))
    entries = {(e.name.lower() or e.shown, e.host): e for e in map(entry_of, filter(None, cells))}
    check_people_count(len(entries))
    return list(entries.values())


def check_people_count(count: int) -> None:
    if count > MAX_LIST_ENTRIES:
        message = ngettext(
            "This file lists more than %(count)d person, which is the limit.",
            "This file lists more than %(count)d people, which is the limit.",
            MAX_LIST_ENTRIES,
        )
        raise Invalid("file", formats.fill(message, count=MAX_LIST_ENTRIES))


def write_list(
    usernames: Iterable[str], columns: dict[str, str], exceptions: dict[str, dict[str, str]]
) -> bytes:
    """`columns` follow the address. Every row has their values, but for `exceptions` by username.

    A cell starts with a username, so never with a sign that a spreadsheet would run, and its
    host keeps a name such as 1e5 from being read as a number.
    """
    host = own_host()
    rows = (
        [f"{name}@{host}", *(columns | exceptions.get(name, {})).values()] for name in usernames
    )
    return write_rows([[ADDRESS_COLUMN, *columns], *rows])


def write_rows(rows: Iterable[Sequence[str]]) -> bytes:
    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue().encode()


def text_of(file: IO[bytes]) -> str:
    content = file.read(MAX_LIST_BYTES + 1)
    if len(content) > MAX_LIST_BYTES:
        message = _("This file is too large for a list. The limit is %(count)d MB.")
        raise Invalid("file", message % {"count": MAX_LIST_BYTES // 10**6})
    # Handles are ASCII, so what another encoding does to the other columns does not matter.
    # Excel's "Unicode Text" and Windows PowerShell's `>` write UTF-16.
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        message = _("This is a workbook, a zip or UTF-16 text. Save it as “CSV UTF-8” and retry.")
        raise Invalid("file", message)
    if text.count('"') % 2:  # csv would take all that follows for one cell.
        line = next(n for n, each in enumerate(text.splitlines(), 1) if each.count('"') % 2)
        raise _never_ends(line)
    return text


def _never_ends(line: int) -> Invalid:
    message = _("The cell in line %(line)d never ends. Look for a stray quotation mark.")
    return Invalid("file", message % {"line": line})


def tables_of(text: str) -> list[list[list[str]]]:
    """The rows that each delimiter in the text would give."""
    delimiters = list(dict.fromkeys(_DELIMITER.findall(text))) or [","]
    return [_rows(text, delimiter) for delimiter in delimiters]


def column_name(cell: str) -> str:
    return _NOT_A_LETTER.sub("", cell.lower())


def _address_cells(text: str) -> list[str]:
    """The column that a header names, or else the first that has anything in it."""
    tables = tables_of(text)
    for wanted in COLUMN_NAMES:
        for rows in tables:
            for number, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
                names = [column_name(cell) for cell in row]
                # Further down, such a word is more likely somebody's handle.
                is_header = number == 0 or len(row) > 1 or wanted == COLUMN_NAMES[0]
                if is_header and wanted in names and "@" not in row[names.index(wanted)]:
                    return _column(rows[number + 1 :], names.index(wanted))
    rows = tables[0]
    filled = (next(n for n, cell in enumerate(row) if cell) for row in rows)
    return _column(rows, min(filled, default=0))


def _rows(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in reader if "".join(row).strip()]
    except csv.Error:
        raise _never_ends(reader.line_num) from None
    return [row for row in rows if any(row) and not row[0].startswith(("# ", "sep=", "```"))]


def _column(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if len(row) > index]


def entry_of(cell: str) -> Listed:
    shown = cell[:MAX_SHOWN_LENGTH]
    if match := _ADDRESS.fullmatch(cell) or _PROFILE.fullmatch(cell):
        return Listed(shown, match["name"], (match["host"] or "").lower())
    return Listed(shown, "", "")
