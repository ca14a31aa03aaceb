from typing import Final

from django.contrib import admin
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.announcements.models import CURRENT, Announcement
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.forms import (
    MARKDOWN_HELP,
    TERMS,
    PlainForm,
    SharedEditForm,
    term_field,
    text_area,
)
from apps.backoffice.screens.lists import tabs
from apps.backoffice.templatetags.backoffice import exact
from apps.core.ids import time_of
from apps.moderation.permissions import Rank
from apps.moderation.services import site_content

WHAT_IT_IS: Final = _(
    "An announcement stays at the top of each member’s Home, and in their apps, until they "
    "dismiss it. Visitors do not see it."
)


class AnnouncementForm(PlainForm):
    text = text_area(_("Text"), MARKDOWN_HELP, rows=8)
    term = term_field()
    term.choices = [("", _("Until you end it")), *TERMS[:-1]]
    term.initial = ""


class CorrectionForm(SharedEditForm):
    stored_fields = ("text",)

    text = text_area(_("Text"), MARKDOWN_HELP, rows=8)


def _is_current(row: Announcement) -> bool:
    return row.ends_at is None or row.ends_at > timezone.now()


class AnnouncementAdmin(BackofficeAdmin):
    title = _("Announcements")
    required_rank = Rank.ADMINISTRATOR
    main_action = "announce"
    empty_text = WHAT_IT_IS
    list_display = ["what", "since", "until", "edit"]
    list_filter = [
        tabs(
            "show",
            current=(_("Showing"), CURRENT),
            ended=(pgettext_lazy("tab of a list", "Ended"), ~CURRENT),
        )
    ]
    admin_actions = [
        AdminAction(
            "announce",
            _("Make an announcement"),
            WHAT_IT_IS,
            AnnouncementForm,
            lambda actor, **fields: site_content.announce(actor=actor, **fields),
            in_bulk=False,
            standalone=True,
        ),
        AdminAction(
            "edit",
            _("Save the announcement"),
            _("Those who have dismissed it are not shown it again."),
            CorrectionForm,
            lambda actor, row, **fields: site_content.edit_announcement(
                actor=actor, announcement_id=row.id, **fields
            ),
            applies_to=_is_current,
            initial=lambda rows: {"text": rows[0].text},
            in_bulk=False,
        ),
        AdminAction(
            "end",
            pgettext_lazy("verb", "End"),
            _("Nobody is shown it any more."),
            PlainForm,
            lambda actor, row: site_content.end_announcement(actor=actor, announcement_id=row.id),
            applies_to=_is_current,
            destructive=True,
        ),
    ]

    @admin.display(description=_("announcement"))
    def what(self, row: Announcement) -> str:
        return format_html("<bdi>{}</bdi>", row)

    @admin.display(description=_("published"))
    def since(self, row: Announcement) -> str:
        return exact(time_of(row.id))

    @admin.display(description=_("shown"))
    def until(self, row: Announcement) -> str:
        if row.ends_at is None:
            return str(_("Until you end it"))
        return _("Until %(time)s") % {"time": exact(row.ends_at)}

    @admin.display(description=_("change"))
    def edit(self, row: Announcement) -> str:
        link = format_html(
            '<a href="{}?id={}">{}</a>', self.url("action", "edit"), row.id, _("Edit")
        )
        return link if _is_current(row) else ""
