"""Filters for templates. Jinja runs one whose arguments are constants only once, on compiling."""

import time
from datetime import datetime
from functools import cache
from typing import Final
from urllib.parse import urlencode

from django.http import HttpRequest
from django.templatetags.static import static
from django.utils.dates import MONTHS, MONTHS_3
from django.utils.translation import gettext as _
from markupsafe import Markup

from apps.accounts.cards import Author
from apps.core.languages import per_language

MINUTE: Final = 60
HOUR: Final = 60 * MINUTE
DAY: Final = 24 * HOUR
# Beyond this age, a date without its year could be misread.
RECENT: Final = 300 * DAY


@cache
def icon(name: str) -> Markup:
    sprite = static("vendor/lucide/icons.svg")
    return Markup('<svg class="icon" aria-hidden="true"><use href="%s#%s"/></svg>') % (sprite, name)


def label(member: Author) -> Markup:
    """What sets a bot or a former member apart, beside their name. For others it is empty."""
    if not (member.bot or member.former):
        return Markup()
    word = _("Bot") if member.bot else _("Former member")
    return Markup(' <span class="tag">%s</span>') % word


def when(moment: datetime) -> Markup:
    """A short age, or a date in UTC. static/js/times.js keeps it current and makes it local."""
    age = int(time.time() - moment.timestamp())
    now, minutes, hours, months = _time_words()
    if age < MINUTE:
        text = now
    elif age < HOUR:
        text = minutes % (age // MINUTE)
    elif age < DAY:
        text = hours % (age // HOUR)
    else:
        text = f"{months[moment.month]} {moment.day}"
        if age > RECENT:
            text = f"{text}, {moment.year}"
    return Markup(f'<time datetime="{moment.isoformat()[:19]}Z">{text}</time>')


@per_language()
def _time_words() -> tuple[str, str, str, dict[int, str]]:
    months = {number: name.title() for number, name in MONTHS_3.items()}
    return _("now"), _("%dm"), _("%dh"), months


def month(moment: datetime) -> str:
    return f"{MONTHS[moment.month]} {moment.year}"


def compact(number: int) -> str:
    """1,234 as 1.2K, never rounded up."""
    if number < 1000:
        return str(number)
    unit, letter = (1000, "K") if number < 1_000_000 else (1_000_000, "M")
    tenths = number * 10 // unit
    return f"{tenths / 10:g}{letter}" if tenths < 100 else f"{tenths // 10}{letter}"


def with_cursor(request: HttpRequest, cursor: str, **carried: object) -> str:
    """The query string for the next page of this page's list."""
    return f"?{urlencode({**request.GET.dict(), **carried, 'cursor': cursor})}"


def in_continuation(fields: Markup, number: int) -> Markup:
    """Name these fields as those of a thread's further piece. Quotes in values are escaped."""
    return Markup(str(fields).replace(' name="', f' name="c{number:d}-'))
