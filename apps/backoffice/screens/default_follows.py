from typing import Any, Final

from django import forms
from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.forms import PlainForm
from apps.backoffice.templatetags.backoffice import pills
from apps.core import formats
from apps.directory.models import DefaultFollow
from apps.follows.services import FOLLOWABLE_UNASKED
from apps.moderation.permissions import Rank
from apps.moderation.services import site_content

WHAT_IT_IS: Final = _(
    "Everyone who joins from now on follows these accounts, and can unfollow them. The accounts "
    "get no notification of it."
)


class AccountForm(PlainForm):
    account = forms.CharField(label=_("Username"), max_length=100)


class DefaultFollowAdmin(BackofficeAdmin):
    title = _("Default follows")
    required_rank = Rank.ADMINISTRATOR
    main_action = "add"
    empty_text = WHAT_IT_IS
    list_display = ["who", "followers"]
    admin_actions = [
        AdminAction(
            "add",
            _("Add an account"),
            WHAT_IT_IS,
            AccountForm,
            lambda actor, account: site_content.add_default_follow(actor=actor, username=account),
            in_bulk=False,
            standalone=True,
        ),
        AdminAction(
            "remove",
            _("Remove"),
            _("Newcomers no longer follow it. Those who follow it now go on doing so."),
            PlainForm,
            lambda actor, row: site_content.remove_default_follow(actor=actor, member_id=row.pk),
            destructive=True,
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[DefaultFollow]:
        usable = User.objects.filter(FOLLOWABLE_UNASKED, id=OuterRef("pk"))
        rows = super().get_queryset(request).select_related("member")
        return rows.annotate(usable=Exists(usable))  # type: ignore[no-any-return]

    @admin.display(description=_("account"))
    def who(self, row: Any) -> str:
        skipped = pills(("warn", _("Skipped while protected, suspended or not in use")))
        name = row.member.display_name
        return format_html("<b>{}</b> <bdi>{}</bdi> {}", row, name, "" if row.usable else skipped)

    @admin.display(description=_("followers"))
    def followers(self, row: DefaultFollow) -> str:
        return formats.fill(_("Followers: %(count)d"), count=row.member.follower_count)
