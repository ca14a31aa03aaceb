"""The catalogues in locale/ are complete and current. `./run translations` mends what is stale."""

import pytest
from django.conf import settings
from django.utils import translation

from config.paths import BASE_DIR
from tests.translations.source import shortcomings, source_messages

CODES = [code for code, _name in settings.LANGUAGES if code != "en"]


def folder_of(code):
    return BASE_DIR / "locale" / translation.to_locale(code)


def test_the_languages_on_offer_are_those_with_a_catalogue():
    assert set(BASE_DIR.glob("locale/*/")) == set(map(folder_of, CODES))


@pytest.mark.parametrize("code", CODES)
def test_a_catalogue_is_complete_and_current(code):
    found = shortcomings(folder_of(code), source_messages())
    assert not found, "\n".join([*found[:20], "See docs/translating.md."])
    assert (folder_of(code) / "glossary.md").exists()
