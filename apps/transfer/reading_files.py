"""Lists and followed tags as files: Mastodon's lists.csv, a column of tags, and Roost's JSON."""

import re
from collections import Counter
from typing import IO, Final

import msgspec
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from apps.core import formats
from apps.core.errors import Invalid
from apps.lists.models import List, Membership
from apps.timelines.followed_tags import spelling_of
from apps.timelines.models import FollowedTag
from apps.transfer import list_csv

READING_JSON: Final = "lists_and_tags.json"

_NAME_COLUMNS: Final = ("listname", "list", "listtitle", "title", "name")
_TAG_COLUMNS: Final = ("hashtag", "hashtags", "tag", "tags", "followedtags")
# A spreadsheet would run such a cell, and `list_csv` would take "# " for a comment.
_NEEDS_APOSTROPHE: Final = re.compile(r"'*(?:[=+\-@]|# |sep=|```)")


class FiledList(Struct):
    name: str
    public: bool = False
    members: list[str] = []  # Addresses, or usernames of this site.
    exclusive: bool = False


class Reading(Struct):
    """What a file says that a member reads."""

    lists: list[FiledList] = []
    tags: list[str] = []
    skipped: list[str] = []  # Rows that are neither.


def exported_files(member_id: int) -> dict[str, bytes]:
    """Only the JSON has empty lists, and tells which are public or exclusive."""
    host = list_csv.own_host()
    own = List.objects.filter(owner_id=member_id).order_by("id")
    lists = {row.id: FiledList(row.name, row.public, exclusive=row.exclusive) for row in own}
    listed = Membership.objects.filter(list_id__in=lists, member__is_active=True).order_by("id")
    for list_id, username in listed.values_list("list_id", "member__username").iterator():
        lists[list_id].members.append(f"{username}@{host}")
    followed = FollowedTag.objects.filter(user_id=member_id).order_by("id")
    tags = list(followed.values_list("spelling", flat=True))
    return {
        READING_JSON: msgspec.json.format(
            msgspec.json.encode({"lists": list(lists.values()), "tags": tags})
        ),
        "lists.csv": list_csv.write_rows(
            (_as_text(each.name), address) for each in lists.values() for address in each.members
        ),
        "followed_tags.csv": list_csv.write_rows([f"#{tag}"] for tag in tags),
    }


def read_json(content: bytes | str) -> Reading:
    try:
        return msgspec.json.decode(content, type=Reading)
    except (ValueError, RecursionError):
        raise Invalid("file", _("%(name)s is damaged.") % {"name": READING_JSON}) from None


def read_file(file: IO[bytes]) -> Reading:
    """Any of the three files of `exported_files`. Their contents tell them apart."""
    start = file.read(list_csv.MAX_LIST_BYTES + 1).removeprefix(b"\xef\xbb\xbf")
    if len(start) <= list_csv.MAX_LIST_BYTES and re.match(rb'\s*\{\s*"', start):
        return read_json(start)
    file.seek(0)
    text = list_csv.text_of(file)
    if "\ufffd" in text:  # Unlike a handle, a name or a tag would come out wrong.
        raise Invalid("file", _("This file is not UTF-8. Save it as “CSV UTF-8” and retry."))
    tables = list_csv.tables_of(text)
    if max(map(len, tables)) > list_csv.MAX_LIST_ENTRIES + list_csv.HEADER_WITHIN_ROWS:
        message = ngettext(
            "This file has more than %(count)d row, which is the limit. Split it.",
            "This file has more than %(count)d rows, which is the limit. Split it.",
            list_csv.MAX_LIST_ENTRIES,
        )
        raise Invalid("file", formats.fill(message, count=list_csv.MAX_LIST_ENTRIES))
    reading = max(map(_lists_in, tables), key=lambda r: sum(len(e.members) for e in r.lists))
    if not reading.lists and not (reading := _tags_in(tables[0])).tags:
        message = _(
            "This file has no lists and no tags. Each line needs a list’s name and an address, "
            "as in “Friends,ana@example.org”, or a tag, as in “#birds”."
        )
        raise Invalid("file", message)
    return reading


def _lists_in(rows: list[list[str]]) -> Reading:
    reading, lists = Reading(), dict[str, FiledList]()
    if not (layout := _layout(rows)):
        return reading
    start, name_at, address_at = layout
    for row in rows[start:]:
        name, address = (row[at] if at < len(row) else "" for at in (name_at, address_at))
        if name and list_csv.entry_of(address).name:
            name = name[1:] if name[0] == "'" and _NEEDS_APOSTROPHE.match(name) else name
            lists.setdefault(name, FiledList(name)).members.append(address)
        else:
            reading.skipped.append(_shown(row))
    reading.lists = list(lists.values())
    return reading


def _layout(rows: list[list[str]]) -> tuple[int, int, int] | None:
    """The first row of data, and the columns of the names and of the addresses.

    Mastodon writes no header, and the name before the address.
    """
    for number, row in enumerate(rows[: list_csv.HEADER_WITHIN_ROWS]):
        names = ["" if "@" in cell else list_csv.column_name(cell) for cell in row]
        if addresses := [names.index(n) for n in (*list_csv.COLUMN_NAMES, "address") if n in names]:
            if titles := [names.index(name) for name in _NAME_COLUMNS if name in names]:
                return number + 1, titles[0], addresses[0]
            if names[addresses[0]] == list_csv.COLUMN_NAMES[0]:
                return None  # A file of people to follow, block or mute.
    wide = [row for row in rows if sum(map(bool, row)) > 1]
    filled = sorted({at for row in wide for at, cell in enumerate(row) if cell})
    if len(filled) < 2 or all(
        row[filled[0]].startswith("#") and "@" not in "".join(row) for row in wide
    ):
        return None
    hits = Counter(
        at
        for row in wide
        for at, cell in enumerate(row)
        if "@" in cell and list_csv.entry_of(cell).name
    )
    address_at = max(hits, key=lambda at: (hits[at], at), default=filled[1])
    return 0, max((at for at in filled if at < address_at), default=filled[1]), address_at


def _tags_in(rows: list[list[str]]) -> Reading:
    """Without a header, a tag needs its #: a bare word could as well be somebody's handle."""
    reading, has_header = Reading(), False
    for row in rows:
        cell = next(filter(None, row))
        if not reading.tags and cell.lower().replace(" ", "") in _TAG_COLUMNS:
            has_header = True
        elif (has_header or cell.startswith(("#", "＃"))) and (tag := spelling_of(cell)):
            reading.tags.append(tag)
        else:
            reading.skipped.append(_shown(row))
    return reading


def _shown(row: list[str]) -> str:
    return ", ".join(filter(None, row))[: list_csv.MAX_SHOWN_LENGTH]


def _as_text(name: str) -> str:
    return f"'{name}" if _NEEDS_APOSTROPHE.match(name) else name
