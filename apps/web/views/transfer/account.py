"""Exporting an account, and deleting it."""

import secrets
from datetime import timedelta
from typing import Any, Final

from allauth.account.fields import PasswordField
from allauth.core.exceptions import ReauthenticationRequired
from django.contrib import messages
from django.contrib.auth import logout
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.adapter import authenticated_lately
from apps.accounts.models import User
from apps.accounts.sign_on import needs_provider
from apps.core.view_policy import view_policy
from apps.transfer import downloads, selectors, services
from apps.transfer.models import EXPORT_LIFETIME, RECOVERY_PERIOD
from apps.web.account_forms import AccountForm
from apps.web.context import viewer_of
from apps.web.decorators import sign_in_required
from apps.web.responses import refusals_on, render_form

_TICKET_SALT: Final = "roost.deletion-form"
_TICKET_LIFETIME: Final = timedelta(days=1)


class DeletionForm(AccountForm):
    password = PasswordField(label=_("Password"), autocomplete="current-password")


@view_policy(open_to_suspended=True)
@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method == "POST":
        services.request_export(actor=viewer, idempotency_key=request.POST.get("key"))
        return redirect("settings_export")
    context = {
        "export": selectors.get_export(viewer=viewer),
        "days": EXPORT_LIFETIME.days,
        "key": f"export-{secrets.token_urlsafe()}",
    }
    return render(request, "transfer/export.html", context)


@view_policy(open_to_suspended=True, sends_archive=True)
@sign_in_required
@require_safe
def download(request: HttpRequest) -> Any:
    return downloads.export_zip(viewer=viewer_of(request))


@view_policy(open_to_suspended=True)
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: HttpRequest) -> HttpResponse:
    # A double click's second request is signed out by its first, and only its answer is shown.
    # A bare sign-in page would lead the member to sign in, which calls the deletion off.
    if not viewer_of(request).is_authenticated and _deletion_is_pending(
        request.POST.get("ticket", "")
    ):
        return _redirect_after_deletion(request)
    return _confirm_deletion(request)


@sign_in_required
def _confirm_deletion(request: HttpRequest) -> HttpResponse:
    viewer, form = viewer_of(request), DeletionForm(request.POST or None)
    if needs_provider(User.objects.get(id=viewer.id)):
        del form.fields["password"]
        if request.method == "POST" and not authenticated_lately(request):
            raise ReauthenticationRequired
    if form.is_valid():
        with refusals_on(form):
            services.request_deletion(actor=viewer, password=form.cleaned_data.get("password"))
            logout(request)
            return _redirect_after_deletion(request)
    ticket = signing.dumps(viewer.id, salt=_TICKET_SALT)
    context = {"days": RECOVERY_PERIOD.days, "ticket": ticket}
    return render_form(request, "transfer/delete.html", form, **context)


def _deletion_is_pending(ticket: str) -> bool:
    """The ticket is the signed id of the member for whom the form was drawn."""
    try:
        member_id = signing.loads(ticket, salt=_TICKET_SALT, max_age=_TICKET_LIFETIME)
    except signing.BadSignature:
        return False
    return selectors.recoverable_departure(member_id).exists()


def _redirect_after_deletion(request: HttpRequest) -> HttpResponse:
    message = ngettext(
        "Your account is hidden. Sign in within %(days)d day if you want it back.",
        "Your account is hidden. Sign in within %(days)d days if you want it back.",
        RECOVERY_PERIOD.days,
    )
    messages.success(request, message % {"days": RECOVERY_PERIOD.days})
    return redirect("account_login")


urlpatterns = [
    path("settings/export/", export, name="settings_export"),
    path("settings/export/download/", download, name="download_export"),
    path("settings/delete/", delete_account, name="settings_delete"),
]
