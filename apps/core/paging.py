"""Every list is read a page at a time, by cursor."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Final, Generic, Self, TypeVar

from msgspec import Struct

from apps.core.ids import ID_CEILING
from apps.core.inputs import parse_number

PAGE_SIZE: Final = 20
MAX_PAGE_SIZE: Final = 100

T = TypeVar("T")


class Page(Struct, Generic[T]):
    results: list[T]
    cursor: str | None = None  # Where the next page starts; None on the last one.


class PageRequest(Struct, frozen=True):
    cursor: str | None = None
    limit: int = PAGE_SIZE
    since_id: int = 0

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> Self:
        if not query:
            return cls()
        limit = parse_number("limit", query.get("limit") or str(PAGE_SIZE), least=1)
        since_id = parse_number("since_id", query.get("since_id") or "0")
        return cls(query.get("cursor") or None, min(limit, MAX_PAGE_SIZE), since_id)

    @property
    def before(self) -> int:
        """The cursor of a list that runs from new to old."""
        return parse_number("cursor", self.cursor) if self.cursor else ID_CEILING

    @property
    def after(self) -> int:
        """The cursor of a list that runs from old to new."""
        return parse_number("cursor", self.cursor) if self.cursor else 0


FIRST_PAGE: Final = PageRequest()


def cut_page(
    rows: Sequence[Any], limit: int, *, card: Callable[[Any], T], cursor: Callable[[Any], object]
) -> Page[T]:
    """Make a page of rows that were read with `limit + 1`; the extra one shows there are more."""
    more = len(rows) > limit
    return Page([card(row) for row in rows[:limit]], str(cursor(rows[limit - 1])) if more else None)


def every_item(read: Callable[..., Page[T]], **arguments: Any) -> Iterator[T]:
    """Call a selector for one page after another."""
    cursor = None
    while True:
        page = read(page=PageRequest(cursor, MAX_PAGE_SIZE), **arguments)
        yield from page.results
        if not (cursor := page.cursor):
            return
