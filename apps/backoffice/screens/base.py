"""The base of every admin here. Its pages only read. Its actions write, through services."""

from collections.abc import Sequence
from typing import Any, ClassVar, Final, cast

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from apps.accounts.selectors import member_ids
from apps.backoffice.screens.actions import AdminAction
from apps.backoffice.screens.lists import CursorPaginator
from apps.backoffice.site import rank
from apps.core.errors import Invalid
from apps.core.inputs import parse_number
from apps.core.paging import Page, PageRequest, cut_page
from apps.moderation.models import Case, Sanction
from apps.moderation.permissions import Rank, may_act_on
from apps.moderation.services.spam_cleanup import MAX_WAVE_ACCOUNTS
from apps.search.parsing import MAX_QUERY_LENGTH

PAGE_LENGTH: Final = 50
PAGE_PARAMETER: Final = "p"


class BackofficeAdmin(admin.ModelAdmin[Any]):
    # Django would make it by adding an s to the model's name, in any language.
    title: StrOrPromise
    required_rank = Rank.MODERATOR
    admin_actions: ClassVar[Sequence[AdminAction]] = ()
    # The name of the action that the list offers as a button.
    main_action = ""
    # The path to the member whom a row is about: "" for the row itself, None for nobody.
    member_lookup: str | None = None
    # A template in admin/backoffice/ for a row's own page.
    page = ""
    empty_text: StrOrPromise = _("Nothing here yet.")

    change_list_template = "admin/backoffice/list.html"
    list_per_page = PAGE_LENGTH
    list_display_links = None
    ordering = ["-pk"]
    sortable_by = ()
    show_full_result_count = False
    empty_value_display = ""
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        """There are no stock views to add, edit or delete."""
        view, name = self.admin_site.admin_view, f"{self.opts.app_label}_{self.opts.model_name}"
        return [
            path("", view(self.changelist_view), name=f"{name}_changelist"),
            path("do/<slug:name>/", view(self.action_view), name=f"{name}_action"),
            path("<int:pk>/change/", view(self.row_view), name=f"{name}_change"),
        ]

    def url(self, view: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{view}", args=args)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return rank(request) >= self.required_rank

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any column, and `?password__startswith=` would spell out a hash."""
        return any(lookup == getattr(spec, "parameter_name", None) for spec in self.list_filter)

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def get_paginator(
        self, request: HttpRequest, queryset: QuerySet[Any], per_page: int, *args: Any, **more: Any
    ) -> CursorPaginator:
        wanted = PageRequest(request.GET.get(PAGE_PARAMETER), per_page)
        # A cursor is good for one order only, so `?o=` must not change it.
        rows = queryset.order_by(*self.get_ordering(request))
        typed = request.GET.get("q", "")
        # The admin has already said that it ignores a search with a null character.
        found = self.find(request, rows, "" if "\0" in typed else typed, wanted)
        return CursorPaginator(found, wanted, list(self.actions_for(request).values()))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        actions = self.actions_for(request)
        main_action = actions.get(self.main_action)
        context = {
            "title": self.title,
            "main_action": main_action,
            "main_action_url": main_action and self.url("action", main_action.name),
            "clean_up_url": "clean-up" in actions and self.url("action", "clean-up"),
        }
        return super().changelist_view(request, context)

    def find(
        self, request: HttpRequest, rows: QuerySet[Any], typed: str, page: PageRequest
    ) -> Page[Any]:
        """One page of the rows, or of those that match. A bad search is answered by a message."""
        term = typed.strip()
        try:
            if len(term) > MAX_QUERY_LENGTH:
                message = ngettext(
                    "A search has %(most)d character at most.",
                    "A search has %(most)d characters at most.",
                    MAX_QUERY_LENGTH,
                )
                raise Invalid("q", message % {"most": MAX_QUERY_LENGTH})
            if self.get_ordering(request) == ["pk"]:
                rows = rows.filter(pk__gt=page.after)
            elif page.cursor:
                rows = rows.filter(pk__lt=page.before)
            found = self.search(request, rows, term, page) if term else rows
        except Invalid as error:
            messages.error(request, error.message)
            return Page([])
        listed = list(found[: page.limit + 1])
        return cut_page(listed, page.limit, card=lambda row: row, cursor=lambda row: row.pk)

    def search(
        self, request: HttpRequest, rows: QuerySet[Any], term: str, page: PageRequest
    ) -> QuerySet[Any]:
        """Unless overridden, by the name of the member whom the rows are about."""
        if self.member_lookup is None:
            return rows
        return rows.filter(**{f"{self.member_lookup or 'pk'}__in": ids_named(term)})

    def actions_for(self, request: HttpRequest) -> dict[str, AdminAction]:
        return {
            action.name: action for action in self.admin_actions if rank(request) >= action.rank
        }

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        actions = self.actions_for(request).values()
        return {
            action.name: (None, action.name, action.label) for action in actions if action.in_bulk
        }

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Lead to the action's form, with only the rows that were ticked."""
        # Django's view and script both look for a button of this name.
        name = request.POST.get("index", "")
        if name not in self.get_actions(request):
            raise BadRequest(_("There is no such action."))
        query = {"id": request.POST.getlist(ACTION_CHECKBOX_NAME), "back": request.get_full_path()}
        return redirect(f"{self.url('action', name)}?{urlencode(query, doseq=True)}")

    def action_view(self, request: HttpRequest, name: str) -> HttpResponse:
        action = self.actions_for(request).get(name)
        if action is None or not self.has_view_permission(request):
            raise PermissionDenied
        context: dict[str, Any] = {}
        if action.standalone and request.GET.get("q", "").strip():
            chosen, context = self._matching(request)
        else:
            chosen = self._chosen(request, action)
        rows = [row for row in chosen.values() if row is not None]
        # A form that is sent may itself have removed its rows, the first time that it arrived.
        if not (rows or action.standalone or (chosen and request.method == "POST")):
            raise Http404
        back = request.GET.get("back", "")
        if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, None)):
            back = self.url("changelist")
        form = action.form(request.POST or None, initial=action.initial(rows) if rows else {})
        if form.is_valid() and action.perform(request, form, chosen):
            return redirect(action.redirect_to or back)
        shown = [] if action.standalone else rows
        context |= {
            "title": action.label,
            "action": action,
            "form": form,
            "rows": shown,
            "back": back,
        }
        return self.render(request, "action", context)

    def row_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not self.page:
            raise Http404
        return self.respond(request, get_object_or_404(self.get_queryset(request), pk=pk))

    def respond(self, request: HttpRequest, row: Any) -> HttpResponse:
        if request.method == "POST":
            return HttpResponseNotAllowed(["GET"])
        return self.show(request, row)

    def show(self, request: HttpRequest, row: Any, **more: Any) -> HttpResponse:
        query = urlencode({"id": row.pk, "back": request.path})
        actions = self.actions_for(request).values() if self.reaches(request, row) else []
        buttons = [
            (action, f"{self.url('action', action.name)}?{query}")
            for action in actions
            if action.applies_to(row)
        ]
        context = {"title": capfirst(str(row)), "row": row, "buttons": buttons}
        return self.render(request, self.page, context | self.details(request, row) | more)

    def details(self, request: HttpRequest, row: Any) -> dict[str, Any]:
        return {}

    def reaches(self, request: HttpRequest, row: Any) -> bool:
        reach = may_act_on(rank(request), self.member_lookup or "")
        return self.member_lookup is None or self.model.objects.filter(reach, pk=row.pk).exists()

    def render(self, request: HttpRequest, page: str, context: dict[str, Any]) -> HttpResponse:
        request.current_app = self.admin_site.name
        frame = self.admin_site.each_context(request) | {"subtitle": None, "opts": self.opts}
        return TemplateResponse(request, f"admin/backoffice/{page}.html", frame | context)

    def _matching(self, request: HttpRequest) -> tuple[dict[int, Any], dict[str, Any]]:
        """The newest rows that the list's search and filters find, and what to say of them."""
        typed = request.GET["q"]
        if "\0" in typed:
            raise BadRequest(_("A search cannot hold a null character."))
        rows, tabs = self.get_queryset(request), []
        for list_filter in cast("list[type[admin.SimpleListFilter]]", self.list_filter):
            spec = list_filter(request, dict(request.GET.lists()), self.model, self)
            rows = cast("QuerySet[Any]", spec.queryset(request, rows))
            tabs.append(str(dict(spec.lookup_choices)[str(spec.value())]))
        wanted = PageRequest(request.GET.get(PAGE_PARAMETER), MAX_WAVE_ACCOUNTS)
        page = self.find(request, rows, typed, wanted)
        count = len(page.results)
        source = ngettext(
            "From %(count)d match for “%(search)s” under %(list)s. Staff are left out.",
            "From %(count)d matches for “%(search)s” under %(list)s. Staff are left out.",
            count,
        )
        where = " › ".join([str(self.title), *tabs])
        source %= {"count": count, "search": typed, "list": where}
        return {row.pk: row for row in page.results}, {"source": source, "older": page.cursor}

    def _chosen(self, request: HttpRequest, action: AdminAction) -> dict[int, Any | None]:
        try:
            ids = [parse_number("id", value) for value in request.GET.getlist("id")]
        except Invalid as error:
            raise BadRequest(error.message) from error
        if len(ids) > (PAGE_LENGTH if action.in_bulk else 1):
            raise BadRequest(_("Too many rows were chosen."))
        return dict.fromkeys(ids) | {
            row.pk: row for row in self.get_queryset(request).filter(pk__in=ids)
        }


class CaseworkAdmin(BackofficeAdmin):
    """Rows about staff are for administrators: no moderator learns who reported them."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        reach = may_act_on(rank(request), self.member_lookup or "")
        return super().get_queryset(request).filter(reach)

    def case_of(self, request: HttpRequest, sanction: Sanction) -> Case | None:
        """A blameless lock may answer a report about staff, although its member is not."""
        cases = Case.objects.filter(may_act_on(rank(request), "member"))
        return cases.filter(sanctions=sanction).first()


def ids_named(term: str) -> list[int]:
    return list(member_ids([term.removeprefix("@")]).values())
