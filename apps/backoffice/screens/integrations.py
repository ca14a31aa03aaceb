"""Every bot and outgoing webhook. The site's own are managed in an administrator's settings."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from apps.accounts.viewers import Viewer
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin, ids_named
from apps.backoffice.screens.forms import RemarkForm
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.templatetags.backoffice import badges, member_link, pills
from apps.bots.models import Bot
from apps.bots.services import give_bot
from apps.core import formats
from apps.core.errors import Invalid
from apps.core.paging import PageRequest
from apps.moderation.permissions import Rank
from apps.webhooks.models import Topic, Webhook
from apps.webhooks.services import stop_webhook


class OwnerForm(RemarkForm):
    owner = forms.CharField(
        label=_("New owner"), help_text=_("A username. Empty for the site."), required=False
    )

    field_order = ["owner", "reason"]


def _give(actor: Viewer, row: Bot, owner: str, reason: str) -> None:
    owner_id = next(iter(ids_named(owner)), None)
    if owner and not owner_id:
        raise Invalid("owner", _("Nobody has that username."))
    give_bot(actor=actor, bot_id=row.pk, owner_id=owner_id, reason=reason)


class _OwnedAdmin(BackofficeAdmin):
    change_list_template = "admin/backoffice/integrations.html"
    list_filter = [tabs("show", all=(_("All"), Q()), site=(_("The site’s"), Q(owner=None)))]

    @admin.display(description=_("owner"))
    def by(self, row: Any) -> str:
        if row.owner:
            return format_html("{} {}", member_link(row.owner), badges(row.owner))
        return str(_("The site"))


class BotAdmin(_OwnedAdmin):
    title = _("Bots")
    manage_page = "settings_bots"
    member_lookup = "user"
    empty_text = _("A bot is an account that a tool posts with.")
    list_display = ["who", "by"]
    list_select_related = ["user__applicant", "owner__applicant"]
    search_help_text = _("A bot’s or owner’s @username")
    admin_actions = [
        AdminAction(
            "give",
            _("Change owner"),
            _("Its tokens and its webhook’s address stop working. The new owner makes others."),
            OwnerForm,
            _give,
            rank=Rank.ADMINISTRATOR,
        )
    ]

    @admin.display(description=_("bot"))
    def who(self, row: Bot) -> str:
        return format_html("{} {}", member_link(row.user), badges(row.user))

    def search(
        self, request: HttpRequest, rows: QuerySet[Bot], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        ids = ids_named(term)
        return rows.filter(Q(user__in=ids) | Q(owner__in=ids))


class WebhookAdmin(_OwnedAdmin):
    title = _("Webhooks")
    required_rank = Rank.ADMINISTRATOR
    manage_page = "site_webhooks"
    member_lookup = "owner"
    empty_text = _("A webhook tells another tool what happens here.")
    list_display = ["to", "by", "what", time_column("created_at", _("added"))]
    list_select_related = ["owner__applicant"]
    search_help_text = _("An owner’s exact @username")
    admin_actions = [
        AdminAction(
            "delete",
            _("Delete"),
            _("Nothing more is sent to it. To allow members none, see the site’s settings."),
            RemarkForm,
            lambda actor, row, reason: stop_webhook(actor=actor, webhook_id=row.id, reason=reason),
            rank=Rank.ADMINISTRATOR,
            destructive=True,
        )
    ]

    @admin.display(description=_("webhook"))
    def to(self, row: Webhook) -> str:
        state = _("Off") if not row.enabled else _("Failing") if row.failing_since else ""
        flag = pills(("bad", state)) if state else ""
        if row.owner_id:
            return format_html("<b>{}</b> {}", row.host, flag)
        page = reverse("settings_webhook", args=[row.id])
        return format_html('<a href="{}">{}</a> {}', page, row.host, flag)

    @admin.display(description=_("sends"))
    def what(self, row: Webhook) -> str:
        return formats.listed(Topic(topic).label for topic in row.topics)
