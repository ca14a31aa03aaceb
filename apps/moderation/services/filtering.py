"""Changing the word filter's rules. `apps.moderation.validators` applies them."""

from collections.abc import Sequence
from typing import Final
from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.accounts.viewers import Viewer
from apps.core import formats
from apps.core.errors import Conflict, Invalid, NotFound
from apps.moderation import permissions
from apps.moderation.log_details import Detail, coded
from apps.moderation.models import FilterRule, FilterVersion, LogAction
from apps.moderation.patterns import clean_pattern
from apps.moderation.services.audit_log import log

MAX_RULES: Final = 10_000
MAX_RULES_AT_ONCE: Final = 1000


@transaction.atomic
def add_rules(
    *, actor: Viewer, scope: str, patterns: Sequence[str], effect: str
) -> list[FilterRule]:
    """Returns the rules as they now stand. One that refuses is never weakened by adding it."""
    permissions.require(actor.id)
    if scope not in FilterRule.Scope.values or effect not in FilterRule.Effect.values:
        raise Invalid("scope", _("Choose what the rule matches and what it does."))
    if not 1 <= len(patterns) <= MAX_RULES_AT_ONCE:
        message = ngettext(
            "Add from 1 to %(most)d rule at a time.",
            "Add from 1 to %(most)d rules at a time.",
            MAX_RULES_AT_ONCE,
        )
        raise Invalid("patterns", formats.fill(message, most=MAX_RULES_AT_ONCE))
    cleaned = list(dict.fromkeys(clean_pattern(scope, pattern) for pattern in patterns))
    _renew_version()
    rules = FilterRule.objects.filter(scope=scope, pattern__in=cleaned)
    standing = rules.filter(effect__in=[effect, FilterRule.Effect.REFUSE])
    kept = set(standing.values_list("pattern", flat=True))
    if changed := [pattern for pattern in cleaned if pattern not in kept]:
        FilterRule.objects.bulk_create(
            [FilterRule(scope=scope, pattern=pattern, effect=effect) for pattern in changed],
            update_conflicts=True,
            unique_fields=["scope", "pattern"],
            update_fields=["effect"],
        )
        log(actor.id, LogAction.ADD_RULE, detail=_detail(effect, changed))
    if FilterRule.objects.count() > MAX_RULES:
        message = ngettext(
            "The filter holds %(most)d rule at most.",
            "The filter holds %(most)d rules at most.",
            MAX_RULES,
        )
        raise Invalid("patterns", formats.fill(message, most=MAX_RULES))
    return list(rules.order_by("id"))


@transaction.atomic
def set_rule_effect(*, actor: Viewer, rule_id: int, effect: FilterRule.Effect) -> None:
    permissions.require(actor.id)
    _renew_version()
    rule = FilterRule.objects.filter(id=rule_id).first()
    if rule is None:
        raise NotFound
    if rule.effect == effect:
        raise Conflict(_("The rule already does that."))
    rule.effect = effect
    rule.save(update_fields=["effect"])
    log(actor.id, LogAction.CHANGE_RULE, detail=_detail(effect, [rule.pattern]))


@transaction.atomic
def drop_rule(*, actor: Viewer, rule_id: int) -> None:
    permissions.require(actor.id)
    _renew_version()
    rule = FilterRule.objects.filter(id=rule_id).first()
    if rule is None:
        raise NotFound
    log(actor.id, LogAction.DROP_RULE, detail=rule.pattern)
    rule.delete()


def _renew_version() -> None:
    """Its row's lock also makes changes to the filter wait for each other."""
    FilterVersion.objects.update_or_create(id=1, defaults={"version": uuid4()})


def _detail(effect: str, patterns: Sequence[str]) -> Detail:
    return coded("rules", effect=effect, patterns=list(patterns))
