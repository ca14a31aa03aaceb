"""Figures beside their targets: as text, as JSON and as a chart."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from math import inf
from typing import Any, Final

RATE: Final = "req/s"
OF_FLOOR: Final = "x floor"
WORST_SHOWN: Final = 25


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    rate: float | None = None  # Requests a second, for a row of the chart.

    @property
    def verdict(self) -> str:
        if self.at_least is not None:
            return "pass" if self.value >= self.at_least else "MISS"
        if self.at_most is not None:
            return "pass" if self.value <= self.at_most else "MISS"
        return ""

    @property
    def strain(self) -> float:
        """How much of its target it uses up. Above 1 is a miss."""
        used, room = (self.at_least, self.value) if self.at_least else (self.value, self.at_most)
        if room is None or used <= 0:
            return 0
        return used / room if room else inf

    def as_line(self) -> str:
        bounds = {"≥": self.at_least, "≤": self.at_most}
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        columns = f"{value:>8} {self.unit:<12} {target:<8} {self.verdict:<5}"
        return f"{self.what:<72} {columns} {self.detail}".rstrip()

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"verdict": self.verdict.lower() or None}


def against_floor(what: str, rate: float, floor: float, target: float | None) -> Figure:
    detail = f"{rate:,.0f} {RATE}; the floor, {floor:,.0f}"
    return Figure(what, rate / floor, OF_FLOOR, at_least=target, detail=detail, rate=rate)


def worst(figures: Sequence[Figure]) -> list[Figure]:
    """The misses, and then those nearest to their targets."""
    targeted = sorted(filter(lambda each: each.verdict, figures), key=lambda each: -each.strain)
    return targeted[: max(WORST_SHOWN, sum(each.verdict == "MISS" for each in targeted))]


def chart(figures: Sequence[Figure]) -> str:
    """A bar for each rate that was measured against the floor, with a tick at its target."""
    rows = [(each, each.rate) for each in figures if each.rate and each.unit == OF_FLOOR]
    targets = [rate / each.value * (each.at_least or 0) for each, rate in rows]
    left, width, top, step = 270, 420, 56, 30
    scale = width / max([1, *targets, *(rate for _, rate in rows)])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {top + step * len(rows) + 10}"'
        ' font-family="system-ui, sans-serif" font-size="14" fill="#1f2937" role="img">',
        "<title>Requests a second</title>",
        '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
        '<text x="16" y="30" font-weight="600">Requests a second. A tick marks the target.</text>',
    ]
    for number, ((figure, rate), target) in enumerate(zip(rows, targets, strict=True)):
        y, colour = top + step * number, "#2563eb" if target else "#9ca3af"
        parts += [
            f'<text x="{left - 10}" y="{y + 14}" text-anchor="end">{escape(figure.what)}</text>',
            f'<rect x="{left}" y="{y}" width="{rate * scale:.1f}" height="18" fill="{colour}"/>',
            f'<text x="{left + max(rate, target) * scale + 8:.1f}" y="{y + 14}">{rate:,.0f}</text>',
        ]
        if target:
            parts.append(
                f'<rect x="{left + target * scale:.1f}" y="{y - 3}" width="2" height="24"/>'
            )
    return "\n".join([*parts, "</svg>\n"])
