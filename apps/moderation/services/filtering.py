"""Keeping the word and link-domain filter, and applying it to new posts and changed profiles."""

import re
from collections.abc import Sequence
from typing import Final
from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from apps.accounts.viewers import Viewer
from apps.core import outbox, text
from apps.core.errors import Invalid, NotFound
from apps.moderation import rights
from apps.moderation.matcher import current_matcher, host_of, tokens_of
from apps.moderation.models import Deed, FilterRule, FilterVersion
from apps.moderation.services.steps import log
from apps.moderation.targets import Target

MAX_RULES: Final = 10_000
MAX_RULES_AT_ONCE: Final = 1000
# The longest name that DNS allows.
MAX_PATTERN_LENGTH: Final = 253

_DOMAIN: Final = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*")


def screen(target: Target, written: str, *, field: str = "text") -> None:
    """Refuse or flag a post, or a field of a profile, that is being stored."""
    rule = current_matcher().match(written, field=field)
    if rule is None:
        return
    if rule.effect == FilterRule.Effect.REFUSE:
        message = (
            _("An image’s description says “%(pattern)s”, which this site does not allow.")
            if field == "image_ids"
            else _("This site does not allow “%(pattern)s”.")
        )
        raise Invalid(field, message % {"pattern": rule.pattern})
    flag_later(target, rule)


def flag_later(target: Target, rule: FilterRule) -> None:
    """A job, since opening a case waits for moderators who may be waiting for the author's row."""
    outbox.enqueue("moderation.flag", pattern=rule.pattern, **target._asdict())


@transaction.atomic
def add_rules(*, actor: Viewer, scope: str, patterns: Sequence[str], effect: str) -> None:
    """A pattern that is already in the filter takes the new effect."""
    rights.require(actor.id)
    if scope not in FilterRule.Scope.values or effect not in FilterRule.Effect.values:
        raise Invalid("scope", _("Choose what the rule matches and what it does."))
    if not 1 <= len(patterns) <= MAX_RULES_AT_ONCE:
        message = _("Add from 1 to %(most)d rules at a time.")
        raise Invalid("patterns", message % {"most": MAX_RULES_AT_ONCE})
    cleaned = dict.fromkeys(_clean_pattern(scope, pattern) for pattern in patterns)
    _renew_version()
    FilterRule.objects.bulk_create(
        [FilterRule(scope=scope, pattern=pattern, effect=effect) for pattern in cleaned],
        update_conflicts=True,
        unique_fields=["scope", "pattern"],
        update_fields=["effect"],
    )
    if FilterRule.objects.count() > MAX_RULES:
        message = _("The filter holds %(most)d rules at most.")
        raise Invalid("patterns", message % {"most": MAX_RULES})
    log(actor.id, Deed.ADD_RULE, detail=f"{FilterRule.Effect(effect).label}: {', '.join(cleaned)}")


@transaction.atomic
def drop_rule(*, actor: Viewer, rule_id: int) -> None:
    rights.require(actor.id)
    _renew_version()
    rule = FilterRule.objects.filter(id=rule_id).first()
    if rule is None:
        raise NotFound
    log(actor.id, Deed.DROP_RULE, detail=rule.pattern)
    rule.delete()


def _renew_version() -> None:
    FilterVersion.objects.update_or_create(id=1, defaults={"version": uuid4()})


def _clean_pattern(scope: str, raw: str) -> str:
    line = text.clean_line(raw, limit=MAX_PATTERN_LENGTH, field="patterns")
    if scope == FilterRule.Scope.DOMAIN:
        pattern = host_of(line.removeprefix("*."))
        is_valid = bool(_DOMAIN.fullmatch(pattern))
        message = _("“%(line)s” is not a domain, such as example.org.")
    else:
        pattern = text.fold(line)
        is_valid = bool(tokens_of(pattern))
        message = _("“%(line)s” has no word in it.")
    # Joined characters count as one, but the index must hold every code point.
    if not is_valid or len(pattern) > MAX_PATTERN_LENGTH:
        raise Invalid("patterns", message % {"line": line})
    return pattern
