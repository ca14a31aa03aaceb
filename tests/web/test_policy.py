"""What views declare. A view that is opened to more people must be added here."""

import re

import pytest
from django.http import HttpResponse
from django.urls import path

from apps.core.site import update_site
from apps.core.view_policy import policy_at, policy_of
from config import urls
from tests.web.routes import routes

urlpatterns = [path("new", lambda request: HttpResponse("Secret")), *urls.urlpatterns]

STATIC = {"/about", "/favicon.ico", "/manifest.webmanifest", "/service-worker.js"} | {
    f"/{kind}/<id:user_id>.{ending}" for kind in ("avatars", "banners") for ending in ("svg", "png")
}
STATIC |= {"/language", "/rules", "/privacy", "/terms", "/branding/<name>"}
UNSUBSCRIBE = "/mail/unsubscribe/<str:token>"
# The APIs and the admin have checks of their own.
PAGES = {
    route: view
    for route, view in routes().items()
    if not policy_of(view).is_api and not route.startswith("/admin/")
}


@pytest.mark.urls(__name__)
def test_a_new_view_is_closed_to_visitors_on_a_members_only_site(browse, ana):
    assert browse().get("/new").text == "Secret"
    update_site(members_only=True)
    assert browse().get("/new").url == "/accounts/login/?next=/new"
    assert browse(ana).get("/new").text == "Secret"


def test_the_pages_that_visitors_may_open_on_a_members_only_site():
    signing_in = {route for route in PAGES if route.startswith(("/accounts/", "/oauth/"))}
    links = {"/invite/<invitation>/", "/setup/<token>/", "/media/<name>", "/share", UNSUBSCRIBE}
    found = {route for route, view in PAGES.items() if not getattr(view, "login_required", True)}
    assert found == STATIC | signing_in | links
    assert all(policy_of(PAGES[route]).in_oauth_popup for route in signing_in)


def test_the_pages_that_a_suspended_member_may_open():
    assert {route for route, view in PAGES.items() if policy_of(view).open_to_suspended} == {
        *STATIC,
        UNSUBSCRIBE,
        *(f"/accounts/{step}/" for step in ("login", "logout", "reauthenticate")),
        *(f"/accounts/sign-on/{step}/" for step in ("confirm", "callback")),
        *(f"/settings/{page}/" for page in ("standing", "export", "export/download", "delete")),
        "/settings/standing/<id:sanction_id>/appeal/",
    }


def test_every_view_of_an_api_declares_the_form_of_its_errors():
    keys = {route: policy_of(view).error_key for route, view in routes().items()}
    for route in filter(lambda route: route.startswith("/api/"), keys):
        assert keys[route] == ("error" if route[5:8] in ("v1/", "v2/") else "detail"), route


@pytest.mark.parametrize(
    ("upload", "download"),
    [
        ("/settings/import/upload/", "/settings/export/download/"),
        ("/api/imports/upload/", "/api/export/download/"),
    ],
)
def test_the_front_can_tell_archives_by_their_views(upload, download):
    assert policy_at(upload).receives_archive
    assert policy_at(download).sends_archive


def test_the_pages_that_open_before_a_required_second_factor():
    found = {
        route for route, view in routes().items() if policy_of(view).open_without_second_factor
    }
    assert {
        route for route in found if not re.match("/settings/(two-factor|passkeys)/", route)
    } == {
        *STATIC,
        UNSUBSCRIBE,
        *(f"/accounts/{step}/" for step in ("logout", "reauthenticate")),
        *(f"/accounts/sign-on/{step}/" for step in ("confirm", "callback")),
    }
