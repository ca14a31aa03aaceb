"""Refuse what cannot be stored, normalise the rest, and count it as a person would.

static/js/length.js normalises and counts in the same way: change both together.
"""

import re
import unicodedata
from typing import Final

import regex
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core import formats
from apps.core.errors import Invalid

# The longest emoji has 10 code points, and no script needs as many as this for one character.
MAX_CODE_POINTS_PER_CHARACTER: Final = 32
# A whole text may average this many, so that it can be made of the longest emoji...
MEAN_CODE_POINTS_PER_CHARACTER: Final = 12
# ...and have this many more, for links, which count the same however long they are.
SPARE_CODE_POINTS: Final = 8192

# Embeddings, overrides and isolates. Left open, they reorder whatever follows the text.
DIRECTION_CONTROLS: Final = re.compile(r"[\u202a-\u202e\u2066-\u2069]")

_SURROGATE: Final = re.compile(r"[\ud800-\udfff]")
_LINE_BREAK: Final = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# These show nothing, and XML (so a feed) cannot hold most of them.
_CONTROLS: Final = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
# U+2800 is the blank Braille cell.
_VISIBLE: Final = regex.compile(r"[^\s\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}\u2800]")
_FLAG: Final = re.compile(r"[\U0001f1e6-\U0001f1ff]{2}")
_GRAPHEME: Final = regex.compile(r"\X")


def clean_text(raw: str, *, limit: int, field: str, allow_empty: bool) -> str:
    """NFC, with plain newlines, no control characters and no white space around it.

    The caller checks its length.
    """
    _check_storable(raw, limit=limit, field=field)
    text = _compose(_drop_controls(raw).strip(), field=field)
    if text:
        _check_visible(text, field=field)
    elif not allow_empty:
        raise Invalid(field, _("This is empty. Write something first."))
    return text


def clean_prose(raw: str, *, limit: int, field: str, allow_empty: bool = False) -> str:
    """Lines that are shown as they are, with no links or mentions."""
    prose = clean_text(raw, limit=limit, field=field, allow_empty=allow_empty)
    check_length(count_characters(prose), limit=limit, field=field)
    return prose


def is_storable(raw: str) -> bool:
    """PostgreSQL takes neither a NUL nor half a character."""
    return "\0" not in raw and not _SURROGATE.search(raw)


def clean_line(raw: str, *, limit: int, field: str) -> str:
    """A one-line value, such as a display name. It may be empty, but not invisible."""
    _check_storable(raw, limit=limit, field=field)
    words = DIRECTION_CONTROLS.sub("", _drop_controls(raw)).split()
    line = _compose(" ".join(words), field=field)
    if raw.strip():
        _check_visible(line, field=field)
    check_length(count_characters(line), limit=limit, field=field)
    return line


def count_characters(text: str) -> int:
    return len(text) if text.isascii() else len(_graphemes(text))


def has_visible(text: str) -> bool:
    return bool(_VISIBLE.search(text))


def _check_visible(text: str, *, field: str) -> None:
    if not has_visible(text):
        raise Invalid(field, _("This has only invisible characters. Write something visible."))


def check_length(length: int, *, limit: int, field: str) -> None:
    if length > limit:
        message = ngettext(
            "This is too long: %(length)d character, and the limit is %(limit)d.",
            "This is too long: %(length)d characters, and the limit is %(limit)d.",
            length,
        )
        raise Invalid(field, formats.fill(message, length=length, limit=limit))


def _check_storable(raw: str, *, limit: int, field: str) -> None:
    most = limit * MEAN_CODE_POINTS_PER_CHARACTER + SPARE_CODE_POINTS
    if len(raw) > most:
        message = ngettext(
            "This is far too long: %(size)d Unicode code point. The limit is %(limit)d characters,"
            " made of at most %(most)d code points.",
            "This is far too long: %(size)d Unicode code points. The limit is %(limit)d "
            "characters, made of at most %(most)d code points.",
            len(raw),
        )
        raise Invalid(field, formats.fill(message, size=len(raw), limit=limit, most=most))
    if "\0" in raw:
        raise Invalid(field, _("This contains a NUL character, which cannot be stored."))
    if _SURROGATE.search(raw):
        raise Invalid(field, _("This contains a broken character (a lone surrogate)."))


def _drop_controls(raw: str) -> str:
    return _CONTROLS.sub("", _LINE_BREAK.sub("\n", raw))


def _compose(text: str, *, field: str) -> str:
    if text.isascii():
        return text
    # Checked first, because NFC takes quadratic time over a pile of combining marks.
    if max(map(len, _graphemes(text))) > MAX_CODE_POINTS_PER_CHARACTER:
        message = ngettext(
            "One character here is a pile of more than %(most)d Unicode code point.",
            "One character here is a pile of more than %(most)d Unicode code points.",
            MAX_CODE_POINTS_PER_CHARACTER,
        )
        raise Invalid(field, message % {"most": MAX_CODE_POINTS_PER_CHARACTER})
    return unicodedata.normalize("NFC", text)


def _graphemes(text: str) -> list[str]:
    # At each flag \X recounts the flags before it, which is quadratic: a letter stands in.
    return _GRAPHEME.findall(_FLAG.sub("F", text))
