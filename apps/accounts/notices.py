"""The words of each mail about an account's password, address and second factor.

allauth's own mails are not used. Their links name the request's host, which a sender can choose,
and its notices would also go to unconfirmed addresses.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.urls import reverse
from django.utils.translation import gettext as _

from apps.accounts import destinations
from apps.accounts.languages import in_language_of
from apps.accounts.links import password_reset_path
from apps.accounts.mail import mail_address, mail_member, site_link
from apps.accounts.models import User

P = ParamSpec("P")


def _in_their_language(
    notice: Callable[Concatenate[User, P], None],
) -> Callable[Concatenate[User, P], None]:
    @wraps(notice)
    def send(user: User, /, *args: P.args, **kwargs: P.kwargs) -> None:
        with in_language_of(user.id):
            notice(user, *args, **kwargs)

    return send


@_in_their_language
def confirm_address(user: User, email: str, key: str, destination: str | None) -> None:
    if email != user.email:
        why = _("@%(name)s asked to use this address from now on. If that is you, open this link:")
    else:
        why = _("This address was given for the account @%(name)s. If that is you, open this link:")
    mail_address(
        email,
        _("Confirm your address"),
        why % {"name": user.username},
        site_link(
            reverse("account_confirm_email", args=[key]) + destinations.as_query(destination)
        ),
        _("It works for three days. If the account is not yours, ignore this message."),
    )


@_in_their_language
def address_in_use(owner: User, email: str) -> None:
    mail_address(
        email,
        _("This address already has an account"),
        _(
            "Somebody entered it for another account, but it belongs to @%(name)s, so nothing has "
            "changed. If that was you, and you have forgotten the password, choose a new one:"
        )
        % {"name": owner.username},
        site_link(reverse("account_reset_password")),
    )


@_in_their_language
def reset_password(user: User) -> None:
    mail_member(
        user.id,
        _("Choose a new password"),
        _("Somebody asked for this link, for the account @%(name)s:") % {"name": user.username},
        site_link(password_reset_path(user)),
        _("It works once, within three days. If you did not ask for it, ignore this message."),
    )


@_in_their_language
def password_changed(user: User, *, by_reset: bool, tokens_revoked: bool) -> None:
    _security_notice(
        user,
        _("Your password was reset") if by_reset else _("Your password was changed"),
        _("Other browsers are signed out, and all apps and API tokens are revoked.")
        if tokens_revoked
        else _("Other browsers are signed out. Apps and API tokens still work."),
    )


@_in_their_language
def address_changed(user: User, *, old: str, new: str) -> None:
    mail_address(
        old,
        _("Your e-mail address was changed"),
        _("The account @%(name)s now uses %(new)s. This address can no longer recover it.")
        % {"name": user.username, "new": new},
        _("If that was not you, tell the person who runs this site at once:"),
        site_link(reverse("about")),
    )


@_in_their_language
def two_factor_turned_on(user: User) -> None:
    _security_notice(
        user,
        _("Two-factor sign-in was turned on"),
        _("Signing in now takes a code. Only the person who runs this site can waive a lost one."),
    )


@_in_their_language
def two_factor_turned_off(user: User, *, by_operator: bool = False) -> None:
    _security_notice(
        user,
        _("The person who runs this site turned off your two-factor sign-in")
        if by_operator
        else _("Two-factor sign-in was turned off"),
        _("The password alone now signs you in."),
    )


@_in_their_language
def passkey_added(user: User) -> None:
    _security_notice(
        user,
        _("A passkey was added"),
        _("It signs you in even after a new password, until it is removed in Settings."),
    )


@_in_their_language
def second_factor_removed(user: User) -> None:
    _security_notice(user, _("A second factor was removed"), _("Your others still work."))


@_in_their_language
def recovery_codes_replaced(user: User) -> None:
    _security_notice(user, _("New recovery codes were made"), _("The old ones no longer work."))


@_in_their_language
def no_password_to_reset(user: User) -> None:
    mail_member(
        user.id,
        _("Your account has no password"),
        _(
            "Somebody asked for a new one, but @%(name)s signs in with your organisation’s "
            "account. Use the first button on this page:"
        )
        % {"name": user.username},
        site_link(reverse("account_login")),
    )


@_in_their_language
def sign_on_linked(user: User, *, login: str) -> None:
    mail_member(
        user.id,
        _("Your account was linked for single sign-on"),
        _("An account at your organisation now signs in as @%(name)s.") % {"name": user.username},
        login,
        _("If that was not you, tell the person who runs this site at once:"),
        site_link(reverse("about")),
    )


@_in_their_language
def sign_on_unlinked(user: User) -> None:
    _security_notice(
        user, _("Your account was unlinked"), _("Single sign-on no longer signs you in.")
    )


def _security_notice(user: User, subject: str, consequence: str) -> None:
    mail_member(
        user.id,
        subject,
        _("This is about the account @%(name)s.") % {"name": user.username} + f" {consequence}",
        _("If you did not want this, choose a new password at once:"),
        site_link(reverse("account_reset_password")),
    )
