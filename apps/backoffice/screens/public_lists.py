"""Members' public lists. A private one is nobody else's business."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.forms import SanctionForm
from apps.backoffice.templatetags.backoffice import badges, excerpt_link, member_link
from apps.core.paging import PageRequest
from apps.lists.models import List
from apps.moderation import services


class RenameForm(SanctionForm):
    name = forms.CharField(label=_("Name"), widget=forms.TextInput({"dir": "auto"}))

    field_order = ["name", "reason"]


class ListAdmin(BackofficeAdmin):
    title = _("Lists")
    page = "public_list"
    member_lookup = "owner"
    empty_text = _("No public lists here.")
    list_display = ["named", "by"]
    list_select_related = ["owner__applicant"]
    search_help_text = _("Part of a name, or @owner")
    admin_actions = [
        AdminAction(
            "rename",
            _("Rename"),
            _("It stays public. Its owner gets a warning."),
            RenameForm,
            lambda actor, row, **fields: services.rename_list(actor=actor, row=row, **fields),
            initial=lambda rows: {"name": rows[0].name},
            in_bulk=False,
        ),
        AdminAction(
            "take-down",
            _("Take down"),
            _("It becomes private, so that only its owner can open it. They get a warning."),
            SanctionForm,
            lambda actor, row, **fields: services.take_down_list(actor=actor, row=row, **fields),
            redirect_to="admin:lists_list_changelist",
            destructive=True,
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[List]:
        return super().get_queryset(request).filter(public=True)

    @admin.display(description=_("public list"))
    def named(self, row: List) -> str:
        return excerpt_link(row, row.name, "")

    @admin.display(description=_("owner"))
    def by(self, row: List) -> str:
        return format_html("{} {}", member_link(row.owner), badges(row.owner))

    def search(
        self, request: HttpRequest, rows: QuerySet[List], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        if term.startswith("@"):
            return super().search(request, rows, term, page)
        return rows.filter(name__icontains=term)

    def details(self, request: HttpRequest, row: List) -> dict[str, Any]:
        return {
            "title": _("List by @%(name)s") % {"name": row.owner.username},
            "count": row.memberships.count(),
        }
