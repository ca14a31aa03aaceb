"""Reporting. What is reported is named by a handle or a link, which works across a block too."""

from contextlib import suppress
from typing import Any, Final
from urllib.parse import parse_qsl, urlsplit

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import Resolver404, path, resolve, reverse
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy
from django.views.decorators.http import require_safe
from django_stubs_ext import StrOrPromise

from apps.accounts.usernames import USERNAME
from apps.accounts.viewers import Viewer
from apps.comments.cards import CommentCard
from apps.comments.selectors import get_comment
from apps.core import formats
from apps.core.errors import Invalid, NotFound
from apps.core.paging import PageRequest
from apps.moderation import selectors, services
from apps.moderation.cards import ReportCard
from apps.moderation.models import Category, Outcome
from apps.moderation.report_targets import get_report_target
from apps.moderation.services.reports import MAX_REPORT_NOTE_LENGTH
from apps.tweets.cards import TweetCard
from apps.tweets.selectors import get_original
from apps.web.account_forms import VERBATIM
from apps.web.context import is_htmx, shown_path, viewer_of
from apps.web.converters import linked_member_id
from apps.web.decorators import require_safe_or_post, sign_in_required
from apps.web.jinja import render_macro
from apps.web.responses import redirect_with_message, refusals_on, render_form

MAX_LINK_LENGTH: Final = 2000


class ReasonForm(forms.Form):
    category = forms.ChoiceField(label=_("What is wrong?"), choices=Category.choices)
    note = forms.CharField(
        label=_("Anything to add?"),
        help_text=format_lazy(
            ngettext_lazy(
                "Optional, and up to {count} character.",
                "Optional, and up to {count} characters.",
                MAX_REPORT_NOTE_LENGTH,
            ),
            count=formats.number_lazy(MAX_REPORT_NOTE_LENGTH),
        ),
        required=False,
        widget=forms.Textarea({"dir": "auto", "rows": 2}),
    )


class ReportForm(ReasonForm):
    about = forms.CharField(
        label=_("Who or what"),
        help_text=_("An @username, or a link to a tweet or a comment. A block is no obstacle."),
        max_length=MAX_LINK_LENGTH,
        widget=forms.TextInput(VERBATIM),
    )

    field_order = ["about"]


@sign_in_required
@require_safe_or_post
def report(request: HttpRequest) -> HttpResponse:
    form = ReportForm(request.POST or None, initial={"about": request.GET.get("about")})
    if form.is_valid():
        with refusals_on(form):
            return send_report(request, form, **_target(request, form.cleaned_data["about"]))
    refuse_in_dialog(request, form)
    post = None
    with suppress(Invalid, NotFound):
        post = _post(viewer_of(request), _target(request, request.GET.get("about", "")))
    return render_form(request, "safety/report.html", form, post=post)


def send_report(request: HttpRequest, form: ReasonForm, **target: Any) -> HttpResponse:
    viewer, typed = viewer_of(request), form.cleaned_data
    id_ = services.report(actor=viewer, category=typed["category"], note=typed["note"], **target)
    thanks = _acknowledgement(selectors.get_report(viewer=viewer, report_id=id_))
    # A dialog closes by itself. On its own page the form would stay, looking unsent.
    if is_htmx(request) and shown_path(request) != request.path:
        toast = render_macro("macros/changes.html", "toast", thanks, reverse("settings_reports"))
        return HttpResponse(toast)
    return redirect_with_message(request, thanks, reverse("settings_reports"))


def refuse_in_dialog(request: HttpRequest, form: ReasonForm) -> None:
    """A dialog keeps what was typed, and shows the first error."""
    if form.errors and is_htmx(request):
        field, errors = next(iter(form.errors.items()))
        raise Invalid(field, str(errors[0]))


def _acknowledgement(filed: ReportCard) -> StrOrPromise:
    if filed.outcome == Outcome.OPEN:
        return _("Thank you. You will hear what the moderators decide.")
    if filed.already_reviewed:
        return _("The moderators have already reviewed this, and will not look at it again now.")
    return _("You reported this before, and the moderators found that it broke no rule.")


def _target(request: HttpRequest, about: str) -> dict[str, int]:
    """What `about` names, as the keyword argument for `services.report`."""
    try:
        target = _named_by(request, about)
        get_report_target(viewer=viewer_of(request), **target)
    except (NotFound, Resolver404, ValueError):
        message = _("No account, tweet or comment on this site was found by that name or link.")
        raise Invalid("about", message) from None
    return target


def _named_by(request: HttpRequest, about: str) -> dict[str, int]:
    handle = about.removeprefix("@")
    link = urlsplit(reverse("profile", args=[handle]) if USERNAME.match(handle) else about)
    if link.netloc not in ("", request.get_host()):
        raise NotFound
    named = resolve(link.path).kwargs
    for name in ("comment_id", "tweet_id"):
        if name in named:
            return {name: named[name]}
    stated_id = dict(parse_qsl(link.query)).get("u")
    return {"user_id": linked_member_id(named.get("username", ""), stated_id)}


def _post(viewer: Viewer, target: dict[str, int]) -> TweetCard | CommentCard | None:
    """The reported post's card, to show above the form. None for an account."""
    if "tweet_id" in target:
        return get_original(viewer=viewer, tweet_id=target["tweet_id"])
    if "comment_id" in target:
        return get_comment(viewer=viewer, comment_id=target["comment_id"])
    return None


@sign_in_required
@require_safe
def my_reports(request: HttpRequest) -> HttpResponse:
    page = selectors.my_reports(viewer=viewer_of(request), page=PageRequest.from_query(request.GET))
    context = {
        "page": page,
        "categories": dict(Category.choices),
        "outcomes": dict(Outcome.choices),
    }
    return render(request, "settings/reports.html", context)


urlpatterns = [
    path("report", report, name="report"),
    path("settings/reports/", my_reports, name="settings_reports"),
]
