"""What the moderators decided about a member, who can appeal each decision once."""

from contextlib import suppress

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django.views.decorators.http import require_safe

from apps.core import formats
from apps.core.paging import PageRequest
from apps.core.view_policy import view_policy
from apps.moderation import selectors, services
from apps.moderation.models import MAX_NOTE_LENGTH
from apps.moderation.services.appeals import AlreadySent
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import refresh_with_message, refusals_on, render_form


class AppealForm(forms.Form):
    text = forms.CharField(
        label=_("Why should this be reversed?"),
        help_text=format_lazy(
            ngettext_lazy(
                "You can appeal once, so say all that matters: up to {count} character.",
                "You can appeal once, so say all that matters: up to {count} characters.",
                MAX_NOTE_LENGTH,
            ),
            count=formats.number_lazy(MAX_NOTE_LENGTH),
        ),
        widget=forms.Textarea({"dir": "auto", "rows": 5}),
    )


@view_policy(open_to_suspended=True)
@sign_in_required
@require_safe
def standing(request: HttpRequest) -> HttpResponse:
    wanted = PageRequest.from_query(request.GET)
    page = selectors.my_sanctions(viewer=viewer_of(request), page=wanted)
    return render(request, "settings/standing.html", {"page": page})


@view_policy(open_to_suspended=True)
@sign_in_required
@require_safe_or_post
def appeal(request: HttpRequest, sanction_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    sanction = selectors.get_sanction(viewer=viewer, sanction_id=sanction_id)
    form = AppealForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            with suppress(AlreadySent):
                services.appeal(actor=viewer, sanction_id=sanction_id, **form.cleaned_data)
            return refresh_with_message(
                request, _("Your appeal was sent."), reverse("settings_standing")
            )
    return render_form(request, "settings/appeal.html", form, sanction=sanction)


urlpatterns = [
    path("settings/standing/", standing, name="settings_standing"),
    path("settings/standing/<id:sanction_id>/appeal/", appeal, name="appeal"),
]
