"""Charts of the site's use. They are SVG, drawn here, and come as tables and as CSV too."""

import csv
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import count
from typing import Any, Final, NamedTuple

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from apps.backoffice.figures import PERIODS, Figures, Row, Unit, figures
from apps.backoffice.site import Screen, rank
from apps.core import formats
from apps.moderation.permissions import Rank

DEFAULT_PERIOD: Final = "30d"
# How much of its slot a bar fills.
BAR_WIDTH: Final = 0.76
MINUTE: Final = timedelta(minutes=1)
# Each unit serves until there would be this many minutes.
TIME_UNITS: Final[list[tuple[float, int, formats.TimeUnit]]] = [
    (120, 1, "minute"),
    (72 * 60, 60, "hour"),
    (float("inf"), 24 * 60, "day"),
]
# Translators: “Day”, “Week of” and “Month” head a column of dates.
UNIT_NAMES: Final = {"day": _("Day"), "week": _("Week of"), "month": _("Month")}
CSV_COLUMNS: Final = "active_members tweets comments sign_ups reports_answered"


def _count(value: float) -> str:
    return formats.number(round(value))


def _time_unit(minutes: float) -> tuple[int, formats.TimeUnit]:
    return next((size, unit) for limit, size, unit in TIME_UNITS if minutes < limit)


def _duration(minutes: float) -> str:
    size, unit = _time_unit(minutes)
    return formats.duration(round(minutes / size, 1), unit)


def _minutes(row: Row) -> float | None:
    """A clock that was set back can put a decision before its report."""
    return None if row.time_to_answer is None else max(row.time_to_answer / MINUTE, 0)


class Chart(NamedTuple):
    title: StrOrPromise
    definition: StrOrPromise
    value: Callable[[Row], float | None]
    is_time: bool = False

    def text(self, value: float | None) -> str:
        return "–" if value is None else _duration(value) if self.is_time else _count(value)


CHARTS: Final = [
    Chart(
        _("Active members"),
        _(
            "Members who tweeted, commented or retweeted, each counted once. Reading, liking and "
            "messages do not count, nor do bots or imports."
        ),
        lambda row: row.active,
    ),
    Chart(
        _("Posts"),
        _(
            "Tweets and comments written here, by bots too, even if they were deleted later. "
            "Retweets and imports do not count."
        ),
        lambda row: row.posts,
    ),
    Chart(
        _("Sign-ups"),
        _(
            "New accounts, by when they were made. Bots, erased accounts and applications that "
            "have not been approved do not count."
        ),
        lambda row: row.sign_ups,
    ),
    Chart(
        _("Time to answer a report"),
        _(
            "The median time from the first report on something to the decision, by when it was "
            "decided. Reports that still wait do not count."
        ),
        _minutes,
        is_time=True,
    ),
]


class ChartsScreen(Screen):
    name = "charts"
    title = _("Charts")

    def get(self, request: HttpRequest) -> HttpResponse:
        chosen = request.GET.get("period", DEFAULT_PERIOD)
        if chosen not in PERIODS:
            raise BadRequest(_("The period must be one of: %(all)s.") % {"all": ", ".join(PERIODS)})
        unit = PERIODS[chosen].unit
        found = figures(PERIODS[chosen], rank(request))
        if request.GET.get("format") == "csv":
            return _as_csv(found, unit, chosen)
        labels = [_label(row.start, unit) for row in found.rows]
        context = {
            "periods": PERIODS,
            "chosen": chosen,
            "unit": UNIT_NAMES[unit],
            "figures": found,
            "charts": [_draw(chart, found, labels) for chart in CHARTS],
            "table": [*map(_table_row, labels, found.rows)][::-1],
            "total": _table_row("", found.total)[1],
            "omits_staff": rank(request) < Rank.ADMINISTRATOR,
        }
        return self.render(request, "charts", context)


def _label(start: date, unit: Unit) -> str:
    return formats.month(start) if unit == "month" else formats.day(start)


def _table_row(label: str, row: Row) -> tuple[str, list[str]]:
    counts = [row.active, row.tweets, row.comments, row.sign_ups, row.answered]
    return label, [*map(CHARTS[0].text, counts), CHARTS[-1].text(_minutes(row))]


def _draw(chart: Chart, found: Figures, labels: Sequence[str]) -> dict[str, Any]:
    """Positions are percentages, so that the drawing takes any width and its text stays legible."""
    values = [chart.value(row) for row in found.rows]
    highest = max(filter(None, values), default=0)
    size = _time_unit(highest)[0] if chart.is_time else 1
    top, slot = _round_up(highest / size) * size, 100 / len(values)
    bars = [
        {
            "x": f"{(index + (1 - BAR_WIDTH) / 2) * slot:.2f}%",
            "width": f"{BAR_WIDTH * slot:.2f}%",
            "y": f"{100 - height:.2f}%",
            "height": f"{height:.2f}%",
            "label": labels[index],
            "text": chart.text(value),
            "under_way": index == len(values) - 1,
        }
        for index, value in enumerate(values)
        if value
        for height in [max(100 * value / top, 1)]  # The smallest value must still show.
    ]
    return {
        "title": chart.title,
        "definition": chart.definition,
        "total": chart.text(chart.value(found.total)),
        "highest": chart.text(highest),
        "scale": [chart.text(top), chart.text(top / 2), "0"],
        "first": labels[0],
        "last": labels[-1],
        "bars": bars,
    }


def _round_up(value: float) -> int:
    """To a round number whose half is round too."""
    steps = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10))
    return int(next(step for step in steps if step >= value))


def _as_csv(found: Figures, unit: Unit, period: str) -> HttpResponse:
    """It holds only dates and numbers. A cell is empty where there is no figure."""
    name = f"charts-{period}-{found.rows[-1].start}.csv"
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    writer = csv.writer(response)
    writer.writerow([unit, *CSV_COLUMNS.split(), "median_minutes_to_answer"])
    for row in found.rows:
        counts = [row.active, row.tweets, row.comments, row.sign_ups, row.answered]
        minutes = _minutes(row)
        writer.writerow([row.start, *counts, None if minutes is None else round(minutes, 1)])
    return response
