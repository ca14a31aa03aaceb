"""What other members see: the profile and the username."""

from typing import Any, Final

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from apps.accounts import services
from apps.accounts.models import MAX_BIO_LENGTH, User
from apps.accounts.profile_fields import MAX_FIELDS, GivenField, clean_field, fields_of
from apps.accounts.usernames import MAX_USERNAME_LENGTH, USERNAME_HOLD, validate_username
from apps.accounts.viewers import Viewer
from apps.core.forms import EditForm
from apps.core.view_policy import view_policy
from apps.media.images import MAX_IMAGE_BYTES
from apps.web.account_forms import VERBATIM, AccountForm
from apps.web.context import viewer_of
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.responses import refresh_with_message, refusals_on, render_form

TEXTS: Final = ("display_name", "bio", "link")
FIELD_ROWS: Final = [(f"label_{n}", f"content_{n}") for n in range(1, MAX_FIELDS + 1)]
FIELD_INPUTS: Final = [name for row in FIELD_ROWS for name in row]
PICTURES: Final = {"avatar": services.set_avatar, "banner": services.set_banner}

_IMAGE: Final = forms.FileInput({"accept": "image/*"})


class ProfileForm(EditForm):
    """The services hold the limits. A browser's `maxlength` would miscount emoji."""

    display_name = forms.CharField(
        label=_("Name"), required=False, widget=forms.TextInput({"dir": "auto"})
    )
    bio = forms.CharField(
        label=_("Bio"),
        required=False,
        widget=forms.Textarea({"dir": "auto", "rows": 3}),
        help_text=format_lazy(
            ngettext_lazy(
                "Up to {count} character. Mentions, tags and links work.",
                "Up to {count} characters. Mentions, tags and links work.",
                MAX_BIO_LENGTH,
            ),
            count=MAX_BIO_LENGTH,
        ),
    )
    link = forms.CharField(
        label=_("Link"), required=False, widget=forms.TextInput(VERBATIM | {"inputmode": "url"})
    )
    avatar = forms.FileField(label=_("Change picture"), required=False, widget=_IMAGE)
    banner = forms.FileField(label=_("Change banner"), required=False, widget=_IMAGE)
    remove_avatar = forms.BooleanField(label=_("Remove picture"), required=False)
    remove_banner = forms.BooleanField(label=_("Remove banner"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for number, row in enumerate(FIELD_ROWS, 1):
            labels = (_("Label %(number)d"), _("Content %(number)d"))
            for name, label in zip(row, labels, strict=True):
                self.fields[name] = forms.CharField(
                    label=label % {"number": number},
                    required=False,
                    widget=forms.TextInput({"dir": "auto"}),
                )
        self.remember_shown([*TEXTS, *FIELD_INPUTS])


class UsernameForm(EditForm, AccountForm):
    stored_fields = ("username",)

    username = forms.CharField(
        label=_("Username"), max_length=MAX_USERNAME_LENGTH, help_text=validate_username.message
    )


@view_policy(upload_bytes=len(PICTURES) * MAX_IMAGE_BYTES)
@sign_in_required
@require_safe_or_post
def profile(request: HttpRequest) -> HttpResponse:
    return edit_profile(request, viewer_of(request))


def edit_profile(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The member's own, or that of a bot which they manage."""
    member = User.objects.get(id=viewer.id)
    initial = {name: getattr(member, name) for name in TEXTS}
    for (name, value), each in zip(FIELD_ROWS, fields_of(member), strict=False):
        initial |= {name: each["name"], value: each["value"]}
    form = ProfileForm(request.POST.dict() or None, request.FILES or None, initial=initial)
    if form.is_bound:
        _save(form, viewer)
        if not form.errors:
            saved = _("The profile was saved.") if member.is_bot else _("Your profile was saved.")
            return refresh_with_message(request, saved, request.path)
        member.refresh_from_db()
    return render_form(request, "settings/profile.html", form, member=member, field_rows=FIELD_ROWS)


def _save(form: ProfileForm, actor: Viewer) -> None:
    """Save each field by itself, since a browser forgets a chosen file when a form fails."""
    form.full_clean()
    typed = form.cleaned_data
    for name in TEXTS:
        if name in typed:
            with refusals_on(form, name):
                services.update_profile(actor=actor, **{name: typed[name]})
                # If another field is refused, the page is drawn again with this one as saved.
                form.data = {**form.data, form[name].html_initial_name: typed[name]}
    if any(name in typed and name in form.data for name in FIELD_INPUTS):
        _save_fields(form, actor)
    for name, set_picture in PICTURES.items():
        if name in typed and (typed[name] or typed[f"remove_{name}"]):
            with refusals_on(form, name):
                set_picture(actor=actor, file=typed[name])


def _save_fields(form: ProfileForm, actor: Viewer) -> None:
    """The rows are saved together. Each is checked first, so that an error shows at its row."""
    rows: dict[str, GivenField] = {}
    for name, value in FIELD_ROWS:
        given: GivenField = {"name": form[name].data or "", "value": form[value].data or ""}
        if (given["name"] + given["value"]).strip():
            rows[value] = given
            with refusals_on(form, value):
                clean_field(given)
    if any(name in form.errors for name in FIELD_INPUTS):
        return
    changed = (value for name, value in FIELD_ROWS if {name, value} & form.cleaned_data.keys())
    with refusals_on(form, next(changed)):
        services.update_profile(actor=actor, fields=list(rows.values()))
        saved = {form[name].html_initial_name: form[name].data or "" for name in FIELD_INPUTS}
        form.data = {**form.data, **saved}


@sign_in_required
@require_safe_or_post
def username(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    form = UsernameForm(request.POST or None, initial={"username": viewer.username})
    if form.is_valid():
        if "username" not in form.cleaned_data:
            return refresh_with_message(
                request, _("Nothing was changed."), reverse("settings_username")
            )
        name = form.cleaned_data["username"]
        with refusals_on(form):
            services.change_username(actor=viewer, username=name)
            return refresh_with_message(
                request, _("You are now @%(name)s.") % {"name": name}, reverse("settings_username")
            )
    return render_form(request, "settings/username.html", form, days_held=USERNAME_HOLD.days)


urlpatterns = [
    path("settings/profile/", profile, name="settings_profile"),
    path("settings/username/", username, name="settings_username"),
]
