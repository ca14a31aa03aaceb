"""Inviting by mail: the addresses, a preview of what becomes of each, and sending."""

from functools import partial
from typing import Any, Final

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from apps.accounts.joining import sort_invitees
from apps.accounts.services.mailed_invitations import clean_message, why_no_invitation_is_mailed
from apps.backoffice.screens.actions import actor_of
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.forms import TERMS, PlainForm, term_field, text_area
from apps.core import formats
from apps.core.errors import DomainError, Invalid
from apps.core.forms import show_refusal, submit_once
from apps.moderation import services
from apps.transfer.address_lists import Addresses, read_addresses

NOTHING_NEW: Final = _("Nothing was sent, as none of these addresses is new.")


class InviteByMailForm(PlainForm):
    addresses = text_area(
        _("Addresses"),
        _("Set apart by commas, semicolons or lines. “Name <address>” will do."),
        required=False,
        rows=6,
    )
    file = forms.FileField(
        label=_("Or a CSV file"),
        help_text=_("As a spreadsheet or a directory saves it. Other columns are ignored."),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,text/csv,text/plain"}),
    )
    message = text_area(_("Message (optional)"), _("It goes into each mail."), required=False)
    term = term_field()
    term.label, term.choices, term.required = _("The links work for"), TERMS[:4], True

    def read(self) -> Addresses:
        typed = self.cleaned_data
        clean_message(typed["message"])
        addresses = read_addresses(typed["addresses"], typed["file"])
        if not addresses.found:
            message = _("No address was found. One looks like name@example.org.")
            raise Invalid("file" if typed["file"] else "addresses", message)
        return addresses


def invite_by_mail(screen: BackofficeAdmin, request: HttpRequest) -> HttpResponse:
    if not screen.has_view_permission(request):
        raise PermissionDenied
    if "change" in request.POST:  # The button's value is what the preview says needs mending.
        typed = "\n".join([request.POST["change"], request.POST.get("addresses", "")]).strip()
        form = InviteByMailForm(initial=request.POST.dict() | {"addresses": typed})
    else:
        form = InviteByMailForm(request.POST or None, request.FILES or None)
    context: dict[str, Any] = {
        "title": _("Invite by mail"),
        "form": form,
        "back": screen.url("changelist"),
        "problem": why_no_invitation_is_mailed(),
    }
    if form.is_valid():
        try:
            addresses = form.read()
            if "send" in request.POST:
                _send(request, addresses.found, form)
                return redirect(context["back"])
            context |= _preview(addresses)
        except DomainError as error:
            show_refusal(form, error)
    return screen.render(request, "invite_by_mail", context)


def _preview(addresses: Addresses) -> dict[str, Any]:
    invitees = sort_invitees(addresses.found)
    left_out = [
        (_("Not read as an address"), addresses.unreadable),
        (_("Not at an allowed domain"), invitees.elsewhere),
        (_("Already members"), invitees.members),
        (_("Already invited"), invitees.invited),
    ]
    return {
        "is_preview": True,
        "new": "\n".join(invitees.new),
        "count": len(invitees.new),
        "to_mend": "\n".join(addresses.unreadable + invitees.elsewhere),
        "left_out": [(why, entries) for why, entries in left_out if entries],
    }


def _send(request: HttpRequest, addresses: list[str], form: InviteByMailForm) -> None:
    typed = form.cleaned_data
    invite = partial(services.invite_by_mail, message=typed["message"], term=typed["term"])
    counts: list[int] = []
    if not submit_once(
        request, lambda: counts.append(invite(actor=actor_of(request), addresses=addresses))
    ):
        report_success(request, str(_("The invitations are on their way.")), repeated=True)
    elif count := counts[0]:
        sent = ngettext(
            "%(count)d invitation is on its way.", "%(count)d invitations are on their way.", count
        )
        messages.success(request, formats.fill(sent, count=count))
    else:
        messages.warning(request, NOTHING_NEW)
