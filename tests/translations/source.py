from functools import cache

from apps.ops.translations import catalogues
from apps.ops.translations.extraction import extract
from config.paths import BASE_DIR


@cache
def source_messages():
    return extract(BASE_DIR)


def shortcomings(folder, messages):
    """What keeps the catalogue in this folder from being shipped."""
    path = catalogues.po_path(folder)
    current = catalogues.updated(folder.name, catalogues.read(folder), messages)
    found = []
    if catalogues.as_po(current) != path.read_bytes():
        found.append("django.po is out of date")
    if catalogues.as_mo(current) != path.with_suffix(".mo").read_bytes():
        found.append("django.mo is out of date")
    unfinished = [f"“{text}” is untranslated or fuzzy" for text in catalogues.unfinished(current)]
    return found + catalogues.faults(current) + unfinished
