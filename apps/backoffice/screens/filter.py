"""The filter's rules, each shown with exactly what it matches."""

import hashlib
from functools import partial
from typing import Any, Final

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.viewers import Viewer
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.base import BackofficeAdmin
from apps.backoffice.screens.forms import PlainForm, text_area
from apps.backoffice.templatetags.backoffice import pills
from apps.core.errors import Invalid
from apps.core.paging import PageRequest
from apps.core.text import fold
from apps.moderation import services
from apps.moderation.matcher import current_matcher
from apps.moderation.models import FilterRule
from apps.moderation.patterns import clean_pattern, describe, is_wider_than_typed
from apps.moderation.services.filtering import MAX_RULES_AT_ONCE

# More would push the list, which describes every rule, off the screen.
MOST_RULES_NAMED: Final = 5


class RulesForm(PlainForm):
    """A domain that covers more than the line it comes from is shown first, for consent."""

    scope = forms.ChoiceField(
        label=pgettext_lazy("what a rule matches", "Match"),
        choices=FilterRule.Scope,
        widget=forms.RadioSelect,
        initial="word",
    )
    patterns = text_area(_("Words, phrases, domains or links"), _("One on each line."), rows=6)
    effect = forms.ChoiceField(
        label=_("Effect"), choices=FilterRule.Effect, widget=forms.RadioSelect, initial="flag"
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # What each such line would match.
        self.wider: dict[str, str] = {}

    @property
    def consent(self) -> str:
        """The value of the box that agrees to `wider`, and to no other list."""
        return hashlib.sha256("\n".join(self.wider.values()).encode()).hexdigest()

    def clean_patterns(self) -> list[str]:
        return [line for line in self.cleaned_data["patterns"].splitlines() if line.strip()]

    def clean(self) -> None:
        scope, lines = self.cleaned_data.get("scope"), self.cleaned_data.get("patterns", [])
        if scope != FilterRule.Scope.DOMAIN or len(lines) > MAX_RULES_AT_ONCE:
            return
        try:
            domains = {line: clean_pattern(scope, line) for line in lines}
        except Invalid as error:
            raise forms.ValidationError({"patterns": error.message}) from error
        self.wider = {
            line: describe(scope, domain)
            for line, domain in domains.items()
            if is_wider_than_typed(line, domain)
        }
        if self.wider and self.data.get("consent") != self.consent:
            raise forms.ValidationError(_("Nothing was added yet. Check below what would match."))


def _add(actor: Viewer, **fields: Any) -> tuple[list[FilterRule], str]:
    return services.add_rules(actor=actor, **fields), fields["effect"]


def _report_added(request: HttpRequest, added: tuple[list[FilterRule], str]) -> None:
    rules, effect = added
    is_flag, matcher = effect == FilterRule.Effect.FLAG, current_matcher()
    kept = [rule for rule in rules if is_flag and matcher.refuses_all_of(rule)]
    if kept:
        said = _(
            "Still refused, by the rules that were there: %(rules)s. "
            "To weaken a rule, tick it and press Only flag."
        )
        names = [rule.pattern for rule in kept[:MOST_RULES_NAMED]]
        more = ["…"] if kept[MOST_RULES_NAMED:] else []
        messages.warning(request, said % {"rules": ", ".join(names + more)})
    if len(rules) <= MOST_RULES_NAMED:
        # Translators: %(what)s is such as “every link to example.org”.
        said = _("Flagged: %(what)s.") if is_flag else _("Refused: %(what)s.")
        for rule in rules:
            if rule not in kept:
                messages.success(request, said % {"what": describe(rule.scope, rule.pattern)})


def _set_effect(effect: FilterRule.Effect, actor: Viewer, rule: FilterRule) -> None:
    services.set_rule_effect(actor=actor, rule_id=rule.id, effect=effect)


class FilterRuleAdmin(BackofficeAdmin):
    title = _("Filter rules")
    empty_text = _("The filter is empty, so it refuses and flags nothing.")
    list_display = ["rule", "matches", "does"]
    search_help_text = _("Part of a word, domain or link")
    main_action = "add"
    admin_actions = [
        AdminAction(
            "add",
            _("Add rules"),
            _(
                "Rules apply to new posts, their images’ descriptions, new usernames and changes "
                "to a profile. A word matches only whole, whatever its case or accents. A domain "
                "matches every link to it and to its subdomains. One link matches that page and "
                "those under it, and leaves the rest of its site alone."
            ),
            RulesForm,
            _add,
            report=_report_added,
            standalone=True,
            in_bulk=False,
        ),
        AdminAction(
            "refuse",
            _("Refuse"),
            _("New posts that match these are refused."),
            PlainForm,
            partial(_set_effect, FilterRule.Effect.REFUSE),
            applies_to=lambda rule: rule.effect != FilterRule.Effect.REFUSE,
        ),
        AdminAction(
            "flag",
            _("Only flag"),
            _("New posts that match these are published, and flagged for review."),
            PlainForm,
            partial(_set_effect, FilterRule.Effect.FLAG),
            applies_to=lambda rule: rule.effect != FilterRule.Effect.FLAG,
        ),
        AdminAction(
            "drop",
            _("Drop from the filter"),
            _("New posts are no longer checked for these."),
            PlainForm,
            lambda actor, rule: services.drop_rule(actor=actor, rule_id=rule.id),
        ),
    ]

    @admin.display(description=_("rule"))
    def rule(self, rule: FilterRule) -> str:
        return format_html("<b><bdi>{}</bdi></b>", rule.pattern)

    @admin.display(description=_("matches"))
    def matches(self, rule: FilterRule) -> str:
        return str(capfirst(describe(rule.scope, rule.pattern)))

    @admin.display(description=_("effect"))
    def does(self, rule: FilterRule) -> str:
        tone = "bad" if rule.effect == FilterRule.Effect.REFUSE else "warn"
        return pills((tone, rule.get_effect_display()))

    def search(
        self, request: HttpRequest, rows: QuerySet[FilterRule], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        return rows.filter(pattern__contains=fold(term))
