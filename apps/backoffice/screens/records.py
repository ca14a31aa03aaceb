"""Sanctions, the log, and background jobs."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from apps.backoffice import selectors
from apps.backoffice.screens import forms
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin, CaseworkAdmin, ids_named
from apps.backoffice.screens.lists import tabs, time_column
from apps.backoffice.templatetags.backoffice import admin_url, badges, member_link, pills, post_link
from apps.core.paging import PageRequest
from apps.moderation import services
from apps.moderation.log_details import detail_of
from apps.moderation.models import IN_FORCE, Appeal, LogEntry, Sanction
from apps.moderation.permissions import Rank
from apps.moderation.services.sanctions import unlifted
from apps.moderation.targets import Target
from apps.outbox.models import Job


def _has_more_to_lift(sanction: Sanction) -> bool:
    left = unlifted(sanction)
    locks = sanction.blameless_locks().filter(lifted_at=None)
    return bool(left) and (left != [sanction] or locks.exists())


class SanctionAdmin(CaseworkAdmin):
    title = _("Sanctions")
    page = "sanction"
    member_lookup = "member"
    list_display = ["what", "against", "why", time_column("created_at", _("when"))]
    list_select_related = ["member"]
    list_filter = [tabs("show", all=(_("All"), Q()), in_force=(_("In force"), IN_FORCE))]
    search_help_text = _("The member’s @username")
    admin_actions = [
        AdminAction(
            "lift",
            _("Lift"),
            _(
                "Undoes it at once, and tells the member. Their other sanctions stay, even those "
                "of the same decision."
            ),
            forms.UndoForm,
            lambda actor, sanction, reason: services.lift(
                actor=actor, sanction_id=sanction.id, reason=reason
            ),
            applies_to=lambda sanction: not sanction.lifted_at,
        ),
        AdminAction(
            "reverse",
            _("Reverse the whole decision"),
            _("Lifts this sanction and all that were imposed with it, and tells the member once."),
            forms.UndoForm,
            lambda actor, sanction, reason: services.lift(
                actor=actor, sanction_id=sanction.id, reason=reason, whole=True
            ),
            applies_to=_has_more_to_lift,
            in_bulk=False,
        ),
    ]

    @admin.display(description=_("sanction"))
    def what(self, sanction: Sanction) -> str:
        label = sanction.get_measure_display()
        return format_html('<a href="{}">{}</a> {}', admin_url(sanction), label, badges(sanction))

    @admin.display(description=_("against"))
    def against(self, sanction: Sanction) -> str:
        return _about(sanction)

    @admin.display(description=_("reason"))
    def why(self, sanction: Sanction) -> str:
        return format_html("<bdi>{}</bdi>", Truncator(sanction.reason).chars(200))

    def details(self, request: HttpRequest, row: Sanction) -> dict[str, Any]:
        target = Target.of(row)
        return {
            "sanction": row,
            "case": self.case_of(request, row),
            "appeal": Appeal.objects.filter(sanction_id=row.decision_id).first(),
            "thread": target.is_post and selectors.in_context(target.post()),
            "record": selectors.record(row.member),
        }


class LogAdmin(BackofficeAdmin):
    title = _("Log")
    empty_text = _("Everything that staff do here will be recorded on this page.")
    list_display = [time_column("created_at", _("when")), "by", "deed", "about", "why"]
    list_select_related = ["moderator", "member"]
    search_help_text = _("Anyone’s @username")

    @admin.display(description=_("who"))
    def by(self, entry: LogEntry) -> str:
        return member_link(entry.moderator)

    @admin.display(description=_("about"))
    def about(self, entry: LogEntry) -> str:
        return _about(entry)

    @admin.display(description=_("reason"))
    def why(self, entry: LogEntry) -> str:
        return format_html(
            '<bdi>{}</bdi> <bdi class="quiet">{}</bdi>', entry.reason, detail_of(entry)
        )

    def search(
        self, request: HttpRequest, rows: QuerySet[LogEntry], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        named = ids_named(term)
        return rows.filter(Q(member__in=named) | Q(moderator__in=named))


class JobAdmin(BackofficeAdmin):
    title = _("Jobs")
    required_rank = Rank.ADMINISTRATOR
    page = "job"
    empty_text = _("No job is parked.")
    list_display = [
        "name",
        "in_queue",
        "tried",
        "last_error",
        time_column("created_at", _("created")),
    ]
    list_filter = [
        tabs(
            "show",
            parked=(_("Parked"), ~Q(parked_at=None)),
            waiting=(_("Waiting"), Q(parked_at=None)),
        )
    ]
    ordering = ["pk"]
    admin_actions = [
        AdminAction(
            "retry",
            _("Retry"),
            _("A worker runs it again within seconds. Mend the cause first."),
            forms.PlainForm,
            lambda actor, job: services.retry_job(actor=actor, job_id=job.id),
            applies_to=lambda job: job.parked_at,
            redirect_to="admin:outbox_job_changelist",  # Its own page is gone once it has run.
        )
    ]

    def tile(self, request: HttpRequest) -> selectors.Tile:
        return selectors.Tile.of(_("Parked jobs"), Job.objects.exclude(parked_at=None), "parked_at")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        """A mail's arguments hold reset links, so they are not even loaded."""
        return super().get_queryset(request).defer("arguments", "key")

    @admin.display(description=_("task"))
    def name(self, job: Job) -> str:
        state = pills(("bad", _("Parked"))) if job.parked_at else ""
        return format_html('<a href="{}">{}</a> {}', admin_url(job), job.task, state)

    @admin.display(description=_("Queue"))
    def in_queue(self, job: Job) -> str:
        return format_html("<code>{}</code>", job.queue)

    @admin.display(description=_("Attempts"))
    def tried(self, job: Job) -> int:
        return job.attempts

    @admin.display(description=_("error"))
    def last_error(self, job: Job) -> str:
        return Truncator(job.error.strip().rpartition("\n")[2]).chars(200)

    def details(self, request: HttpRequest, row: Job) -> dict[str, Any]:
        return {"title": row.task}


def _about(row: Sanction | LogEntry) -> str:
    member = member_link(row.member) if row.member_id else ""
    return format_html("{} · {}", post_link(row), member) if row.post_id else member
