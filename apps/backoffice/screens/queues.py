"""Reports and appeals: oldest first, one screen to decide, and then the next."""

from typing import Any, Final

from django.contrib import admin
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from apps.backoffice import selectors
from apps.backoffice.screens import forms
from apps.backoffice.screens.actions import AdminAction, actor_of
from apps.backoffice.screens.base import CaseworkAdmin
from apps.backoffice.screens.feedback import report_success
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.templatetags.backoffice import (
    admin_url,
    badges,
    excerpt_link,
    member_link,
    pills,
)
from apps.core.errors import DomainError, Invalid
from apps.core.forms import show_refusal, submit_once
from apps.moderation import services, snapshots
from apps.moderation.casework.selectors import with_reports
from apps.moderation.models import (
    SNAPSHOT_LIFETIME,
    Appeal,
    Case,
    Category,
    Kind,
    Measure,
    Outcome,
    Sanction,
    Snapshot,
    Verdict,
)
from apps.moderation.targets import Target
from apps.tweets.history import earlier_versions

MOST_REPORTS_SHOWN: Final = 50
# The buttons that dismiss a report.
DISMISSING: Final = ("dismiss", "stop")

CASE_TITLES: Final[dict[str, StrOrPromise]] = {
    Kind.TWEET: _("Reported tweet"),
    Kind.COMMENT: _("Reported comment"),
    Kind.ACCOUNT: _("Reported account"),
    Kind.MESSAGE: _("Reported message"),
}


class QueueAdmin(CaseworkAdmin):
    search_help_text = _("The member’s @username")
    # What marks a row as waiting, and the form that decides it.
    waiting: Q
    decision_form: type[forms.PlainForm]

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        return ["-pk" if request.GET.get("show") == "decided" else "pk"]

    def queue(self, request: HttpRequest) -> QuerySet[Any]:
        return self.get_queryset(request).filter(self.waiting).order_by("pk")

    def next_url(self, request: HttpRequest, row: Any) -> str:
        others = self.queue(request).exclude(pk=row.pk)
        following = others.filter(pk__gt=row.pk).first() or others.first()
        return admin_url(following) if following else self.url("changelist")

    def respond(self, request: HttpRequest, row: Any) -> HttpResponse:
        form = self.decision_form(request.POST or None)
        if form.is_valid():
            try:
                is_new = submit_once(request, lambda: self.decide(request, row, form))
                report_success(request, self.outcome(request, row), repeated=not is_new)
                return redirect(self.next_url(request, row))
            except DomainError as error:
                show_refusal(form, error)
                row.refresh_from_db()
        is_open = self.queue(request).filter(pk=row.pk).exists()
        # While it is open, the form takes the place of the actions' buttons.
        more = {"skip_url": self.next_url(request, row), "buttons": []} if is_open else {}
        return self.show(request, row, form=form, is_open=is_open, **more)

    def decide(self, request: HttpRequest, row: Any, form: Any) -> None:
        """Call the service with the form's values."""
        raise NotImplementedError

    def outcome(self, request: HttpRequest, row: Any) -> str:
        """The message that says what was decided."""
        raise NotImplementedError


def _subject(target: Target, case: Case | None) -> dict[str, Any]:
    """What was reported or sanctioned: as it is, and as it was if that differs."""
    post = target.post() if target.is_post else None
    return {
        "is_message": target.kind == Kind.MESSAGE,
        "thread": post and selectors.in_context(post),
        "snapshots": snapshots.outdated(case) if case else [],
        "versions": earlier_versions(post.id, post.edited_at)[::-1] if post else [],
        "snapshot_days": SNAPSHOT_LIFETIME.days,
    }


def _notes_length(case: Case) -> int:
    """Notes are only ever added to, so this tells whether a page showed all of them."""
    return int(case.reports.aggregate(length=Sum(Length("note"), default=0))["length"])


class CaseAdmin(QueueAdmin):
    title = _("Reports")
    page = "case"
    member_lookup = "member"
    waiting = Q(outcome=Outcome.OPEN)
    decision_form = forms.DecisionForm
    empty_text = _("No reports are waiting.")
    list_display = ["content", "about", "why", time_column("opened_at", _("opened"))]
    list_select_related = ["member"]
    list_filter = [
        tabs(
            "show",
            open=(pgettext_lazy("not decided yet", "Open"), waiting),
            decided=(_("Decided"), ~waiting),
        )
    ]
    admin_actions = [
        AdminAction(
            "dismiss",
            pgettext_lazy("find that a report needs no action", "Dismiss"),
            _("Those who reported these hear that no rule was broken."),
            forms.RemarkForm,
            lambda actor, case, reason: services.dismiss(
                actor=actor, case_id=case.id, reason=reason
            ),
            applies_to=lambda case: case.outcome == Outcome.OPEN,
        ),
        AdminAction(
            "reopen",
            _("Reopen"),
            _("Puts it back in the queue, and accepts reports again. Its sanctions stay."),
            forms.RemarkForm,
            lambda actor, case, reason: services.reopen(
                actor=actor, case_id=case.id, reason=reason
            ),
            applies_to=lambda case: case.outcome != Outcome.OPEN,
        ),
    ]

    def tile(self, request: HttpRequest) -> selectors.Tile:
        cases = super().get_queryset(request).filter(self.waiting)
        return selectors.Tile.of(_("Open reports"), cases, "opened_at")

    def get_queryset(self, request: HttpRequest) -> Any:
        snapshots = Snapshot.objects.filter(case=OuterRef("pk")).order_by("-id")
        cases = with_reports(super().get_queryset(request))
        return cases.annotate(excerpt=Subquery(snapshots.values("text")[:1]))

    @admin.display(description=_("reported"))
    def content(self, case: Any) -> str:
        state = "" if case.outcome == Outcome.OPEN else badges(case)
        return excerpt_link(case, case.excerpt or "", state)

    @admin.display(description=_("about"))
    def about(self, case: Case) -> str:
        return format_html("{} · {}", case.get_kind_display(), member_link(case.member))

    @admin.display(description=_("reports"))
    def why(self, case: Any) -> str:
        labels = [("plain", Category(category).label) for category in case.categories]
        flagged = [("info", pgettext_lazy("the word filter", "Filter"))] if case.flagged else []
        return format_html("<b>{}</b> {}", case.report_count or 0, pills(*labels, *flagged))

    def details(self, request: HttpRequest, row: Case) -> dict[str, Any]:
        reports = row.reports.select_related("reporter").order_by("id")
        return _subject(Target.of(row), row) | {
            "title": CASE_TITLES[row.kind],
            "notes_length": _notes_length(row),
            "reports": reports[:MOST_REPORTS_SHOWN],
            "record": selectors.record(row.member),
        }

    def decide(self, request: HttpRequest, row: Case, form: forms.DecisionForm) -> None:
        actor, reason = actor_of(request), form.cleaned_data["reason"]
        button, measures = request.POST.get("decision"), form.measures()
        if button in DISMISSING:
            if measures:
                raise Invalid("", _("You chose an action and then pressed Dismiss. Pick one."))
            shown = form.cleaned_data["notes_length"]
            if row.outcome == Outcome.OPEN and shown not in (None, _notes_length(row)):
                message = _("A reporter wrote more while this page was open. Read it, then decide.")
                raise Invalid("", message)
            services.dismiss(
                actor=actor, case_id=row.id, reason=reason, stop_repeats=button == "stop"
            )
            return
        term = form.cleaned_data["term"]
        services.decide(actor=actor, case_id=row.id, measures=measures, reason=reason, term=term)

    def outcome(self, request: HttpRequest, row: Case) -> str:
        said = (
            _("Dismissed the report about @%(name)s.")
            if request.POST.get("decision") in DISMISSING
            else _("Upheld the report about @%(name)s.")
        )
        return said % {"name": row.member.username}


class AppealAdmin(QueueAdmin):
    title = _("Appeals")
    page = "appeal"
    member_lookup = "sanction__member"
    waiting = Q(verdict=Verdict.OPEN)
    decision_form = forms.VerdictForm
    empty_text = _("No appeals are waiting.")
    list_display = ["content", "against", time_column("created_at", _("sent"))]
    list_select_related = ["sanction__member"]
    list_filter = [
        tabs(
            "show",
            open=(pgettext_lazy("not decided yet", "Open"), waiting),
            decided=(_("Decided"), ~waiting),
        )
    ]

    def tile(self, request: HttpRequest) -> selectors.Tile:
        return selectors.Tile.of(_("Open appeals"), self.queue(request), "created_at")

    def get_queryset(self, request: HttpRequest) -> Any:
        others = Sanction.objects.filter(main=OuterRef("sanction")).order_by("id").values("measure")
        return super().get_queryset(request).annotate(other_measures=ArraySubquery(others))

    @admin.display(description=_("appeal"))
    def content(self, appeal: Appeal) -> str:
        state = "" if appeal.verdict == Verdict.OPEN else badges(appeal)
        return excerpt_link(appeal, appeal.text, state)

    @admin.display(description=_("against"))
    def against(self, appeal: Any) -> str:
        sanction = appeal.sanction
        labels = [str(Measure(each).label) for each in [sanction.measure, *appeal.other_measures]]
        return format_html("{} · {}", " + ".join(labels), member_link(sanction.member))

    def details(self, request: HttpRequest, row: Appeal) -> dict[str, Any]:
        sanction = row.sanction
        case = self.case_of(request, sanction)
        return _subject(Target.of(sanction), case) | {
            "case": case,
            "title": _("Appeal by @%(name)s") % {"name": sanction.member.username},
            "sanction": sanction,
            "record": selectors.record(sanction.member),
        }

    def decide(self, request: HttpRequest, row: Appeal, form: forms.VerdictForm) -> None:
        grant = request.POST.get("decision") == "grant"
        answer = form.cleaned_data["answer"]
        services.decide_appeal(
            actor=actor_of(request), appeal_id=row.id, grant=grant, answer=answer
        )

    def outcome(self, request: HttpRequest, row: Appeal) -> str:
        said = (
            _("Granted the appeal by @%(name)s.")
            if request.POST.get("decision") == "grant"
            else _("Refused the appeal by @%(name)s.")
        )
        return said % {"name": row.sanction.member.username}
