"""The forms for joining and signing in: allauth's, in Roost's words."""

from typing import Any, Final

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.fields import EmailField, PasswordField
from allauth.account.utils import get_next_redirect_url, passthrough_next_redirect_url
from django import forms
from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from apps.accounts import destinations
from apps.accounts.adapter import MAX_LOGIN_LENGTH
from apps.accounts.addresses import usernames_at
from apps.accounts.models import User
from apps.accounts.services.joining import MAX_APPLICATION_LENGTH
from apps.accounts.services.passwords import send_reset_link
from apps.accounts.usernames import MAX_USERNAME_LENGTH
from apps.core import formats, languages
from apps.core.email_domains import allowed_domains, check_domain
from apps.core.errors import Invalid
from apps.core.models import DEFAULT_SITE_NAME, SignUps
from apps.core.presets import PRESETS, Purpose
from apps.core.site import SiteChanges

# Keeps a phone's keyboard from "correcting" a name.
VERBATIM: Final = {"autocapitalize": "none", "spellcheck": "false"}
USERNAME_HELP: Final = _("Up to 20 letters, digits or underscores. You can change it later.")
PASSWORD_HELP: Final = _("At least 8 characters. A few unrelated words work well.")


class AccountForm(forms.Form):
    """Drops allauth's placeholders, which repeat the labels, and limits an address's length."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            if name == "email":
                field.label = _("E-mail address")
                field.validators = [*field.validators, MaxLengthValidator(MAX_LOGIN_LENGTH)]
            elif name in ("username", "login"):
                field.widget.attrs |= VERBATIM | {"autocomplete": "username"}
            elif name == "password1":
                field.help_text = PASSWORD_HELP


class SignInForm(AccountForm, allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("Username or e-mail")
        reset = passthrough_next_redirect_url(
            self.request, reverse("account_reset_password"), "next"
        )
        link = format_html('<a href="{}">{}</a>', reset, _("Forgot your password?"))
        self.fields["password"].help_text = link

    def clean_login(self) -> str:
        return str(super().clean_login()).removeprefix("@")


class SignUpForm(AccountForm, allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = USERNAME_HELP
        email = self.fields["email"]
        domains = {"domains": formats.listed(allowed_domains(), "or")}
        if self.initial.get("is_invited"):
            email.help_text = _("Your invitation went to this one. It is not shown to members.")
        elif domains["domains"]:
            email.required = True
            email.help_text = _("It must be at %(domains)s. It is not shown to members.") % domains
        elif settings.EMAIL_URL:
            email.help_text = _("You will get a link to confirm it. It is not shown to members.")
        else:
            email.label = _("E-mail address (optional)")
            email.help_text = _("Another way to sign in. It is not shown to members.")

    def clean_email(self) -> str:
        """Checked here too, so that a member's address elsewhere gets the same answer as any."""
        try:
            check_domain(self.cleaned_data["email"])
        except Invalid as error:
            raise forms.ValidationError(error.message) from error
        return str(super().clean_email())

    def validate_unique_email(self, value: str) -> str:
        """With mail, an address goes to whoever confirms it, so the form hides that it is taken."""
        if not settings.EMAIL_URL and usernames_at(value):
            raise forms.ValidationError(_("Another account uses that address."))
        return value


class ApplicationForm(SignUpForm):
    reason = forms.CharField(
        label=_("Why would you like to join?"),
        help_text=format_lazy(
            ngettext_lazy(
                "For the moderators. Up to {count} character.",
                "For the moderators. Up to {count} characters.",
                MAX_APPLICATION_LENGTH,
            ),
            count=MAX_APPLICATION_LENGTH,
        ),
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )

    field_order = ["username", "email", "password1", "reason"]


class NewPassword(AccountForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].label = _("New password")
        self.fields["password2"].label = _("New password, again")


class ChangePasswordForm(NewPassword, allauth.ChangePasswordForm):  # type: ignore[misc]
    revoke_tokens = forms.BooleanField(
        label=_("Also sign out my apps and revoke my API tokens"),
        help_text=_(
            "Leave this ticked if somebody else may know your password. It also stops your bots "
            "and webhooks, until you set them up again."
        ),
        required=False,
        initial=True,
        show_hidden_initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["oldpassword"].label = _("Current password")

    def clean_revoke_tokens(self) -> bool:
        """An unticked box is not sent. Only a page that showed it can mean to keep the tokens."""
        was_shown = self["revoke_tokens"].html_initial_name in self.data
        return self.cleaned_data["revoke_tokens"] or not was_shown


class ChoosePasswordForm(NewPassword, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    pass


class AddressForm(AccountForm):
    email = EmailField(required=True)

    def clean_email(self) -> str:
        return str(self.cleaned_data["email"]).lower()


class ForgotPasswordForm(AddressForm):
    def save(self, request: HttpRequest) -> None:
        """allauth's own form would also mail the link to an address that nobody has confirmed."""
        user = send_reset_link(email=self.cleaned_data["email"])
        # Stored for an unknown address too, or the session's cookie would tell them apart.
        destinations.remember(
            request, user.username if user else "", get_next_redirect_url(request)
        )


class ReauthenticateForm(AccountForm, allauth.ReauthenticateForm):  # type: ignore[misc]
    pass


class AdministratorForm(AccountForm):
    """The service validates the name, since an administrator may take a reserved one."""

    username = forms.CharField(
        label=_("Username"), max_length=MAX_USERNAME_LENGTH, help_text=USERNAME_HELP
    )
    email = EmailField(required=False, help_text=_("Optional. It is not shown to members."))
    password1 = PasswordField(label=_("Password"), autocomplete="new-password")

    name = forms.CharField(label=_("Name of the site"), required=False)
    description = forms.CharField(
        label=_("Description (optional)"), required=False, widget=forms.Textarea({"rows": 2})
    )
    rules = forms.CharField(
        label=_("Rules (optional)"),
        help_text=_("One on each line."),
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    language = forms.ChoiceField(
        label=_("Default language"),
        choices=languages.names,
        initial=languages.active,
        required=False,
    )
    purpose = forms.ChoiceField(label=_("What is it for?"), choices=Purpose, required=False)
    # These two are asked only of a community.
    sign_ups = forms.ChoiceField(label=_("Sign-up"), choices=SignUps, required=False)
    members_only = forms.BooleanField(
        label=_("Members only"),
        help_text=_(
            "Nothing can be read without signing in. To keep strangers out, also choose sign-up "
            "by approval or by invitation."
        ),
        required=False,
    )

    def site(self) -> SiteChanges:
        typed = self.cleaned_data
        chosen = SiteChanges(
            name=typed["name"] or DEFAULT_SITE_NAME,
            description=typed["description"],
            rules=typed["rules"],
            language=typed["language"] or languages.active(),
            sign_ups=typed["sign_ups"] or SignUps.OPEN,
            members_only=typed["members_only"],
        )
        return chosen | PRESETS[typed["purpose"] or Purpose.COMMUNITY]

    def clean_password1(self) -> Any:
        typed = self.cleaned_data
        user = User(username=typed.get("username", ""), email=typed.get("email", ""))
        return get_adapter().clean_password(typed["password1"], user=user)
