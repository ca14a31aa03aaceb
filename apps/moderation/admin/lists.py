"""Lists that cost the same however large the table is."""

from typing import Any

from django.contrib.admin import SimpleListFilter
from django.contrib.admin.views.main import PAGE_VAR, ChangeList
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django_stubs_ext import StrOrPromise


class CursorList(ChangeList):
    """Pages by primary key and never counts. The page number holds the last key shown."""

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return list(self.model_admin.get_ordering(request))

    def get_results(self, request: HttpRequest) -> None:
        rows = self.queryset
        self.is_first_page = PAGE_VAR not in request.GET
        if not self.is_first_page:
            beyond = "pk__gt" if self.get_ordering(request, rows) == ["pk"] else "pk__lt"
            rows = rows.filter(**{beyond: self.page_num})
        found = list(rows[: self.list_per_page + 1])
        self.result_list = found[: self.list_per_page]
        self.result_count = self.full_result_count = len(self.result_list)
        self.show_admin_actions = bool(found)
        self.first_page_url = self.get_query_string()
        self.next_page_url = len(found) > self.list_per_page and self.get_query_string(
            {PAGE_VAR: self.result_list[-1].pk}
        )


def tabs(parameter: str, **choices: tuple[StrOrPromise, Q | Any]) -> type[SimpleListFilter]:
    """A filter whose first choice is the default. Each is a label and a condition."""

    class Tabs(SimpleListFilter):
        title = parameter_name = parameter
        template = "admin/desk/parts/tabs.html"

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[Any]:
            return [(name, label) for name, (label, _) in choices.items()]

        def value(self) -> str:
            value = super().value()
            return value if value in choices else next(iter(choices))

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            return queryset.filter(choices[self.value()][1])

        def choices(self, changelist: Any) -> Any:
            return list(super().choices(changelist))[1:]  # Without Django's own "All".

    return Tabs
