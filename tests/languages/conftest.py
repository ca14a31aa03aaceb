"""Two more languages, whose few words are known, so that no test depends on a translation."""

import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

from apps.core.site import read_language
from tests.link_cards import conftest as link_cards
from tests.membership.mailbox import with_mail  # noqa: F401
from tests.moderation import conftest as moderation
from tests.streams.conftest import serve  # noqa: F401
from tests.web.conftest import browse  # noqa: F401

service = link_cards.web
boss, mod = moderation.boss, moderation.mod

# Each becomes "nl: Close", and so on.
WORDS = [
    "%(name)s (former member)",
    "Choose a new password",
    "Close",
    "Go to Home",
    "Image without a description",
    "Open the link",
    "Poll",
    "Repeat reports are stopped.",
    "The app is not registered here, or its secret is wrong.",
    "The moderators have news for you",
    "The moderators wrote: %(reason)s",
    "The site is busy just now. Try again in a few seconds.",
    "You are invited to join %(site)s",
    "Your account is suspended.",
    "Your choice was saved.",
]


@pytest.fixture(scope="session")
def catalogues(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    for code in ("nl", "he"):
        catalog = Catalog(code, fuzzy=False)
        for text in WORDS:
            catalog.add(text, f"{code}: {text}")
        (messages := folder / code / "LC_MESSAGES").mkdir(parents=True)
        with (messages / "django.mo").open("wb") as file:
            write_mo(file, catalog)
    return folder


@pytest.fixture
def two_more(settings, catalogues):
    settings.LANGUAGES = [*settings.LANGUAGES, ("nl", "Nederlands"), ("he", "עברית")]
    settings.LOCALE_PATHS = [catalogues, *settings.LOCALE_PATHS]
    yield
    read_language("en")  # The process remembers the site's default.
