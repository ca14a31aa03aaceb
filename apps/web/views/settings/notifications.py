"""Which notifications reach a member, on which channel, and when."""

from datetime import time
from typing import Any, Final, cast

from django import forms
from django.conf import settings
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.http import require_safe

from apps.accounts.time_zones import has_chosen_time_zone, zone_names
from apps.core.forms import EditForm
from apps.core.paging import PageRequest
from apps.mailings.selectors import address_to_mail
from apps.notifications import threads
from apps.notifications.models import MESSAGE, SWITCHES, Channel, Digest, Kind
from apps.notifications.preferences.cards import PreferencesCard, QuietHours
from apps.notifications.preferences.selectors import preferences_of
from apps.notifications.preferences.services import FIXED, PreferenceChanges, update_preferences
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import redirect_with_message, refusals_on, render_form
from apps.web.views.push import push_context

KIND_LABELS: Final = {
    MESSAGE: _("Messages"),
    Kind.MENTION: _("Mentions"),
    Kind.COMMENT: _("Comments on your tweets"),
    Kind.REPLY: _("Replies to your comments"),
    Kind.QUOTE: _("Quotes"),
    Kind.LIKE: _("Likes"),
    Kind.RETWEET: _("Retweets"),
    Kind.FOLLOW: _("New followers"),
    Kind.FOLLOW_REQUEST: _("Follow requests"),
    Kind.FOLLOW_APPROVED: _("Approvals of your requests"),
    Kind.THREAD: _("Comments in threads that you follow"),
    Kind.TWEET: _("Tweets by members whose bell you turned on"),
    Kind.POLL: _("Polls that end"),
    Kind.NOTICE: _("Notices from the moderators and the site"),
}
CHANNEL_LABELS: Final = {
    Channel.SITE: pgettext_lazy("where a notification shows", "Site"),
    Channel.PUSH: _("Push"),
    Channel.MAIL: _("Mail"),
}
SUGGESTED_HOURS: Final = QuietHours(time(22), time(7))


def _time_field(label: Any) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    return forms.TimeField(label=label, widget=widget, required=False)


class ZoneSelect(forms.Widget):
    """Django's `Select` renders a template for each option, which is slow for hundreds."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        # The names come from the time zone database, and need no escaping.
        options = "".join(
            f'<option value="{zone}"{" selected" * (zone == value)}>'
            f"{zone.replace('_', ' ')}</option>"
            for zone in zone_names()
            if "/" in zone or zone in ("UTC", value)
        )
        select = '<select name="{}"{}>{}</select>'
        return format_html(select, name, flatatt(attrs or {}), mark_safe(options))


class NotificationsForm(EditForm):
    """It also has a checkbox named CHANNEL_KIND for each pair that can be switched."""

    digest = forms.ChoiceField(
        label=_("Digest"),
        help_text=_("A mail with the best of what you missed."),
        required=False,
        choices=[
            (Digest.NEVER, _("Never")),
            (Digest.DAILY, _("Every day")),
            (Digest.WEEKLY, _("Every week")),
        ],
    )
    quiet = forms.BooleanField(label=_("Keep quiet hours every day"), required=False)
    quiet_start = _time_field(pgettext_lazy("time of day", "From"))
    quiet_end = _time_field(pgettext_lazy("time of day", "Until"))
    time_zone = forms.CharField(label=_("Time zone"), widget=ZoneSelect, required=False)

    def __init__(self, data: Any, stored: PreferencesCard) -> None:
        self.channels = [each for each in Channel if each != Channel.MAIL or settings.EMAIL_URL]
        self.switches = {
            f"{channel}_{kind}": (channel, kind)
            for channel in self.channels
            for kind in SWITCHES
            if (channel, kind) not in FIXED
        }
        hours = stored.quiet_hours or SUGGESTED_HOURS
        initial = {
            "digest": stored.digest,
            "quiet": stored.quiet_hours is not None,
            "quiet_start": hours.start,
            "quiet_end": hours.end,
            "time_zone": stored.time_zone,
        }
        super().__init__(data, initial=initial)
        for name, (channel, kind) in self.switches.items():
            is_on = stored.wants(kind, channel)
            self.fields[name] = forms.BooleanField(required=False, initial=is_on)
        if Channel.MAIL not in self.channels:
            del self.fields["digest"]
        self.remember_shown(list(self.fields))

    def clean(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        changed = super().clean()
        if changed.keys() & {"quiet", "quiet_start", "quiet_end"} and not self.errors:
            start, end = given["quiet_start"], given["quiet_end"]
            if not given["quiet"]:
                changed["quiet_hours"] = None
            elif start is None or end is None:
                self.add_error("quiet_end", _("Say when the quiet hours start and end."))
            else:
                # The hours were meant in the zone shown beside them, so that counts as chosen.
                changed |= {"quiet_hours": QuietHours(start, end), "time_zone": given["time_zone"]}
        return changed

    def changes(self) -> PreferenceChanges:
        changed = self.cleaned_data
        changes = {name: changed[name] for name in ("digest", "time_zone") if changed.get(name)}
        if "quiet_hours" in changed:
            changes["quiet_hours"] = changed["quiet_hours"]
        for name, (channel, kind) in self.switches.items():
            if name in changed:
                changes.setdefault(channel.value, {})[kind] = changed[name]
        return cast("PreferenceChanges", changes)


@sign_in_required
@require_safe_or_post
def notifications(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    form = NotificationsForm(request.POST or None, preferences_of(viewer.id))
    if form.is_valid():
        with refusals_on(form):
            update_preferences(actor=viewer, **form.changes())
            return redirect_with_message(request, _("Your changes were saved."), request.path)
    return render_form(
        request,
        "settings/notifications.html",
        form,
        kinds=KIND_LABELS,
        channels={channel: CHANNEL_LABELS[channel] for channel in form.channels},
        mail_address=address_to_mail(viewer.id),
        has_chosen_zone=form.is_bound or has_chosen_time_zone(viewer=viewer),
        **push_context(request),
    )


@sign_in_required
@require_safe
def subscribed(request: HttpRequest, muted: bool) -> HttpResponse:
    wanted = PageRequest.from_query(request.GET)
    page = threads.subscribed(viewer=viewer_of(request), muted=muted, page=wanted)
    return render(request, "settings/threads.html", {"page": page, "muted": muted})


urlpatterns = [
    path("settings/notifications/", notifications, name="settings_notifications"),
    path("settings/threads/followed/", subscribed, {"muted": False}, name="followed_threads"),
    path("settings/threads/muted/", subscribed, {"muted": True}, name="muted_threads"),
]
