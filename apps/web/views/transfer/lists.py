"""Importing a list of people to follow, block or mute."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from apps.core.errors import Invalid
from apps.core.forms import show_refusal
from apps.core.view_policy import view_policy
from apps.transfer import selectors, services
from apps.transfer.list_csv import MAX_LIST_BYTES
from apps.transfer.models import ListKind
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.responses import render_form


class ListForm(forms.Form):
    kind = forms.ChoiceField(label=_("The list holds"), choices=ListKind.choices)
    file = forms.FileField(
        label=_("CSV file"),
        help_text=_("As Mastodon or Roost exports it, or one username on each line."),
    )


@view_policy(upload_bytes=MAX_LIST_BYTES)
@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def lists(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    form = ListForm(request.POST or None, request.FILES or None)
    kinds = dict(ListKind.choices)
    if form.is_valid():
        kind, file = ListKind(form.cleaned_data["kind"]), form.cleaned_data["file"]
        hosts = [request.get_host()]
        try:
            preview = selectors.preview_list(viewer=viewer, kind=kind, file=file, hosts=hosts)
        except Invalid as error:  # Other refusals keep their own status, such as 503.
            show_refusal(form, error)
        else:
            context = {"kind": kind.value, "kinds": kinds, "preview": preview}
            return render(request, "transfer/list_preview.html", context)
    pending = selectors.pending_lists(viewer=viewer)
    return render_form(
        request, "transfer/lists.html", form, pending=pending, kinds=kinds, polled=is_htmx(request)
    )


@sign_in_required
@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    kind, usernames = request.POST.get("kind", ""), request.POST.get("usernames", "").split()
    services.import_list(actor=viewer_of(request), kind=kind, usernames=usernames)
    messages.success(request, _("Your list was accepted. You can leave this page."))
    return redirect("import_list")


@sign_in_required
@require_POST
def cancel(request: HttpRequest) -> HttpResponse:
    services.cancel_list(actor=viewer_of(request), kind=request.POST.get("kind", ""))
    return redirect("import_list")


urlpatterns = [
    path("settings/import/lists/", lists, name="import_list"),
    path("settings/import/lists/apply/", apply, name="apply_list"),
    path("settings/import/lists/cancel/", cancel, name="cancel_list"),
]
