"""Muted words, and the members whose retweets are hidden."""

from contextlib import suppress

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from apps.core import formats
from apps.core.errors import NotFound
from apps.core.paging import PageRequest
from apps.core.view_policy import view_policy
from apps.muting import files, selectors, services
from apps.muting.models import Action
from apps.web.context import next_url, viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import refresh_with_message, refusals_on, render_form
from apps.web.views.relationships import MUTE_TERMS


class WordForm(forms.Form):
    text = forms.CharField(
        label=_("Word or phrase"),
        help_text=_("A #tag or an @username works too. Case and accents do not matter."),
        widget=forms.TextInput({"dir": "auto", "autocapitalize": "none", "autocomplete": "off"}),
    )
    action = forms.ChoiceField(label=_("Posts that have it"), choices=Action.choices)
    term = forms.ChoiceField(
        label=_("For how long?"),
        required=False,
        choices=[
            ("", _("Until I unmute it")),
            *((key, label) for key, (label, term) in MUTE_TERMS.items() if term),
        ],
    )


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("The muted_words.json of a Roost export, or a word or phrase on each line."),
    )


@sign_in_required
@require_safe_or_post
def muted_words(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    form = WordForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        term = MUTE_TERMS[form.cleaned_data["term"]][1]
        with refusals_on(form):
            word = services.mute_word(
                actor=viewer,
                text=form.cleaned_data["text"],
                action=form.cleaned_data["action"],
                expires_at=timezone.now() + term if term else None,
            )
            message = _("You muted “%(word)s”.") % {"word": word.text}
            return refresh_with_message(request, message, request.path)
    words = selectors.muted_words(viewer=viewer, page=PageRequest(limit=services.MAX_WORDS)).results
    return render_form(request, "settings/muted_words.html", form, words=words)


@sign_in_required
@require_POST
def unmute_word(request: HttpRequest, word_id: int) -> HttpResponse:
    with suppress(NotFound):  # A second press is answered as the first was.
        services.unmute_word(actor=viewer_of(request), word_id=word_id)
    return refresh_with_message(request, _("Unmuted."), reverse("settings_muted_words"))


@view_policy(upload_bytes=files.MAX_FILE_BYTES)
@sign_in_required
@require_safe_or_post
def import_words(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusals_on(form, "file"):
            filters = files.read_filters(form.cleaned_data["file"])
            added = services.import_filters(actor=viewer_of(request), filters=filters).added
            message = ngettext("%(count)d word was added.", "%(count)d words were added.", added)
            return refresh_with_message(
                request, formats.fill(message, count=added), reverse("settings_muted_words")
            )
    return render_form(request, "settings/import_words.html", form)


@sign_in_required
@require_safe
def hidden_retweets(request: HttpRequest) -> HttpResponse:
    wanted = PageRequest.from_query(request.GET)
    page = selectors.retweet_mutes(viewer=viewer_of(request), page=wanted)
    return render(request, "settings/hidden_retweets.html", {"page": page})


@sign_in_required
@require_POST
def hide_retweets(request: HttpRequest, user_id: int) -> HttpResponse:
    hidden = request.POST.get("to") != "off"
    services.set_retweets_hidden(actor=viewer_of(request), user_id=user_id, hidden=hidden)
    if hidden:
        message = _("Their retweets are now hidden from Home and your lists.")
    else:
        message = _("Their retweets show again.")
    return refresh_with_message(request, message, next_url(request))


urlpatterns = [
    path("settings/muted-words/", muted_words, name="settings_muted_words"),
    path("settings/muted-words/import/", import_words, name="import_muted_words"),
    path("settings/muted-words/<id:word_id>/unmute", unmute_word, name="unmute_word"),
    path("settings/hidden-retweets/", hidden_retweets, name="settings_hidden_retweets"),
    path("people/<id:user_id>/hide-retweets", hide_retweets, name="hide_retweets"),
]
