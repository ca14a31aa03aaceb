"""The messages of Django, DRF and allauth that people meet here exist in every language."""

import gettext
from functools import cache
from pathlib import Path

import django
import pytest
from django.conf import settings
from django.utils import translation

from apps.ops.translations.checks import forms_of
from apps.ops.translations.extraction import FUNCTIONS, django_calls, python_calls
from tests.translations.source import source_messages

INSTALLED = Path(django.__file__).parent.parent
CATALOGUES = ("django/conf", "django/contrib/admin", "django/contrib/auth")
CATALOGUES += ("rest_framework", "allauth")
# django-oauth-toolkit is not here: its words reach only apps, as OAuth's protocol errors.
FILES_THAT_PEOPLE_MEET = (
    *("django/forms/fields.py", "django/forms/widgets.py", "django/core/validators.py"),
    *("django/contrib/auth/password_validation.py", "django/contrib/admin/options.py"),
    *("django/contrib/admin/helpers.py", "django/contrib/admin/views/main.py"),
    "django/contrib/admin/templates/admin/base.html",
    "django/contrib/admin/templates/admin/change_list_results.html",
    *("rest_framework/exceptions.py", "rest_framework/fields.py"),
    *("rest_framework/serializers.py", "rest_framework/validators.py"),
    *("allauth/*/adapter.py", "allauth/account/fields.py", "allauth/*/forms.py"),
    *("allauth/mfa/*/forms.py", "allauth/templates/*/messages/*.txt"),
)
# Of kinds of field and of error that Roost does not use.
NEVER_MET = ("IPv", "%(protocol)s", "domain name", "step size", '"slug"', "UUID", "biginteger")
NEVER_MET += ("dictionary may not be empty", "Expected available in")
CODES = [code for code, _name in settings.LANGUAGES if code != "en"]


@cache
def library_messages():
    """Each one's context, text and plural."""
    found = set()
    for pattern in FILES_THAT_PEOPLE_MEET:
        paths = list(INSTALLED.glob(pattern))
        assert paths, pattern
        for path in paths:
            for call in (python_calls if path.suffix == ".py" else django_calls)(path.read_text()):
                given = dict(zip(FUNCTIONS[call.function], call.arguments, strict=False))
                found.add((given.get("context"), given.get("text"), given.get("plural")))
    return {each for each in found if each[1] and not any(part in each[1] for part in NEVER_MET)}


class Missing(gettext.NullTranslations):
    def gettext(self, *message):
        return None

    ngettext = pgettext = npgettext = gettext


@cache
def gaps(code):
    """The texts that no library translates into this language."""
    name = translation.to_locale(code)
    paths = [INSTALLED / each / "locale" / name / "LC_MESSAGES/django.mo" for each in CATALOGUES]
    every = gettext.NullTranslations()
    for path in filter(Path.exists, paths):
        with path.open("rb") as file:
            every.add_fallback(gettext.GNUTranslations(file))
    every.add_fallback(Missing())

    def look_up(context, text, plural):
        if plural:
            return every.ngettext(text, plural, 5)
        return every.pgettext(context, text) if context else every.gettext(text)

    return {each[1] for each in library_messages() if not look_up(*each)}


def test_roost_translates_what_the_libraries_leave_out_and_no_more():
    own = {forms_of(each.id)[0]: each for each in source_messages() if each.id}
    needed = set().union(*map(gaps, CODES))
    listed = {
        text
        for text, each in own.items()
        if any(path == "apps/core/library_messages.py" for path, _line in each.locations)
    }
    assert needed - set(own) == set(), "Add these to apps/core/library_messages.py"
    assert listed - needed == set(), "Remove these from apps/core/library_messages.py"


def test_a_language_that_the_libraries_lack_has_nothing_but_gaps():
    assert "This field is required." in gaps("xx") - gaps("de")


@pytest.mark.parametrize(
    ("code", "count", "words"),
    [("es", 2, "caracteres"), ("fr", 0, "caractère "), ("pt-br", 2, "caracteres")],
)
def test_each_catalogue_counts_by_its_own_rule(code, count, words):
    """Django's have three forms in these languages, and Roost's two."""
    text = "Ensure this value has at most %(limit_value)d character (it has %(show_value)d)."
    with translation.override(code):
        assert words in translation.ngettext(text, text.replace("ter ", "ters "), count)
