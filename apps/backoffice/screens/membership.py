"""Applications to join, and invitations."""

from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy

from apps.accounts.joining import USABLE, waiting_applicants
from apps.accounts.models import Applicant, Invitation
from apps.backoffice import selectors
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.forms import TERMS, PlainForm, term_field, text_area
from apps.backoffice.screens.inviting import invite_by_mail
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.templatetags.backoffice import exact, pills
from apps.core import formats
from apps.core.paging import PageRequest
from apps.core.view_policy import view_policy
from apps.moderation import services
from apps.moderation.permissions import Rank
from apps.transfer.list_csv import MAX_LIST_BYTES


class RefusalForm(PlainForm):
    reason = text_area(_("Reason (optional)"), _("The applicant will read this."), required=False)


class InvitationForm(PlainForm):
    note = forms.CharField(
        label=_("Note"), required=False, help_text=_("Whom it is for. They do not see this.")
    )
    max_uses = forms.IntegerField(
        label=_("How many people"), required=False, initial=1, help_text=_("Empty for any number.")
    )
    term = term_field()
    term.choices = [*TERMS[:-1], ("", _("Until revoked"))]


class ApplicantAdmin(BackofficeAdmin):
    title = _("Sign-ups")
    empty_text = _("Nobody is waiting to join.")
    list_display = ["who", "why", time_column("created_at", _("applied"))]
    list_filter = [
        tabs(
            "show",
            waiting=(_("Waiting"), Q(refused_at=None)),
            refused=(pgettext_lazy("tab of a list", "Refused"), ~Q(refused_at=None)),
        )
    ]
    ordering = ["pk"]
    search_help_text = _("An exact @username")
    admin_actions = [
        AdminAction(
            "approve",
            _("Approve"),
            _("They can sign in at once, and are told by mail if the site sends any."),
            PlainForm,
            lambda actor, row: services.approve_applicant(actor=actor, member_id=row.pk),
        ),
        AdminAction(
            "refuse",
            _("Refuse"),
            _("The account is deleted after 30 days. Until then you can still approve it."),
            RefusalForm,
            lambda actor, row, reason: services.refuse_applicant(
                actor=actor, member_id=row.pk, reason=reason
            ),
            applies_to=lambda row: not row.refused_at,
            destructive=True,
        ),
    ]

    def tile(self, request: HttpRequest) -> selectors.Tile:
        return selectors.Tile.of(_("Sign-ups waiting"), waiting_applicants(), "created_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Applicant]:
        unconfirmed = EmailAddress.objects.filter(user=OuterRef("pk"), verified=False)
        rows = super().get_queryset(request).select_related("user")
        return rows.annotate(unconfirmed=Exists(unconfirmed))  # type: ignore[no-any-return]

    def search(
        self, request: HttpRequest, rows: QuerySet[Applicant], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        return rows.filter(user__username__iexact=term.removeprefix("@"))

    @admin.display(description=_("applicant"))
    def who(self, row: Any) -> str:
        doubtful = settings.EMAIL_URL and row.unconfirmed
        doubt = pills(("bad", _("Address not confirmed"))) if doubtful else ""
        return format_html("<b>{}</b> {}", row, doubt)

    @admin.display(description=_("reason"))
    def why(self, row: Applicant) -> str:
        return format_html("<bdi>{}</bdi>", row.reason)


class InvitationAdmin(BackofficeAdmin):
    title = _("Invitations")
    required_rank = Rank.ADMINISTRATOR
    main_action = "invite"
    change_list_template = "admin/backoffice/invitations.html"
    search_help_text = _("An address, or part of one")
    empty_text = _("An invitation is a link that lets people join without waiting for approval.")
    list_display = ["what", "link", "used", "until"]
    list_filter = [tabs("show", usable=(_("Usable"), USABLE), all=(_("All"), Q()))]
    admin_actions = [
        AdminAction(
            "invite",
            _("Make an invitation"),
            _("Whoever has the link can join without approval, unless sign-up is closed."),
            InvitationForm,
            lambda actor, **fields: services.invite(actor=actor, **fields),
            in_bulk=False,
            standalone=True,
        ),
        AdminAction(
            "revoke",
            _("Revoke"),
            _("The link stops working at once. Those who joined by it stay."),
            PlainForm,
            lambda actor, row: services.revoke_invitation(actor=actor, invitation_id=row.id),
            applies_to=lambda row: not row.revoked_at,
            destructive=True,
        ),
    ]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.mail_view)
        by_mail = view_policy(upload_bytes=MAX_LIST_BYTES)(view)
        return [path("mail/", by_mail, name="accounts_invitation_mail"), *super().get_urls()]

    def mail_view(self, request: HttpRequest) -> HttpResponse:
        return invite_by_mail(self, request)

    def search(
        self, request: HttpRequest, rows: QuerySet[Invitation], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        return rows.filter(email__contains=term.lower())

    @admin.display(description=_("invitation"))
    def what(self, row: Invitation) -> str:
        return format_html(
            '<span class="quiet">#{}</span> <bdi>{}</bdi>', row.id, row.email or row.note
        )

    @admin.display(description=_("link"))
    def link(self, row: Invitation) -> str:
        if row.revoked_at:
            return pills(("bad", _("Revoked")))
        if row.uses == row.max_uses:
            return pills(("bad", _("Used up")))
        if row.expires_at and row.expires_at <= timezone.now():
            return pills(("bad", _("Expired")))
        if row.email:  # Whoever has its link can confirm that address.
            return str(_("In their mail"))
        site, link = settings.ROOST_LINK_URL, row.get_absolute_url()
        return format_html('<a href="{0}{1}" dir="ltr">{0}<wbr>{1}</a>', site, link)

    @admin.display(description=_("uses"))
    def used(self, row: Invitation) -> str:
        said = ngettext("%(uses)d used", "%(uses)d used", row.uses)
        if row.max_uses:
            said = ngettext("%(uses)d of %(most)d used", "%(uses)d of %(most)d used", row.uses)
        return formats.fill(said, uses=row.uses, most=row.max_uses)

    @admin.display(description=_("valid"))
    def until(self, row: Invitation) -> str:
        if row.expires_at:
            return _("Until %(time)s") % {"time": exact(row.expires_at)}
        return "" if row.revoked_at else str(_("Until revoked"))
