"""Data that each web process would load at its first use. Loaded before the fork, it is shared."""

from django.urls import reverse
from django.utils import translation

from apps.core import formats, languages, text
from apps.search import terms

_SAMPLE = "A #tag and a link to https://example.org"


def preload() -> None:
    """It opens no connection and starts no thread, since neither would survive the fork."""
    text.parse(_SAMPLE, limit=len(_SAMPLE) + text.LINK_LENGTH)
    terms.document(texts=[_SAMPLE], tags=[], author_id=0)
    # For each language, these are its catalogues, CLDR's data and Django's table of routes.
    for code, _name in languages.names():
        with translation.override(code):
            formats.number(0)
            reverse("home")
