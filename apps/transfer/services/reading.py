"""Importing lists and followed tags from a file of their own."""

from collections.abc import Collection
from typing import IO

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec.structs import replace

from apps.accounts.limits import spend_as_member
from apps.accounts.selectors import profile_ids
from apps.accounts.services import lock_members
from apps.accounts.viewers import Viewer, allow_write
from apps.core.capacity import ARCHIVES
from apps.core.errors import Invalid
from apps.core.text import fold_tag
from apps.lists import services as lists
from apps.lists.models import MAX_LISTS, List
from apps.timelines import followed_tags
from apps.transfer import list_csv, reading_files
from apps.transfer.cards import ImportedList, ReadingReport
from apps.transfer.reading_files import FiledList, Reading
from apps.transfer.selectors import LIST_FILES
from apps.transfer.services.lists import LISTS


def preview_reading(*, viewer: Viewer, file: IO[bytes], hosts: Collection[str]) -> ReadingReport:
    """`hosts` are this site's names besides its configured one."""
    spend_as_member(LIST_FILES, viewer.id)
    with ARCHIVES.slot():
        return match(viewer, _within_limits(reading_files.read_file(file)), hosts)


def confirmed(report: ReadingReport) -> Reading:
    """What to give `import_reading` once the member has seen this preview."""
    filed = [
        FiledList(each.name, each.public, each.usernames, each.exclusive) for each in report.lists
    ]
    return Reading(filed, report.tags)


@transaction.atomic
def import_reading(*, actor: Viewer, reading: Reading) -> None:
    """Add to what is there: all of it, or nothing."""
    allow_write(actor, LISTS, reaches_others=False)
    lock_members(actor.id)
    actor = replace(actor, is_rate_limited=False)  # The file counts as one write.
    report = match(actor, _within_limits(reading))
    own = own_lists(actor)
    for each in report.lists:
        fill_list(actor, each, own.get(each.name.casefold()))
    if report.tags:
        followed_tags.follow_tags(actor=actor, tags=report.tags)


def _within_limits(reading: Reading) -> Reading:
    list_csv.check_people_count(sum(len(each.members) for each in reading.lists))
    return reading


def match(viewer: Viewer, reading: Reading, hosts: Collection[str] = ()) -> ReadingReport:
    if len(reading.lists) > MAX_LISTS or len(reading.tags) > followed_tags.MAX_FOLLOWED_TAGS:
        message = ngettext(
            "You can have %(lists)d list and follow %(tags)d tags. This file has more.",
            "You can have %(lists)d lists and follow %(tags)d tags. This file has more.",
            MAX_LISTS,
        )
        limits = {"lists": MAX_LISTS, "tags": followed_tags.MAX_FOLLOWED_TAGS}
        raise Invalid("file", message % limits)
    local = list_csv.local_hosts(hosts)
    cells = dict.fromkeys(cell for each in reading.lists for cell in each.members)
    entries = {cell: list_csv.entry_of(cell) for cell in cells}
    ids = profile_ids([entry.name for entry in entries.values() if entry.host in local])
    usernames = lists.listable(viewer, ids.values())
    report, found = ReadingReport(skipped=reading.skipped), {}
    for cell, entry in entries.items():
        if entry.host not in local:
            report.elsewhere.append(entry.shown)
        elif username := usernames.get(ids.get(entry.name.lower(), 0)):
            found[cell] = username
        else:
            report.not_found.append(entry.shown)

    own, by_name = own_lists(viewer), dict[str, ImportedList]()
    for filed in reading.lists:
        name = _name_of(filed)
        is_new = name.casefold() not in own
        each = by_name.setdefault(
            name.casefold(),
            ImportedList(
                name, filed.public and is_new, is_new, exclusive=filed.exclusive and is_new
            ),
        )
        matched = (found[cell] for cell in filed.members if cell in found)
        each.usernames = list(dict.fromkeys([*each.usernames, *matched]))
    report.lists = list(by_name.values())

    followed = set(viewer.timeline.tags.split())
    tags = {fold_tag(tag): tag for tag in map(followed_tags.spelling_of, reading.tags) if tag}
    report.tags = [tag for folded, tag in tags.items() if folded not in followed]
    return report


def _name_of(filed: FiledList) -> str:
    try:
        return lists.clean_name(filed.name)
    except Invalid as error:
        shown = filed.name[: list_csv.MAX_SHOWN_LENGTH].encode(errors="replace").decode()
        message = _("“%(name)s” cannot be a list’s name. %(reason)s")
        raise Invalid("file", message % {"name": shown, "reason": error.message}) from None


def own_lists(viewer: Viewer) -> dict[str, int]:
    return {row.name.casefold(): row.id for row in List.objects.filter(owner_id=viewer.id)}


def fill_list(
    actor: Viewer, each: ImportedList, list_id: int | None, import_id: int | None = None
) -> None:
    list_id = list_id or lists.create_list(
        actor=actor,
        name=each.name,
        public=each.public,
        exclusive=each.exclusive,
        import_id=import_id,
    )
    ids = profile_ids(each.usernames)
    user_ids = [ids[name.lower()] for name in each.usernames if name.lower() in ids]
    lists.add_members(actor=actor, list_id=list_id, user_ids=user_ids)
