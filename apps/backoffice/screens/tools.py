"""Cleaning up spam in bulk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from apps.accounts.models import User
from apps.backoffice import selectors
from apps.backoffice.screens import forms
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.lists import time_column
from apps.backoffice.templatetags.backoffice import admin_url, member_link, pills
from apps.core import formats
from apps.moderation import services
from apps.moderation.models import SweptPost, Wave
from apps.tweets.models import Post

MOST_NAMES_SHOWN: Final = 200
# The form must stay within the size of a request, whatever the script.
MOST_NAMES_EXPLAINED: Final = 500
SAMPLE_LENGTH: Final = 60


def _accounts_of(rows: Sequence[User | Post]) -> dict[str, str]:
    """A line each, with what it wrote. The oldest, the likeliest to be innocent, come first."""
    wrote = dict(map(_sample, rows))
    members = User.objects.filter(id__in=wrote, is_staff=False).order_by("date_joined", "id")
    listed = list(members.values_list("id", "username", "date_joined"))
    lines = [name for _id, name, _joined in listed]
    for place, (id_, _name, joined) in enumerate(listed[:MOST_NAMES_EXPLAINED]):
        age = _("joined %(ago)s") % {"ago": formats.ago(timezone.now() - joined)}
        lines[place] += f"  # {age}. {wrote[id_]}"
    return {"accounts": "\n".join(lines)}


def _sample(row: User | Post) -> tuple[int, str]:
    member_id, text = (row.id, row.bio) if isinstance(row, User) else (row.author_id, row.text)
    return member_id, " ".join(text.split())[:SAMPLE_LENGTH]


CLEAN_UP: Final = AdminAction(
    "clean-up",
    _("Clean up as spam"),
    _(
        "Suspends these accounts until lifted, and removes all their tweets and comments. "
        "Read the list first, and delete the line of anyone who only warned of the spam. "
        "It runs in the background, and can be undone."
    ),
    forms.WaveForm,
    lambda actor, accounts, reason: services.clean_up(
        actor=actor, member_ids=accounts, reason=reason
    ),
    initial=_accounts_of,
    destructive=True,
    standalone=True,
    redirect_to="admin:moderation_wave_changelist",
)


class WaveAdmin(BackofficeAdmin):
    title = _("Spam clean-ups")
    page = "wave"
    empty_text = _("No spam has been cleaned up. Search the tweets for it, or paste usernames.")
    list_display = ["name", "accounts", "why", "by", time_column("created_at", _("when"))]
    list_select_related = ["moderator"]
    main_action = "clean-up"
    admin_actions = [
        replace(CLEAN_UP, in_bulk=False, applies_to=lambda wave: False, initial=lambda waves: {}),
        AdminAction(
            "undo",
            _("Undo"),
            _(
                "Lifts its suspensions, restores what it removed and reopens the reports that it "
                "closed. Other sanctions stay."
            ),
            forms.UndoForm,
            lambda actor, wave, reason: services.undo_clean_up(
                actor=actor, wave_id=wave.id, reason=reason
            ),
            applies_to=lambda wave: not wave.undone_at,
            in_bulk=False,
        ),
    ]

    @admin.display(description=_("clean-up"))
    def name(self, wave: Wave) -> str:
        state = pills(("good", _("Undone"))) if wave.undone_at else ""
        return format_html('<a href="{}">{}</a> {}', admin_url(wave), wave, state)

    @admin.display(description=_("accounts"))
    def accounts(self, wave: Wave) -> str:
        count = len(wave.member_ids)
        return formats.fill(ngettext("%(count)d account", "%(count)d accounts", count), count=count)

    @admin.display(description=_("reason"))
    def why(self, wave: Wave) -> str:
        return format_html("<bdi>{}</bdi>", wave.reason)

    @admin.display(description=_("by"))
    def by(self, wave: Wave) -> str:
        return member_link(wave.moderator)

    def details(self, request: HttpRequest, row: Wave) -> dict[str, Any]:
        suspended = row.sanctions.filter(lifted_at=None).values("member_id")
        return {
            "suspended": suspended.count(),
            "removed": selectors.bounded_count(SweptPost.objects.filter(member_id__in=suspended)),
            "members": User.objects.filter(id__in=row.member_ids[:MOST_NAMES_SHOWN]),
            "more": max(0, len(row.member_ids) - MOST_NAMES_SHOWN),
        }
