"""The site's accent colour, logos and icon."""

from typing import IO, Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from apps.backoffice.screens.actions import actor_of
from apps.backoffice.screens.forms import SharedEditForm
from apps.backoffice.site import Screen
from apps.branding.colours import DARK, LIGHT, palette
from apps.branding.selectors import get_appearance
from apps.branding.services import PICTURES
from apps.core.appearance import Appearance
from apps.core.errors import DomainError
from apps.core.forms import show_refusal
from apps.core.site import get_site
from apps.media.images import MAX_IMAGE_BYTES
from apps.moderation.permissions import Rank
from apps.moderation.services import site_content


def _picture_field(label: StrOrPromise, help_text: StrOrPromise) -> forms.FileField:
    widget = forms.FileInput({"accept": "image/*"})
    return forms.FileField(label=label, help_text=help_text, required=False, widget=widget)


class AppearanceForm(SharedEditForm):
    stored_fields = ("accent",)

    accent = forms.CharField(
        label=_("Accent colour"),
        help_text=_(
            "A hex code, or nothing for Roost’s orange. Each theme takes the nearest shade that "
            "can be read."
        ),
        required=False,
        widget=forms.TextInput(
            {"placeholder": "#c2410c", "dir": "ltr", "data-picker": _("Pick a colour")}
        ),
    )
    logo = _picture_field(
        _("Logo"), _("A wide one is shown in place of the site’s name, and any other beside it.")
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)
    dark_logo = _picture_field(
        _("Logo for the dark theme (optional)"),
        _("Without one, a logo that would be lost there gets a light background."),
    )
    remove_dark_logo = forms.BooleanField(label=_("Remove the dark theme’s logo"), required=False)
    icon = _picture_field(
        _("Icon (optional)"),
        _("A square, for browsers’ tabs and phones’ home screens. Without one, the logo is used."),
    )
    remove_icon = forms.BooleanField(label=_("Remove the icon"), required=False)

    def __init__(self, *args: Any, appearance: Appearance) -> None:
        super().__init__(*args, initial={"accent": appearance.accent})
        for name in PICTURES:
            if not getattr(appearance, name):
                del self.fields[f"remove_{name}"]

    def pictures(self) -> dict[str, IO[bytes] | None]:
        sent = self.cleaned_data
        return {name: sent[name] for name in PICTURES if sent[name] or sent.get(f"remove_{name}")}


class AppearanceScreen(Screen):
    name = "appearance"
    title = _("Appearance")
    required_rank = Rank.ADMINISTRATOR
    upload_bytes = MAX_IMAGE_BYTES

    def get(self, request: HttpRequest) -> HttpResponse:
        appearance = get_appearance()
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        form = AppearanceForm(*sent, appearance=appearance)
        if form.is_valid():
            try:
                site_content.change_appearance(
                    actor=actor_of(request),
                    accent=form.cleaned_data.get("accent"),
                    pictures=form.pictures(),
                )
            except DomainError as error:
                show_refusal(form, error)
            else:
                messages.success(request, _("The appearance was saved."))
                return redirect(request.path)
        logo = get_site().appearance.logo
        previews = [
            {
                "label": label,
                "ground": theme.surface,
                "colours": palette(appearance.accent, theme),
                "logo_url": logo and (logo.dark_url if theme.is_dark else logo.url),
            }
            for label, theme in ((_("Light theme"), LIGHT), (_("Dark theme"), DARK))
        ]
        context = {"form": form, "previews": previews, "default_icon": static("img/logo.svg")}
        return self.render(request, "appearance", context)

    post = get
