"""Every page, at both widths and in both themes. Set SCREENSHOTS to a folder to keep pictures.

The pages are fetched first and shown to the browser afterwards, since its event loop stops the ORM.
"""

import os
import re
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from django.conf import settings
from django.contrib import admin
from django.contrib.staticfiles import finders
from django.template.backends.jinja2 import Template

from apps.web import default_avatars
from tests.browser.helpers import DESKTOP, PHONE, launched, new_page, overflows, violations
from tests.browser.tour import take_the_tour
from tests.media import empty_storage
from tests.moderation import conftest as moderation
from tests.moderation import test_admin
from tests.web.conftest import browse  # noqa: F401

boss, mod, busy = moderation.boss, moderation.mod, test_admin.busy

TEMPLATES = settings.BASE_DIR / "templates" / "site"
EXTENDS = re.compile(r"{% extends (.*)%}")
SCRIPT = re.compile(r"<script .*?</script>")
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


@pytest.fixture
def admin_stops(busy, boss, browse):  # noqa: F811
    """One page for each of the admin's templates. Its lists and actions share theirs."""
    client, found = browse(boss), {}
    screens = [f"/admin/{page.name}/" for page in admin.site.pages]
    every = [*test_admin.every_page(), *screens, "/admin/accounts/invitation/mail/"]
    for url in {re.sub(r"\d+|do/.*|\?.*", "", url): url for url in reversed(every)}.values():
        response = client.get(url)
        template = response.templates[0].name
        found[template] = (url, template, response)
    return list(found.values())


class Files(SimpleHTTPRequestHandler):
    """What pages refer to. Unlike Playwright's routes, a server lets the browser cache it."""

    def do_GET(self):
        if self.path.startswith(settings.STATIC_URL):
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html" if self.path == "/" else "image/svg+xml")
        self.end_headers()
        self.wfile.write(default_avatars.avatar(len(self.path)).encode())

    def translate_path(self, path):
        return finders.find(path.removeprefix(settings.STATIC_URL)) or ""

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()


@pytest.fixture
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        for theme in ("dark", "light"):
            page.emulate_media(color_scheme=theme)
            page.screenshot(path=Path(folder, f"{page.viewport_size['width']}-{theme}-{name}.png"))


def problems_of(stops, address):
    found = []
    with launched() as chromium:
        page = new_page(chromium, address)
        page.goto("/")
        for number, (name, template, response) in enumerate(stops):
            # Keeping the window keeps axe loaded. The journeys are what run the pages' scripts.
            page.set_content(SCRIPT.sub("", response.text))
            problems = []
            for width in (PHONE, DESKTOP):
                page.set_viewport_size({"width": width, "height": 800})
                if overflows(page):
                    problems.append(f"scrolls sideways at {width} px")
                if width == DESKTOP or template in CHECKED_ON_A_PHONE:
                    problems += violations(page)
                photograph(page, f"{number:02}-{Path(template).stem}")
            found += [f"{name} ({template}): {problem}" for problem in problems]
    return found


@pytest.mark.slow
def test_every_page_is_accessible_and_fits_a_phone(stops, address):
    assert {template for _, template, _ in stops} == page_templates()
    assert problems_of(stops, address) == []


@pytest.mark.slow
def test_the_admin_is_accessible_and_fits_a_phone(admin_stops, address):
    assert len(admin_stops) > 10
    assert problems_of(admin_stops, address) == []
