"""Dates, numbers and lists as CLDR writes them in the active language.

static/js/times.js asks `Intl` for the same forms. Babel takes tens of microseconds for each, so
those that a list of posts needs are kept.
"""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import reduce
from typing import Final, Literal

from babel import Locale, UnknownLocaleError, dates, lists, numbers, units
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from apps.core.languages import active, per_language

TimeUnit = Literal["minute", "hour", "day", "week", "month", "year"]

_SECONDS: Final[dict[TimeUnit, int]] = {
    "year": 365 * 86_400,
    "month": 30 * 86_400,
    "week": 7 * 86_400,
    "day": 86_400,
    "hour": 3600,
    "minute": 60,
}
_BYTES: Final = {"terabyte": 10**12, "gigabyte": 10**9, "megabyte": 10**6, "kilobyte": 1000}


@per_language()
def _locale() -> Locale:
    try:
        return Locale.parse(active(), sep="-")
    except (UnknownLocaleError, ValueError):  # A catalogue for a language that CLDR lacks.
        return Locale("en")


@per_language(maxsize=4096)
def number(value: float) -> str:
    return numbers.format_decimal(value, locale=_locale())


number_lazy: Final = lazy(number, str)


def fill(message: StrOrPromise, /, **values: object) -> str:
    """`message % values`, with each `%(name)d` as `number` writes it. Markup stays markup."""
    for name, value in values.items():
        if isinstance(value, int) and value >= 1000 and f"%({name})d" in message:
            message, values[name] = message.replace(f"%({name})d", f"%({name})s"), number(value)
    return message % values


def compact(count: int) -> str:
    """1.2K, 1,2 Mio. or 1.2万. It is never rounded up."""
    return str(count) if count < 1000 else _compact(count)


@per_language(maxsize=4096)
def _compact(count: int) -> str:
    locale, digits = _locale(), len(str(count))
    pattern = locale.compact_decimal_formats["short"]["other"].get(str(10 ** (digits - 1)))
    if pattern is None or pattern.pattern == "0":  # German has no short form for thousands.
        return number(count) if digits > 4 else str(count)
    step = 10 ** (digits - max(pattern.pattern.count("0"), 2))
    return numbers.format_compact_decimal(count - count % step, locale=locale, fraction_digits=1)


@per_language()
def percent(whole: int) -> str:
    return numbers.format_percent(whole / 100, locale=_locale())


def size(byte_count: int) -> str:
    """In powers of 1,000, as the limits are."""
    unit = next((name for name, least in _BYTES.items() if byte_count >= least), "byte")
    amount = round(byte_count / _BYTES.get(unit, 1), 1)
    length: Literal["long", "short"] = "long" if unit == "byte" else "short"
    return units.format_unit(amount, f"digital-{unit}", length, locale=_locale())


def duration(amount: float, unit: TimeUnit) -> str:
    """Such as "1.5 hr"."""
    return units.format_unit(amount, f"duration-{unit}", "short", locale=_locale())


@per_language()
def age(amount: int, unit: TimeUnit) -> str:
    """A post's, such as "5m". Outside English, CLDR's narrowest forms are often English too."""
    if _locale().language != "en":
        return duration(amount, unit)
    return units.format_unit(amount, f"duration-{unit}", "narrow", locale=_locale())


def ago(elapsed: timedelta) -> str:
    """Such as "3 days ago", never rounded up."""
    for seconds in _SECONDS.values():
        if amount := max(elapsed, timedelta()) // timedelta(seconds=seconds):
            whole = -timedelta(seconds=amount * seconds)
            return dates.format_timedelta(whole, threshold=1, add_direction=True, locale=_locale())
    return _("just now")


def day(when: date) -> str:
    """Such as "Mar 5, 2026". For a datetime, that is the day in its own zone."""
    return _date(when.toordinal(), "")


def day_of_year(when: date) -> str:
    """Such as "Mar 5"."""
    return _date(when.toordinal(), "MMMd")


def month(when: date) -> str:
    """Such as "March 2026"."""
    return _date(when.replace(day=1).toordinal(), "yMMMM")


@per_language(maxsize=4096)
def _date(ordinal: int, skeleton: str) -> str:
    locale = _locale()
    pattern = locale.datetime_skeletons[skeleton] if skeleton else locale.date_formats["medium"]
    return str(pattern.apply(date.fromordinal(ordinal), locale))


def moment(when: datetime) -> str:
    """Such as "Mar 5, 2026, 2:07 PM UTC", in the datetime's own zone, which it names."""
    return f"{_joiner().format(_clock(when.hour, when.minute), day(when))} {when.tzinfo}"


@per_language()
def _joiner() -> str:
    return str(_locale().datetime_formats["medium"]).replace("'", "")


@per_language(maxsize=4096)
def _clock(hour: int, minute: int) -> str:
    return str(_locale().time_formats["short"].apply(time(hour, minute), _locale()))


def listed(items: Iterable[object], style: Literal["standard", "or"] = "standard") -> str:
    """Such as "a, b, and c", or with the style "or", "a, b, or c"."""
    return lists.format_list([str(item) for item in items], style, locale=_locale())


def enumerated(items: Iterable[str]) -> str:
    """Such as "a, b, c": the start of a list that a sentence goes on to finish."""
    pattern = _locale().list_patterns["standard"]["middle"]
    return reduce(pattern.format, list(items) or [""])
