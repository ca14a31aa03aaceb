"""Importing an archive."""

from http import HTTPStatus

from django import forms
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from apps.core.errors import DomainError, Invalid
from apps.core.forms import show_refusal
from apps.core.inputs import parse_number
from apps.core.paging import PageRequest
from apps.core.view_policy import view_policy
from apps.media.scratch import bytes_not_yet_received
from apps.transfer import selectors, services, summary
from apps.transfer.archives.zips import MAX_ARCHIVE_BYTES
from apps.transfer.models import Origin, State
from apps.web.context import is_htmx, viewer_of
from apps.web.decorators import sign_in_required
from apps.web.errors import error_response
from apps.web.responses import render_form

WORDS = {"summary": summary, "origins": dict(Origin.choices), "states": dict(State.choices)}


class ArchiveForm(forms.Form):
    file = forms.FileField(
        label=pgettext_lazy("zip file", "Archive"),
        help_text=_(
            "The zip as you downloaded it. You will see a preview before anything comes in."
        ),
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
    )


@sign_in_required
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    return _overview(request, ArchiveForm())


@view_policy(upload_bytes=MAX_ARCHIVE_BYTES, receives_archive=True)
@csrf_exempt  # Only until `_take_upload`: the check reads the body, which may be gigabytes.
def upload(request: HttpRequest) -> HttpResponse:
    """A GET with `bytes` only asks whether so large an upload would be taken."""
    viewer, is_upload = viewer_of(request), request.method == "POST"
    if not is_upload and "bytes" not in request.GET:
        return redirect("settings_import")
    if not viewer.is_authenticated:
        if is_htmx(request):
            message = _("You are signed out. Sign in, then try again.")
            return error_response(request, HTTPStatus.UNAUTHORIZED, str(message))
        return redirect_to_login(reverse("settings_import"))
    size = (
        bytes_not_yet_received(request)
        if is_upload
        else parse_number("bytes", request.GET["bytes"] or "0")
    )
    services.check_may_upload(actor=viewer, byte_count=size)
    return _take_upload(request) if is_upload else HttpResponse(status=HTTPStatus.NO_CONTENT)


@csrf_protect
def _take_upload(request: HttpRequest) -> HttpResponse:
    form = ArchiveForm(request.POST, request.FILES)
    if form.is_valid():
        try:
            id_ = services.upload_archive(actor=viewer_of(request), file=form.cleaned_data["file"])
        except Invalid as error:  # Other refusals keep their own status, such as 503 or 507.
            show_refusal(form, error, "file")
        else:
            address = reverse("import", args=[id_])
            return HttpResponse(address, "text/plain") if is_htmx(request) else redirect(address)
    if is_htmx(request):
        raise Invalid("file", " ".join(map(str, form.errors["file"])))
    return _overview(request, form)


def _overview(request: HttpRequest, form: ArchiveForm) -> HttpResponse:
    viewer, refusal = viewer_of(request), None
    try:
        services.check_may_upload(actor=viewer, byte_count=0)
    except DomainError as error:
        refusal = error.message
    page = selectors.imports(viewer=viewer, page=PageRequest.from_query(request.GET))
    context = {"refusal": refusal, "page": page, **WORDS}
    return render_form(request, "transfer/imports.html", form, **context)


@sign_in_required
@require_safe
def detail(request: HttpRequest, import_id: int) -> HttpResponse:
    card = selectors.get_import(viewer=viewer_of(request), import_id=import_id)
    return render(request, "transfer/import.html", {"run": card, **WORDS})


@sign_in_required
@require_POST
def include_protected(request: HttpRequest, import_id: int) -> HttpResponse:
    services.include_protected(actor=viewer_of(request), import_id=import_id)
    return redirect("import", import_id)


@sign_in_required
@require_POST
def start(request: HttpRequest, import_id: int) -> HttpResponse:
    services.start_import(actor=viewer_of(request), import_id=import_id)
    return redirect("import", import_id)


@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def undo(request: HttpRequest, import_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    card = selectors.get_import(viewer=viewer, import_id=import_id)
    # A page that still offers to discard a preview must not undo what was started since.
    if request.method == "POST" and (card.report is None or "sure" in request.POST):
        services.undo_import(actor=viewer, import_id=import_id)
    elif card.report:
        return render(request, "transfer/undo.html", {"run": card, **WORDS})
    return redirect("import", import_id)


urlpatterns = [
    path("settings/import/", overview, name="settings_import"),
    path("settings/import/upload/", upload, name="upload_archive"),
    path("settings/import/<id:import_id>/", detail, name="import"),
    path("settings/import/<id:import_id>/protected/", include_protected, name="include_protected"),
    path("settings/import/<id:import_id>/start/", start, name="start_import"),
    path("settings/import/<id:import_id>/undo/", undo, name="undo_import"),
]
