"""The admin site: who gets in, its navigation and its front page."""

from typing import Any, Final

from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.contrib.admin import AdminSite, ModelAdmin
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views import View
from django_stubs_ext import StrOrPromise

from apps.backoffice import selectors
from apps.core.errors import NotFound
from apps.core.site import get_site
from apps.core.view_policy import V, view_policy
from apps.media import storage
from apps.media.ranges import file_response
from apps.messaging.media import is_for_messages
from apps.moderation import snapshots
from apps.moderation.permissions import Rank, rank_of
from apps.search.selectors.index import reindex_progress

# Stock views that would bypass allauth's limits, or reach models past their admin's own rules.
DROPPED_VIEWS: Final = {"password_change", "password_change_done", "autocomplete", "view_on_site"}


def rank(request: HttpRequest) -> Rank:
    """The signed-in member's rank, cached on the request: a page checks it many times."""
    if "roost_rank" not in vars(request):
        vars(request)["roost_rank"] = rank_of(request.user.pk or 0)
    return Rank(vars(request)["roost_rank"])


def _checked_by_the_admin(view: V) -> V:
    """`has_permission` is stricter than the site's own rules, so its answer is the one to give."""
    return login_not_required(view_policy(open_to_suspended=True)(view))


class Screen(View):
    """A page of the admin that is no model's list. It is at `name`, and in the navigation."""

    name: str
    title: StrOrPromise
    required_rank = Rank.MODERATOR

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if rank(request) < self.required_rank:
            raise PermissionDenied
        return super().dispatch(request, *args, **kwargs)

    def render(self, request: HttpRequest, page: str, context: dict[str, Any]) -> HttpResponse:
        frame = admin.site.each_context(request) | {"title": self.title, "subtitle": None}
        return TemplateResponse(request, f"admin/backoffice/{page}.html", frame | context)


def _address_of(entry: Any) -> str:
    is_list = isinstance(entry, ModelAdmin)
    return str(entry.url("changelist") if is_list else reverse(f"admin:{entry.name}"))


class BackofficeSite(AdminSite):
    """A model's admin may define `tile(request)` for the front page."""

    index_title = _("Overview")

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.pages: list[type[Screen]] = []
        # Each section's heading with one of its screens or models' admins, in order.
        self.navigation: list[tuple[StrOrPromise, Any]] = []

    def add_section(
        self, heading: StrOrPromise, *entries: type[Screen] | tuple[type[Model], type[Any]]
    ) -> None:
        for entry in entries:
            if isinstance(entry, tuple):
                self.register(*entry)
                self.navigation.append((heading, self.get_model_admin(entry[0])))
            else:
                self.pages.append(entry)
                self.navigation.append((heading, entry))

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return _checked_by_the_admin(super().admin_view(view, cacheable))

    def has_permission(self, request: HttpRequest) -> bool:
        return rank(request) >= Rank.MODERATOR

    def get_urls(self) -> list[Any]:
        stock = [url for url in super().get_urls() if getattr(url, "name", "") not in DROPPED_VIEWS]
        return [
            path("images/<name>", self.admin_view(self.image), name="image"),
            path(
                "snapshots/<int:pk>/<int:position>",
                self.admin_view(self.snapshot_image),
                name="snapshot",
            ),
            *(
                path(f"{page.name}/", self.admin_view(page.as_view()), name=page.name)
                for page in self.pages
            ),
            *stock,
        ]

    def image(self, request: HttpRequest, name: str) -> HttpResponseBase:
        """The site itself serves none that is removed or protected. A message's stay closed."""
        try:
            if is_for_messages(name):
                raise NotFound
            file = storage.open_to_send(name)
        except NotFound:
            raise Http404 from None
        return file_response(request, file, content_type=storage.content_type(name))

    def snapshot_image(self, request: HttpRequest, pk: int, position: int) -> HttpResponseBase:
        try:
            return snapshots.send_file(request, rank(request), pk, position)
        except NotFound:
            raise Http404 from None

    @_checked_by_the_admin
    def login(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """The stock form never shows, since it has no rate limit and no second factor."""
        return secure_admin_login(self._after_login)(request)

    def _after_login(self, request: HttpRequest) -> HttpResponse:
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    @_checked_by_the_admin
    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_logout")

    @_checked_by_the_admin
    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    @_checked_by_the_admin
    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        context = {
            "activity": selectors.activity(),
            "backlog": selectors.backlog(),
            "reindex": reindex_progress(),
            "log": selectors.latest_log(),
        }
        return super().index(request, context)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        links = [
            {
                "section": heading,
                "label": entry.title,
                "url": _address_of(entry),
                "tile": entry.tile(request) if hasattr(entry, "tile") else None,
            }
            for heading, entry in self.navigation
            if rank(request) >= entry.required_rank
        ]
        site = get_site()
        title = _("%(site)s admin") % {"site": site.name}
        ours = {"nav_links": links, "site_title": title, "site_header": title}
        return super().each_context(request) | ours | {"appearance": site.appearance}
