"""Exporting an account, and deleting it."""

from typing import Any

from allauth.account.fields import PasswordField
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from apps.transfer import downloads, selectors, services
from apps.transfer.models import EXPORT_LIFETIME, RECOVERY_PERIOD
from apps.web.account_forms import Plain
from apps.web.context import viewer_of
from apps.web.decorators import sign_in_required
from apps.web.submitting import refusals_on, render_form


class DeletionForm(Plain):
    password = PasswordField(label=_("Password"), autocomplete="current-password")


@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if request.method == "POST":
        services.request_export(actor=viewer)
        return redirect("settings_export")
    context = {"export": selectors.get_export(viewer=viewer), "days": EXPORT_LIFETIME.days}
    return render(request, "transfer/export.html", context)


@sign_in_required
@require_safe
def download(request: HttpRequest) -> Any:
    return downloads.export_zip(viewer=viewer_of(request))


@sensitive_post_parameters()
@sign_in_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: HttpRequest) -> HttpResponse:
    form = DeletionForm(request.POST or None)
    days = RECOVERY_PERIOD.days
    if form.is_valid():
        with refusals_on(form):
            password = form.cleaned_data["password"]
            services.request_deletion(actor=viewer_of(request), password=password)
            logout(request)
            message = _("Your account is hidden. Sign in within %(days)d days if you want it back.")
            messages.success(request, message % {"days": days})
            return redirect("account_login")
    return render_form(request, "transfer/delete.html", form, days=days)


urlpatterns = [
    path("settings/export/", export, name="settings_export"),
    path("settings/export/download/", download, name="download_export"),
    path("settings/delete/", delete_account, name="settings_delete"),
]
