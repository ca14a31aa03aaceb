from dataclasses import replace
from typing import Any, Final

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import User
from apps.accounts.viewers import Viewer
from apps.backoffice import search, selectors
from apps.backoffice.screens import forms
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.screens.tools import CLEAN_UP
from apps.backoffice.site import rank
from apps.backoffice.templatetags.backoffice import badges
from apps.core import formats
from apps.core.paging import PageRequest
from apps.core.text.direction import isolated
from apps.moderation import services
from apps.moderation.models import Measure
from apps.moderation.permissions import Rank
from apps.moderation.targets import Target
from apps.scim.selectors import is_managed
from apps.scim.services import set_former_by_hand

# Applicants are listed under Sign-ups, and nothing is left of an erased account.
_MEMBERS: Final = Q(applicant=None, erased_at=None)


def _sanction(measure: Measure) -> Any:
    def run(actor: Viewer, member: User, **fields: Any) -> None:
        services.sanction(actor=actor, target=Target.account(member.id), measure=measure, **fields)

    return run


def _call(service: Any, **fixed: Any) -> Any:
    def run(actor: Viewer, member: User, **fields: Any) -> None:
        service(actor=actor, member_id=member.id, **fixed, **fields)

    return run


class MemberAdmin(BackofficeAdmin):
    title = _("Members")
    page = "member"
    member_lookup = ""
    list_display = ["who", "state", "tweets", "followers", time_column("date_joined", _("joined"))]
    list_select_related = ["applicant"]
    list_filter = [
        tabs(
            "show",
            all=(_("All"), _MEMBERS),
            suspended=(pgettext_lazy("tab of a list", "Suspended"), Q(suspended_until__gt=Now())),
            read_only=(_("Read-only"), Q(read_only_until__gt=Now())),
            deactivated=(
                pgettext_lazy("tab of a list", "Deactivated"),
                _MEMBERS & Q(is_active=False),
            ),
            former=(_("Former members"), Q(left_at__isnull=False)),
            staff=(_("Staff"), Q(is_staff=True)),
        )
    ]
    search_help_text = _("A name’s start, or @username")
    admin_actions = [
        AdminAction(
            "note",
            _("Add a note"),
            _("It shows beside every report about this member."),
            forms.NoteForm,
            _call(services.add_note),
        ),
        AdminAction(
            "edit",
            _("Edit profile"),
            _("An erased picture is gone for good. The log names the fields that you changed."),
            forms.ProfileForm,
            _call(services.edit_profile),
            initial=lambda rows: {
                name: getattr(rows[0], name) for name in forms.ProfileForm.stored_fields
            },
            in_bulk=False,
        ),
        AdminAction(
            "warn",
            _("Warn"),
            _("The member is told, and the warning stays on their record."),
            forms.SanctionForm,
            _sanction(Measure.WARNING),
        ),
        AdminAction(
            "read-only",
            _("Make read-only"),
            _("They can read, delete, block and report, but not post, like or follow."),
            forms.TimedSanctionForm,
            _sanction(Measure.READ_ONLY),
            destructive=True,
        ),
        AdminAction(
            "suspend",
            _("Suspend"),
            _("The account and all that it posted are hidden. They can read why, and appeal."),
            forms.TimedSanctionForm,
            _sanction(Measure.SUSPENSION),
            destructive=True,
        ),
        replace(CLEAN_UP, applies_to=lambda member: not member.is_staff),
        AdminAction(
            "former",
            _("Mark as a former member"),
            _("For someone who has left. They cannot sign in, and their posts stay, with a label."),
            forms.LoggedForm,
            _call(set_former_by_hand, former=True),
            applies_to=lambda member: (
                not (member.left_at or member.is_bot or is_managed(member.id))
            ),
            rank=Rank.ADMINISTRATOR,
            in_bulk=False,
            destructive=True,
        ),
        AdminAction(
            "return",
            _("Bring back"),
            _("They can sign in again, and are no longer labelled as a former member."),
            forms.LoggedForm,
            _call(set_former_by_hand, former=False),
            applies_to=lambda member: bool(member.left_at) and not is_managed(member.id),
            rank=Rank.ADMINISTRATOR,
            in_bulk=False,
        ),
        AdminAction(
            "deactivate",
            _("Deactivate"),
            _("The account and all that it posted are hidden. It cannot sign in or appeal."),
            forms.LoggedForm,
            _call(services.set_active, active=False),
            applies_to=lambda member: member.is_active or member.may_return,
            rank=Rank.ADMINISTRATOR,
            destructive=True,
        ),
        AdminAction(
            "reactivate",
            _("Reactivate"),
            _("The account can sign in again, and its posts return."),
            forms.LoggedForm,
            _call(services.set_active, active=True),
            applies_to=lambda member: not member.is_active,
            rank=Rank.ADMINISTRATOR,
        ),
        AdminAction(
            "appoint",
            _("Appoint as moderator"),
            _("Moderators read all posts, even protected ones, and can sanction any member."),
            forms.RemarkForm,
            _call(services.set_moderator, moderator=True),
            applies_to=lambda member: not member.is_staff,
            rank=Rank.ADMINISTRATOR,
            in_bulk=False,
        ),
        AdminAction(
            "dismiss",
            _("Dismiss as moderator"),
            _("They lose the admin at once. Their decisions stand."),
            forms.RemarkForm,
            _call(services.set_moderator, moderator=False),
            applies_to=lambda member: member.is_staff and not member.is_superuser,
            rank=Rank.ADMINISTRATOR,
            in_bulk=False,
        ),
    ]

    @admin.display(description=_("member"))
    def who(self, member: User) -> str:
        return render_to_string("admin/backoffice/parts/who.html", {"member": member})

    @admin.display(description=_("state"))
    def state(self, member: User) -> str:
        return badges(member)

    @admin.display(description=_("tweets"))
    def tweets(self, member: User) -> str:
        return formats.number(member.tweet_count)

    @admin.display(description=_("followers"))
    def followers(self, member: User) -> str:
        return formats.number(member.follower_count)

    def search(
        self, request: HttpRequest, rows: QuerySet[User], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        if term.startswith("@"):
            return super().search(request, rows, term, page)
        if "@" in term and rank(request) == Rank.ADMINISTRATOR:
            return rows.filter(email=term.lower())
        return search.find_members(rows, term, page)

    def details(self, request: HttpRequest, row: User) -> dict[str, Any]:
        no_buttons: dict[str, Any] = (
            {"buttons": []} if row.erased_at or hasattr(row, "applicant") else {}
        )
        return no_buttons | {
            "title": isolated(f"@{row.username}"),
            "email": row.email if rank(request) == Rank.ADMINISTRATOR else "",
            "is_managed": is_managed(row.id),
            "record": selectors.record(row) if self.reaches(request, row) else None,
        }
