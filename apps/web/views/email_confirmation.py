"""Confirming an e-mail address: the page on which a newcomer waits, and the link's own page."""

from http import HTTPStatus
from typing import Any

from allauth.account import views as allauth
from allauth.account.models import EmailConfirmationHMAC
from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, re_path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from apps.accounts import destinations
from apps.accounts.addresses import address_owner, must_confirm
from apps.accounts.models import User
from apps.accounts.newcomers import Newcomer, await_confirmation, newcomer_of
from apps.accounts.request_language import asked_for
from apps.accounts.services import join, lock_members
from apps.accounts.services.addresses import correct_address
from apps.core.email_domains import check_domain
from apps.core.errors import Conflict, NotFound
from apps.web.account_forms import AddressForm
from apps.web.context import viewer_of
from apps.web.decorators import local_sign_in, require_safe_or_post, sign_in_page
from apps.web.responses import refusals_on, render_form


def report_mail_sent(request: HttpRequest, email: str, *, is_new: bool) -> None:
    if is_new:
        message = _("A message is on its way to %(email)s.")
    else:
        message = _("A message went to %(email)s less than a minute ago. Give it a moment.")
    messages.info(request, message % {"email": email})


@sign_in_page
@local_sign_in
@never_cache
@require_safe_or_post
def check_your_mail(request: HttpRequest) -> HttpResponse:
    """Shows the address that the link went to, and sends it again, or to a corrected one."""
    if not settings.EMAIL_URL:
        raise NotFound
    newcomer = newcomer_of(request)
    if newcomer is None or not _is_waiting(newcomer):
        return redirect("account_login")
    form = AddressForm(request.POST or None, initial={"email": newcomer.email})
    if form.is_valid():
        with refusals_on(form):
            _correct(request, newcomer, form.cleaned_data["email"])
            is_new = await_confirmation(request, newcomer)
            if not newcomer.why_not_sent:
                report_mail_sent(request, newcomer.email, is_new=is_new)
            return redirect("account_email_verification_sent")
    return render_form(request, "account/verification_sent.html", form, newcomer=newcomer)


def _is_waiting(newcomer: Newcomer) -> bool:
    user = newcomer.account()
    if user:
        newcomer.email = user.email  # Another browser may have corrected it.
    return must_confirm(user) if user else newcomer.user_id is None


def _correct(request: HttpRequest, newcomer: Newcomer, email: str) -> None:
    if email == newcomer.email:
        return
    if not newcomer.may_correct:
        raise Conflict(_("To change the address now, sign in first."))
    if not ratelimit.consume(request, action="signup"):
        raise Conflict(_("Too many attempts. Wait a few minutes, then try again."))
    check_domain(email)
    if newcomer.user_id:
        correct_address(user_id=newcomer.user_id, email=email)
    elif not address_owner(email):
        user = User(username=newcomer.username, password=newcomer.password_hash, email=email)
        user.browser_language = asked_for(request)
        join(user=user, invitation=newcomer.invitation, reason=newcomer.reason)
        newcomer.user_id = user.id
    newcomer.email = email


class ConfirmAddress(allauth.ConfirmEmailView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, key: str) -> Any:
        """A member confirms while signed in.

        Otherwise whoever gets a mistyped address's link could confirm it, and reset the password.
        """
        confirmation = EmailConfirmationHMAC.from_key(key)
        member = confirmation and confirmation.email_address.user
        if member and member.last_login and member.id != viewer_of(request).id:
            status = HTTPStatus.FORBIDDEN if request.method == "POST" else HTTPStatus.OK
            context = {"name": member.username}
            return render(request, "account/sign_in_to_confirm.html", context, status=status)
        if member and (must_confirm(member) or confirmation.email_address.email != member.email):
            # The site's domains may have changed since the link was sent.
            check_domain(confirmation.email_address.email)
        return super().dispatch(request, key=key)

    @transaction.atomic
    def post(self, *args: Any, **kwargs: Any) -> Any:
        try:
            # allauth reads the link again after this, so a second click finds it spent.
            lock_members(self.get_object().email_address.user_id)
            return super().post(*args, **kwargs)
        except Http404:
            return self.get(*args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> Any:
        """The form repeats the destination, for a second click that finds the session gone."""
        context = super().get_context_data(**kwargs)
        user = self.object and self.object.email_address.user
        context["next"] = self.get_next_url() or (
            user and destinations.recall(self.request, user.username)
        )
        return context

    def respond(self, success: bool) -> Any:
        """Sign a newcomer in, if this is the browser in which they gave their password.

        allauth would do that only within a quarter of an hour.
        """
        user, newcomer = self.object.email_address.user, newcomer_of(self.request)
        user.refresh_from_db()  # Confirming may have made the account active.
        if success and newcomer and newcomer.account() == user:
            return perform_login(self.request, user, redirect_url=self.get_next_url())
        page = "account_email" if self.request.user.is_authenticated else "account_login"
        return redirect(self.passthrough_next_url(reverse(page)))


urlpatterns = [
    path("accounts/confirm-email/", check_your_mail, name="account_email_verification_sent"),
    re_path(
        r"^accounts/confirm-email/(?P<key>[-:\w]+)/$",
        sign_in_page(ConfirmAddress.as_view()),
        name="account_confirm_email",
    ),
]
