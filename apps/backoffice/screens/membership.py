"""The site's settings, applications to join, and invitations."""

from typing import Any, Final

from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from apps.accounts.joining import USABLE, waiting_applicants
from apps.accounts.models import Applicant, Invitation
from apps.backoffice import selectors
from apps.backoffice.screens.actions import AdminAction, actor_of
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.forms import TERMS, PlainForm, SharedEditForm, term_field, text_area
from apps.backoffice.screens.inviting import invite_by_mail
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.templatetags.backoffice import exact, pills
from apps.core import languages
from apps.core.errors import DomainError
from apps.core.forms import show_refusal, submit_once
from apps.core.models import BotMakers, SecondFactor, SignUps, Site
from apps.core.paging import PageRequest
from apps.core.view_policy import view_policy
from apps.moderation import services
from apps.moderation.permissions import Rank
from apps.transfer.list_csv import MAX_LIST_BYTES

NOT_PRIVATE: Final = _(
    "Only members can read, but anyone can become one. To keep strangers out, choose sign-up by "
    "approval or by invitation."
)
NOT_CONFIRMED: Final = _(
    "This site sends no mail, so nobody can confirm an address at an allowed domain. Until "
    "EMAIL_URL is set, signing up with a password takes an invitation or a moderator’s approval."
)


class SiteForm(SharedEditForm):
    sections = (
        (_("About"), ("name", "description", "rules", "language")),
        (_("Membership"), ("sign_ups", "email_domains", "members_only", "second_factor")),
        (_("Posts"), ("tweet_length", "link_cards", "post_text_in_messages")),
        (_("Messages"), ("direct_messages",)),
        (_("Apps and bots"), ("bot_makers", "member_webhooks")),
    )
    stored_fields = tuple(name for _heading, names in sections for name in names)

    name = forms.CharField(label=_("Name"))
    description = text_area(_("Description"), _("On the front and About pages."), required=False)
    rules = text_area(_("Rules"), _("One on each line."), required=False, rows=8)
    language = forms.ChoiceField(
        label=_("Default language"),
        choices=languages.names,
        help_text=_("For invitations, and for browsers that ask for none of the site’s languages."),
        required=False,
    )
    sign_ups = forms.ChoiceField(label=_("Sign-up"), choices=SignUps, widget=forms.RadioSelect)
    email_domains = text_area(
        _("Allowed domains"),
        _(
            "Newcomers must confirm an address at one of these, such as example.org, or "
            "*.example.org for its subdomains. Empty for any. Members stay, whatever their address."
        ),
        required=False,
        rows=2,
    )
    second_factor = forms.ChoiceField(
        label=_("Second factor: an authenticator app or a passkey"),
        choices=SecondFactor,
        widget=forms.RadioSelect,
        required=False,
    )
    members_only = forms.BooleanField(
        label=_("Members only: nothing can be read without signing in"), required=False
    )
    link_cards = forms.BooleanField(
        label=_("Link previews: show the title and the picture of a page that is linked to"),
        help_text=_("This server asks the other site for them. Turned off, none is shown."),
        required=False,
    )
    direct_messages = forms.BooleanField(
        label=_("Direct messages: members can write to each other in private"),
        help_text=_("Turned off, nobody can send one. What was sent can still be read."),
        required=False,
    )
    post_text_in_messages = forms.BooleanField(
        label=_("Posts’ text in mail and push"),
        help_text=_("Turned off, they say only who did what, and link to this site."),
        required=False,
    )
    bot_makers = forms.ChoiceField(
        label=_("Who may make bots"),
        choices=BotMakers,
        help_text=_("Bots that exist stay."),
        required=False,
    )
    member_webhooks = forms.BooleanField(
        label=_("Webhooks: members can have what they see sent to other servers"),
        help_text=_("Turned off, only the site’s and administrators’ webhooks send."),
        required=False,
    )
    tweet_length = forms.IntegerField(
        label=_("Length limit"),
        help_text=_("Characters in a tweet or a comment. Longer ones that exist stay as they are."),
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.ROOST_TWEET_LENGTH:
            field = self.fields["tweet_length"]
            field.disabled = True
            field.help_text = _("ROOST_TWEET_LENGTH sets this. Unset it to choose here.")
            self.initial["tweet_length"] = settings.ROOST_TWEET_LENGTH

    def by_section(self) -> list[tuple[StrOrPromise, list[forms.BoundField]]]:
        return [(heading, [self[name] for name in names]) for heading, names in self.sections]

    def clean_bot_makers(self) -> str:
        return str(self.cleaned_data["bot_makers"] or self.initial["bot_makers"])

    def clean_language(self) -> str:
        return str(self.cleaned_data["language"] or self.initial["language"])

    def clean_second_factor(self) -> str:
        """Left out, it stays as it is."""
        return str(self.cleaned_data["second_factor"] or self.initial["second_factor"])

    def clean_tweet_length(self) -> int:
        """Left empty, it stays as it is."""
        given: int | None = self.cleaned_data["tweet_length"]
        return int(self.initial["tweet_length"]) if given is None else given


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


class SiteAdmin(BackofficeAdmin):
    title = _("Site settings")
    required_rank = Rank.ADMINISTRATOR

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one row, so its form takes the place of the list."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        site = Site.objects.values().get()
        form = SiteForm(request.POST or None, initial=dict(site))

        def save() -> None:
            form.refuse_if_stale()
            services.change_site(actor=actor_of(request), **form.cleaned_data)

        if form.is_valid():
            try:
                is_new = submit_once(request, save)
            except DomainError as error:
                show_refusal(form, error)
            else:
                saved = _("The settings were saved, and hold from now on.")
                report_success(request, str(saved), repeated=not is_new)
                return redirect(request.path)
        if site["email_domains"]:
            if not settings.EMAIL_URL and not settings.ROOST_OIDC_ONLY:
                messages.warning(request, NOT_CONFIRMED)
        elif site["members_only"] and site["sign_ups"] == SignUps.OPEN:
            messages.warning(request, NOT_PRIVATE)
        return self.render(request, "site_settings", {"title": self.title, "form": form})


class ApplicantAdmin(BackofficeAdmin):
    title = _("Sign-ups")
    empty_text = _("Nobody is waiting to join.")
    list_display = ["who", "why", time_column("created_at", _("applied"))]
    list_filter = [
        tabs(
            "show",
            waiting=(_("Waiting"), Q(refused_at=None)),
            refused=(_("Refused"), ~Q(refused_at=None)),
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
        return format_html('<a href="{0}{1}">{0}<wbr>{1}</a>', site, link)

    @admin.display(description=_("uses"))
    def used(self, row: Invitation) -> str:
        said = ngettext("%(uses)d used", "%(uses)d used", row.uses)
        if row.max_uses:
            said = ngettext("%(uses)d of %(most)d used", "%(uses)d of %(most)d used", row.uses)
        return said % {"uses": row.uses, "most": row.max_uses}

    @admin.display(description=_("valid"))
    def until(self, row: Invitation) -> str:
        if row.expires_at:
            return _("Until %(time)s") % {"time": exact(row.expires_at)}
        return "" if row.revoked_at else str(_("Until revoked"))
