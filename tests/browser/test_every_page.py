"""Every page, at both widths and in both themes. Set SCREENSHOTS to a folder to keep pictures.

The pages are fetched first and shown to the browser afterwards, since its event loop stops the ORM.
"""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.template.backends.jinja2 import Template

from apps.web import birds
from tests.browser.helpers import DESKTOP, PHONE, launched, new_page, overflows, violations
from tests.browser.tour import take_the_tour
from tests.media import empty_storage
from tests.web.conftest import browse  # noqa: F401

TEMPLATES = settings.BASE_DIR / "templates" / "site"
EXTENDS = re.compile(r"{% extends (.*)%}")
# Between them they have every part that a phone lays out differently.
CHECKED_ON_A_PHONE = {"timelines/home.html", "threads/thread.html", "profiles/profile.html"}


def page_templates():
    """Those that extend a layout, and are not themselves one."""
    parents = {
        str(file.relative_to(TEMPLATES)): re.findall(r'"(.+?)"', extends[1])
        for file in TEMPLATES.rglob("*.html")
        if (extends := EXTENDS.search(file.read_text()))
    }
    return set(parents).difference(*parents.values())


@pytest.fixture
def stops(browse, monkeypatch, tmp_path):  # noqa: F811
    """The name, template and response of each stop of the tour."""
    empty_storage(tmp_path, monkeypatch)
    found, drawn, render = [], [], Template.render

    def noting_the_name(template, *arguments, **options):
        drawn.append(template.origin.template_name)
        return render(template, *arguments, **options)

    monkeypatch.setattr(Template, "render", noting_the_name)
    take_the_tour(browse, lambda name, response: found.append((name, drawn[-1], response)))
    return found


def answer(route, response):
    path = urlsplit(route.request.url).path
    if route.request.is_navigation_request():
        policy = {"Content-Security-Policy": response["Content-Security-Policy"]}
        route.fulfill(body=response.content, content_type=response["Content-Type"], headers=policy)
    elif path.startswith(settings.STATIC_URL):
        route.fulfill(path=settings.BASE_DIR / path.lstrip("/"))
    elif route.request.resource_type == "image":
        route.fulfill(body=birds.avatar(len(path)), content_type="image/svg+xml")
    else:
        route.fulfill(status=204)


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            page.screenshot(path=Path(folder, f"{page.viewport_size['width']}-{theme}-{name}.png"))


def test_every_page_is_accessible_fits_a_phone_and_has_no_error(stops):
    assert {template for _, template, _ in stops} == page_templates()
    found = []
    with launched() as chromium:
        page = new_page(chromium, "http://localhost")
        page.route("**/*", lambda route: answer(route, page.shown))
        for number, (name, template, page.shown) in enumerate(stops):
            page.goto(f"/{number}")
            problems = []
            for width in (PHONE, DESKTOP):
                page.set_viewport_size({"width": width, "height": 800})
                if overflows(page):
                    problems.append(f"scrolls sideways at {width} px")
                if width == DESKTOP or template in CHECKED_ON_A_PHONE:
                    problems += violations(page)
                photograph(page, f"{number:02}-{Path(template).stem}")
            found += [f"{name} ({template}): {problem}" for problem in problems + page.errors]
            page.errors.clear()
    assert found == []
