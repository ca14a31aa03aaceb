"""Keep a name, a handle or a text from being reordered with the sentence around it.

These are for plain text, such as a title or a push. In HTML, `<bdi>` does the same.
"""

import re
from typing import Final

import regex
from django.utils.translation import get_language_bidi

from apps.core.text.cleaning import DIRECTION_CONTROLS

RIGHT_TO_LEFT: Final = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")

# "First strong isolate" and "pop directional isolate".
_ISOLATED: Final = "\u2068{}\u2069"
# A tag, or else a placeholder for text, with the sign that makes it a handle or a hashtag.
_PLACEHOLDER: Final = re.compile(r"<[^<>]*>|([@#]?(?:%\((\w+)\)s|\{(\w+)\}))")
# A mail program could take the closing mark for a part of the address, and a number needs none.
_LEFT_BARE: Final = re.compile(r"(?:\w+_)?(?:url|link)|count|num|number")


def isolated(text: str) -> str:
    """The text without its own direction controls, and isolated if directions are mixed."""
    if not text.isascii():
        text = DIRECTION_CONTROLS.sub("", text)
    is_mixed = get_language_bidi() or (not text.isascii() and RIGHT_TO_LEFT.search(text))
    return _ISOLATED.format(text) if text and is_mixed else text


def isolate_placeholders(message: str) -> str:
    """For a right-to-left translation, in which "@%(name)s" would otherwise show as "name@"."""

    def isolate(found: re.Match[str]) -> str:
        name = found[2] or found[3]
        return _ISOLATED.format(found[0]) if name and not _LEFT_BARE.fullmatch(name) else found[0]

    return _PLACEHOLDER.sub(isolate, message)
