"""Filters for templates. Jinja runs one whose arguments are constants only once, on compiling."""

import time
from collections.abc import Callable
from datetime import datetime
from functools import cache, lru_cache
from html import escape
from typing import Final
from urllib.parse import urlencode

from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.translation import gettext as _
from markupsafe import Markup

from apps.accounts.cards import Author
from apps.core import formats
from apps.core.languages import per_language

MINUTE: Final = 60
HOUR: Final = 60 * MINUTE
DAY: Final = 24 * HOUR
# Beyond this age, a date without its year could be misread.
RECENT: Final = 300 * DAY
# They point along a line of text, so they turn round on a right-to-left page.
DIRECTIONAL_ICONS: Final = frozenset(
    {"arrow-left", "chevron-left", "chevron-right", "reply", "send-horizontal"}
    | {"log-in", "log-out", "list", "list-plus", "chart-bar"}
)


@cache
def icon(name: str) -> Markup:
    sprite = static("vendor/lucide/icons.svg")
    classes = "icon mirrored" if name in DIRECTIONAL_ICONS else "icon"
    svg = Markup('<svg class="%s" aria-hidden="true"><use href="%s#%s"/></svg>')
    return svg % (classes, sprite, name)


def label(member: Author) -> Markup:
    """What sets a bot or a former member apart, beside their name. For others it is empty."""
    if not (member.bot or member.former):
        return Markup()
    word = _("Bot") if member.bot else _("Former member")
    return Markup(' <span class="tag">%s</span>') % word


def when(moment: datetime) -> Markup:
    """A short age, or a date in UTC. static/js/times.js keeps it current and makes it local."""
    return Markup(time_writer()(moment))


@per_language()
def time_writer() -> Callable[[datetime], str]:
    """`when` for a whole list, which then asks only once what the active language is."""
    now, kept = escape(_("now")), lru_cache(maxsize=1000)
    age_of, day, day_of_year = kept(formats.age), kept(formats.day), kept(formats.day_of_year)

    def write(moment: datetime) -> str:
        age = int(time.time() - moment.timestamp())
        if age < MINUTE:
            text = now
        elif age < HOUR:
            text = age_of(age // MINUTE, "minute")
        elif age < DAY:
            text = age_of(age // HOUR, "hour")
        else:
            text = day(moment.date()) if age > RECENT else day_of_year(moment.date())
        return f'<time datetime="{moment.isoformat()[:19]}Z">{text}</time>'

    return write


def with_cursor(request: HttpRequest, cursor: str, **carried: object) -> str:
    """The query string for the next page of this page's list."""
    return f"?{urlencode({**request.GET.dict(), **carried, 'cursor': cursor})}"


def in_continuation(fields: Markup, number: int) -> Markup:
    """Name these fields as those of a thread's further piece. Quotes in values are escaped."""
    return Markup(str(fields).replace(' name="', f' name="c{number:d}-'))
