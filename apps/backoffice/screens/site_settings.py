"""The site's settings."""

from typing import Any, Final

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from apps.backoffice.screens.actions import actor_of
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.forms import SharedEditForm, text_area
from apps.core import languages
from apps.core.errors import DomainError
from apps.core.forms import show_refusal, submit_once
from apps.core.models import BotMakers, SecondFactor, SignUps, Site
from apps.moderation import services
from apps.moderation.permissions import Rank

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
