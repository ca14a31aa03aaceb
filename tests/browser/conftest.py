"""A real browser. Playwright's event loop stops Django's ORM, so tests reach a site over HTTP."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.helpers import DESKTOP
from tests.servers import require

PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium():
    program = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        # Drawing directly costs less than a graphics card imitated in software.
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(chromium):
    """`visit(site, width=PHONE, theme="dark", script=False)` is a new visitor's blank page.

    The test fails if the console shows an error. One that causes some clears `page.errors`.
    """
    pages = []
    with ExitStack() as contexts:

        def open_page(site, *, width=DESKTOP, theme="light", script=True, **options):
            context = chromium.new_context(
                base_url=site.url,
                viewport={"width": width, "height": 800},
                color_scheme=theme,
                java_script_enabled=script,
                reduced_motion="reduce",
                **options,
            )
            contexts.callback(context.close)
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.errors = []
            page.on("pageerror", lambda error: page.errors.append(str(error)))
            page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
            pages.append(page)
            return page

        yield open_page
    assert [error for page in pages for error in page.errors] == []
