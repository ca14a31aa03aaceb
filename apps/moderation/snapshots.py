"""Copies of what was reported, so that deleting it does not destroy the evidence."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import PurePath
from typing import Final

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.profile_fields import as_lines, fields_of
from apps.core.errors import NotFound
from apps.core.site import in_site_language
from apps.lists.selectors import public_lists
from apps.media import storage
from apps.media.ranges import file_response
from apps.messaging.models import NAMING_KINDS, Message
from apps.moderation.models import SNAPSHOT_LIFETIME, Case, Kind, Snapshot
from apps.moderation.permissions import Rank, may_act_on
from apps.moderation.targets import Target
from apps.tweets import parts

# Each day's copies share a folder, so that expiry also removes those whose row never committed.
# The site's own image addresses cannot name a file in here.
FOLDER: Final = "snapshots"


def take(case: Case, context: Sequence[dict[str, str]] = ()) -> None:
    """Each version is copied once, however many reports it gets."""
    text, originals = _current_content(case)
    version = {"text": text, "originals": originals, "context": list(context)}
    if not case.snapshots.filter(**version).exists():
        case.snapshots.create(**version, files=list(filter(None, map(_copy, originals))))


def outdated(case: Case) -> QuerySet[Snapshot]:
    """The copies that show something which moderators cannot see as it is, newest first."""
    if case.kind == Kind.MESSAGE:
        return case.snapshots.order_by("-id")
    text, originals = _current_content(case)
    return case.snapshots.exclude(text=text, originals=originals).order_by("-id")


def send_file(
    request: HttpRequest, rank: Rank, snapshot_id: int, position: int
) -> HttpResponseBase:
    """For a moderator of this rank."""
    reached = Snapshot.objects.filter(may_act_on(rank, "case__member"), id=snapshot_id)
    names = reached.values_list("files", flat=True).first() or []
    if position >= len(names):
        raise NotFound
    file = storage.open_path_to_send(names[position])
    return file_response(request, file, content_type=storage.content_type(names[position]))


def erase_expired() -> None:
    cutoff = timezone.now() - SNAPSHOT_LIFETIME
    for snapshot in Snapshot.objects.filter(taken_at__lt=cutoff).iterator():
        for name in snapshot.files:
            storage.media.delete(name)
        snapshot.delete()
    with suppress(FileNotFoundError):  # Nothing has been copied yet.
        for day in storage.media.listdir(FOLDER)[0]:
            if date.fromisoformat(day) < cutoff.date():
                for name in storage.media.listdir(f"{FOLDER}/{day}")[1]:
                    storage.media.delete(f"{FOLDER}/{day}/{name}")
                storage.media.delete(f"{FOLDER}/{day}")


def _current_content(case: Case) -> tuple[str, list[str]]:
    """What the target says now, and the names of its pictures and videos."""
    if case.kind == Kind.MESSAGE:
        message = Message.objects.get(id=case.post_id or 0)
        content = parts.content_of(message)
        lines, pictures = [message.text, *content.texts], content.pictures
        if message.kind in NAMING_KINDS:
            with in_site_language():
                lines = [_("Named a group “%(name)s”") % {"name": message.text}]
        if message.tweet_id:
            lines.append(settings.ROOST_LINK_URL + reverse("tweet_by_id", args=[message.tweet_id]))
    elif case.post_id:
        post = Target.of(case).post()
        content = parts.content_of(post)
        lines, pictures = [post.text, *content.texts], content.pictures
    else:
        member = case.member
        lines = [f"@{member.username}", member.display_name, member.bio, member.link]
        lines += as_lines(fields_of(member))
        lines += [each.name for each in public_lists(member.id)]
        pictures = [member.avatar, member.banner]
    return "\n".join(filter(None, lines)), list(filter(None, pictures))


def _copy(original: str) -> str | None:
    name = f"{FOLDER}/{timezone.now().date()}/{secrets.token_hex(16)}{PurePath(original).suffix}"
    try:
        storage.copy(original, name)
    except NotFound:  # Erased this very moment.
        return None
    return name
