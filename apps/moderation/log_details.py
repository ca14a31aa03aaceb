"""The details of log entries. Each is stored as a code with values, and worded for its reader.

The codes and the names of their values are stored data.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Final

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from apps.core import formats
from apps.core.models import Site
from apps.core.site import DATED_PAGES
from apps.moderation.models import FilterRule, LogEntry, Measure

Detail = dict[str, Any]

PROFILE_FIELDS: Final = {
    "username": gettext_lazy("username"),
    "display_name": gettext_lazy("name"),
    "bio": gettext_lazy("bio"),
    "link": gettext_lazy("link"),
    "profile_fields": gettext_lazy("fields"),
    "avatar": gettext_lazy("picture"),
    "banner": gettext_lazy("banner"),
}
_APPEARANCE: Final = {
    "accent": gettext_lazy("Accent colour"),
    "logo": gettext_lazy("Logo"),
    "dark_logo": gettext_lazy("Logo for the dark theme"),
    "icon": gettext_lazy("Icon"),
}
_SENTENCES: Final = {
    "announcement_edited": gettext_lazy("announcement #%(id)s edited"),
    "announcement_ended": gettext_lazy("announcement #%(id)s ended"),
    "announcement_published": gettext_lazy("announcement #%(id)s published: %(text)s"),
    "bot_deleted": gettext_lazy("Deleted a bot"),
    "bot_given_to_member": gettext_lazy("Gave a bot to a member"),
    "bot_given_to_site": gettext_lazy("Gave a bot to the site"),
    "bot_hook_made": gettext_lazy("Made a bot’s webhook address"),
    "bot_made": gettext_lazy("Made a bot"),
    "bot_token_made": gettext_lazy("Made a bot’s token"),
    "default_follow_added": gettext_lazy("default follow added"),
    "default_follow_removed": gettext_lazy("default follow removed"),
    "former_member": gettext_lazy("former member"),
    "former_member_by_scim": gettext_lazy("former member, SCIM"),
    "members_webhook_deleted": gettext_lazy("Deleted a webhook"),
    "repeats_stopped": gettext_lazy("Repeat reports are stopped."),
    "wave": gettext_lazy("Spam clean-up %(id)s"),
    "webhook_changed": gettext_lazy("Changed a webhook to %(host)s"),
    "webhook_deleted": gettext_lazy("Deleted a webhook to %(host)s"),
    "webhook_made": gettext_lazy("Made a webhook to %(host)s"),
}
# The log names these settings, and keeps none of their text.
_LONG_SETTINGS: Final = ("description", "rules", *DATED_PAGES)


def coded(code: str, **values: Any) -> Detail:
    return {"code": code, "values": values}


def of_settings(changed: dict[str, Any]) -> Detail:
    pairs = [(name, "" if name in _LONG_SETTINGS else value) for name, value in changed.items()]
    return coded("settings", changed=pairs)


def worded(detail: Detail) -> str:
    code, values = detail["code"], detail["values"]
    return _FUNCTIONS[code](**values) if code in _FUNCTIONS else str(_SENTENCES[code]) % values


def detail_of(entry: LogEntry) -> str:
    """An entry without a code has only the words that it was written with."""
    return worded(entry.coded_detail) if entry.coded_detail else entry.detail


def until(time: datetime) -> str:
    return _("Until %(time)s.") % {"time": formats.moment(time)}


def profile_fields(names: list[str]) -> str:
    return formats.listed(PROFILE_FIELDS[name] for name in names)


def _labelled(label: object, value: object) -> str:
    return _("%(label)s: %(value)s") % {"label": label, "value": value}


def _setting(name: str, value: object) -> str:
    field = next(field for field in Site._meta.fields if field.name == name)
    if name in _LONG_SETTINGS:
        return str(field.verbose_name)
    if isinstance(value, bool):
        value = _("Yes") if value else _("No")
    shown = _("no limit") if value is None else dict(field.flatchoices).get(value, value)
    return _labelled(field.verbose_name, shown)


def _mailed(count: int) -> str:
    # Translators: In the log, after “Made an invitation”.
    return formats.fill(ngettext("%(count)d by mail", "%(count)d by mail", count), count=count)


_FUNCTIONS: Final[dict[str, Callable[..., str]]] = {
    "appearance": lambda names: formats.listed(_APPEARANCE.get(name, name) for name in names),
    "mailed": _mailed,
    "measure": lambda measure: str(Measure(measure).label),
    "profile": profile_fields,
    "rules": lambda effect, patterns: _labelled(
        FilterRule.Effect(effect).label, formats.enumerated(patterns)
    ),
    "settings": lambda changed: formats.enumerated(_setting(*pair) for pair in changed),
    "until": lambda time: until(datetime.fromisoformat(time)),
}
