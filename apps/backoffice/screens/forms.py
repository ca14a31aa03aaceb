"""The admin's forms. The services check the text; these only ask for it."""

import re
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy
from django_stubs_ext import StrOrPromise

from apps.accounts.selectors import member_ids
from apps.core import formats
from apps.core.errors import Invalid
from apps.core.forms import EditForm
from apps.moderation.models import Measure
from apps.moderation.services.spam_cleanup import MAX_WAVE_ACCOUNTS

TERMS = [
    ("1", _("1 day")),
    ("3", _("3 days")),
    ("7", _("1 week")),
    ("30", _("30 days")),
    ("365", _("1 year")),
    ("", _("Until lifted")),
]
SHOWN_TO_MEMBER = _("The member will read this. Your name is not shown to them.")
MARKDOWN_HELP = _(
    "In Markdown: # Heading, **bold**, - list, [link](https://example.org). HTML stays text."
)
FOR_THE_LOG = _("For the log, which only staff can read.")


def text_area(
    label: StrOrPromise, help_text: StrOrPromise = "", *, required: bool = True, rows: int = 3
) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(label=label, help_text=help_text, required=required, widget=widget)


def term_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=_("For how long"),
        choices=TERMS,
        coerce=lambda days: timedelta(days=int(days)),
        empty_value=None,
        required=False,
        initial="7",
    )


class PlainForm(forms.Form):
    """Also the form of an action that only asks "are you sure?"."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def refuse_if_stale(self) -> None:
        """Raise `Invalid` if acting now would overwrite something that the form never showed."""


class SharedEditForm(EditForm, PlainForm):
    """For what a colleague, or the member, may be editing too."""

    def refuse_if_stale(self) -> None:
        """Where two people changed one field, the second sees the first's value before saving."""
        for name in self.stored_fields:
            field = self[name]
            if name not in self.cleaned_data or field.html_initial_name not in self.data:
                continue
            shown = field.field.to_python(self.data[field.html_initial_name])
            if _lines(field.initial) not in (_lines(shown), _lines(self.cleaned_data[name])):
                # The form comes back as one that showed the newer value, so it can be sent again.
                data = cast("QueryDict", self.data).copy()
                data[field.html_initial_name] = str(field.initial)
                self.data = data
                label = dict(getattr(field.field, "choices", ())).get(field.initial, field.initial)
                message = _(
                    "While you had this form open, somebody changed this to “%(value)s”. "
                    "Nothing was saved. To replace that, send the form again."
                )
                raise Invalid(name, message % {"value": label})


def _lines(value: object) -> list[str]:
    """Browsers send line ends as CR LF, and they are stored as LF."""
    return str(value).strip().splitlines()


class SanctionForm(PlainForm):
    reason = text_area(_("Reason"), SHOWN_TO_MEMBER)


class LockForm(SanctionForm):
    blameless = forms.BooleanField(
        label=_("It is because of the commenters: keep it off the author’s record"), required=False
    )


class TimedSanctionForm(SanctionForm):
    term = term_field()


class UndoForm(PlainForm):
    reason = text_area(_("Reason (optional)"), SHOWN_TO_MEMBER, required=False)


class LoggedForm(PlainForm):
    reason = text_area(_("Reason"), FOR_THE_LOG)


class RemarkForm(PlainForm):
    reason = text_area(_("Reason (optional)"), FOR_THE_LOG, required=False)


class NoteForm(PlainForm):
    text = text_area(_("Note"), _("Only staff can read notes."))


class ProfileForm(SharedEditForm):
    stored_fields = ("username", "display_name", "bio", "link")

    username = forms.CharField(label=_("Username"))
    display_name = forms.CharField(label=_("Name"), required=False)
    bio = text_area(_("Bio"), required=False)
    link = forms.CharField(label=_("Link"), required=False)
    clear_fields = forms.BooleanField(label=_("Erase the labelled fields"), required=False)
    clear_avatar = forms.BooleanField(label=_("Erase the picture"), required=False)
    clear_banner = forms.BooleanField(label=_("Erase the banner"), required=False)
    reason = text_area(_("Reason"), _("With a warning, the member will read this."))
    warn = forms.BooleanField(
        label=_("Tell the member, with a warning"), required=False, initial=True
    )


class DecisionForm(PlainForm):
    remove = forms.BooleanField(label=_("Remove it"), required=False)
    lock = forms.BooleanField(label=_("Lock the thread"), required=False)
    account = forms.ChoiceField(
        label=_("The account"),
        choices=[
            ("", pgettext_lazy("leave the post as it is", "Leave")),
            (Measure.WARNING, _("Warn")),
            (Measure.READ_ONLY, _("Read-only")),
            (Measure.SUSPENSION, _("Suspend")),
        ],
        widget=forms.RadioSelect,
        required=False,
    )
    term = term_field()
    # How much the reporters had written when the page was drawn.
    notes_length = forms.IntegerField(required=False)
    reason = text_area(
        _("Reason"),
        _(
            "If you take action, the reported member will read this, and no other. For a "
            "dismissal it is optional, and only staff read it."
        ),
        required=False,
    )

    def measures(self) -> list[str]:
        data = self.cleaned_data
        chosen = [
            data["remove"] and Measure.REMOVAL,
            data["lock"] and Measure.LOCK,
            data["account"],
        ]
        return list(filter(None, chosen))


class VerdictForm(PlainForm):
    answer = text_area(
        pgettext_lazy("noun", "Answer"),
        _("The member will read this. A refusal needs one."),
        required=False,
    )


class WaveForm(SanctionForm):
    accounts = text_area(
        _("Accounts"),
        _("Usernames, set apart by spaces, commas or lines. What follows a # is ignored."),
        rows=12,
    )
    accounts.widget.attrs["wrap"] = "off"

    field_order = ["accounts", "reason"]

    def clean_accounts(self) -> list[int]:
        words = re.sub("#.*", "", self.cleaned_data["accounts"]).replace(",", " ").split()
        names = sorted({word.removeprefix("@").lower() for word in words})
        if len(names) > MAX_WAVE_ACCOUNTS:
            message = ngettext(
                "Name from 1 to %(most)d account.",
                "Name from 1 to %(most)d accounts.",
                MAX_WAVE_ACCOUNTS,
            )
            raise forms.ValidationError(formats.fill(message, most=MAX_WAVE_ACCOUNTS))
        found = member_ids(names)
        if unknown := [name for name in names if name not in found]:
            refusal = _("No member has the name %(names)s.")
            raise forms.ValidationError(refusal % {"names": formats.listed(unknown[:10], "or")})
        return list(found.values())
