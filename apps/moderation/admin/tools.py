"""Against spam: clean-ups in bulk, and the filter."""

from collections.abc import Sequence
from typing import Any, Final

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.core.paging import PageRequest
from apps.core.text import fold
from apps.moderation import desk, services
from apps.moderation.admin import forms
from apps.moderation.admin.acts import Act
from apps.moderation.admin.base import DeskAdmin
from apps.moderation.models import FilterRule, SweptPost, Wave
from apps.moderation.templatetags.desk import ago, desk_url, member_link, pills

MOST_NAMES_SHOWN: Final = 200


def _accounts_of(rows: Sequence[Any]) -> dict[str, str]:
    members = User.objects.filter(id__in={getattr(row, "author_id", row.pk) for row in rows})
    names = members.filter(is_staff=False).order_by("username").values_list("username", flat=True)
    return {"accounts": " ".join(names)}


def clean_up_act(**options: Any) -> Act:
    return Act(
        "clean-up",
        _("Clean up as spam"),
        _(
            "Suspends these accounts until lifted, and removes all their tweets and comments. "
            "Read the list first: someone who warned of the spam may be in it. It can be undone."
        ),
        forms.WaveForm,
        lambda actor, accounts, reason: services.clean_up(
            actor=actor, member_ids=accounts, reason=reason
        ),
        initial=_accounts_of,
        harsh=True,
        standalone=True,
        **options,
    )


class WaveAdmin(DeskAdmin):
    section = "tools"
    page = "wave"
    empty_text = _("No spam has been cleaned up. Search the tweets for it, or paste usernames.")
    list_display = ["name", "accounts", "reason", "by", "when"]
    list_select_related = ["moderator"]
    main_act = "clean-up"
    acts = [
        clean_up_act(in_bulk=False, suits=lambda wave: False),
        Act(
            "undo",
            _("Undo"),
            _("Lifts its suspensions and restores what it removed. Other sanctions stay."),
            forms.UndoForm,
            lambda actor, wave, reason: services.undo_clean_up(
                actor=actor, wave_id=wave.id, reason=reason
            ),
            suits=lambda wave: not wave.undone_at,
            in_bulk=False,
        ),
    ]

    @admin.display(description=_("clean-up"))
    def name(self, wave: Wave) -> str:
        state = pills(("good", _("Undone"))) if wave.undone_at else ""
        return format_html('<a href="{}">{}</a> {}', desk_url(wave), wave, state)

    @admin.display(description=_("accounts"))
    def accounts(self, wave: Wave) -> int:
        return len(wave.member_ids)

    @admin.display(description=_("by"))
    def by(self, wave: Wave) -> str:
        return member_link(wave.moderator)

    @admin.display(description=_("when"))
    def when(self, wave: Wave) -> str:
        return ago(wave.created_at)

    def details(self, request: HttpRequest, row: Wave) -> dict[str, Any]:
        return {
            "suspended": row.sanctions.filter(lifted_at=None).count(),
            "removed": desk.bounded_count(SweptPost.objects.filter(member_id__in=row.member_ids)),
            "members": User.objects.filter(id__in=row.member_ids[:MOST_NAMES_SHOWN]),
            "more": max(0, len(row.member_ids) - MOST_NAMES_SHOWN),
        }


class FilterRuleAdmin(DeskAdmin):
    section = "tools"
    empty_text = _("The filter is empty, so it refuses and flags nothing.")
    list_display = ["pattern", "scope", "effect"]
    search_fields = ["pattern"]
    search_help_text = _("Part of a word or domain")
    main_act = "add"
    acts = [
        Act(
            "add",
            _("Add rules"),
            _(
                "Rules apply to new tweets and comments, and to changes to a profile. A word "
                "matches only whole, whatever its case or accents. A domain also matches its "
                "subdomains."
            ),
            forms.RulesForm,
            lambda actor, **fields: services.add_rules(actor=actor, **fields),
            standalone=True,
            in_bulk=False,
        ),
        Act(
            "drop",
            _("Drop from the filter"),
            _("New posts are no longer checked for these."),
            forms.PlainForm,
            lambda actor, rule: services.drop_rule(actor=actor, rule_id=rule.id),
        ),
    ]

    def search(
        self, request: HttpRequest, rows: QuerySet[FilterRule], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        return rows.filter(pattern__contains=fold(term))
