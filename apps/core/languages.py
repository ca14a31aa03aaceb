"""The languages of the interface, and which of them suits a reader."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Final, TypeVar, cast

from django.conf import settings
from django.utils.translation import get_language, get_language_bidi

from apps.core.inputs import one_of

Function = TypeVar("Function", bound=Callable[..., Any])

# Browsers send a few dozen characters. What follows this many is not read.
MAX_HEADER_LENGTH: Final = 500

_RANGE: Final = re.compile(
    r"\s*([a-z]{1,8}(?:[-_][a-z0-9]{1,8})*|\*)\s*(?:;\s*q\s*=\s*([01](?:\.[0-9]{0,3})?)\s*)?"
)


def names() -> list[tuple[str, str]]:
    """Each language's code and its own name for itself, which is never translated."""
    return settings.LANGUAGES


def checked(code: str, *, field: str = "language") -> str:
    """One of `names`, in any case of letters."""
    one_of(field, code.lower(), [code for code, _name in names()])
    return code.lower()


def closest(tag: str) -> str:
    """The language for a tag such as `de-AT` or `pt_PT`, or "" if Roost has none like it.

    Another region or script of a language is nearer to its reader than a foreign language is.
    """
    tag = tag.strip().lower().replace("_", "-")
    codes = [code for code, _name in names()]
    if tag in codes:
        return tag
    base = tag.partition("-")[0]
    return next((code for code in codes if code.partition("-")[0] == base), "")


@lru_cache(maxsize=512)
def _wanted(header: str) -> tuple[str, ...]:
    ranges = filter(None, map(_RANGE.fullmatch, header.lower().split(",")))
    weighed = [(found[1], float(found[2] or 1)) for found in ranges]
    return tuple(tag for tag, weight in sorted(weighed, key=lambda each: -each[1]) if weight)


def from_header(header: str) -> str:
    """The best language for an Accept-Language header, or "" to leave the choice to the site.

    Django's parser drops a whole header for one faulty entry, takes `q=0` for a wish, and cannot
    say that nothing matched.
    """
    for tag in _wanted(header[:MAX_HEADER_LENGTH]):
        if found := closest(tag):
            return found
    return ""


def tag_of(code: str) -> str:
    """Django's `pt-br` and `zh-hans` as BCP 47 spells them: `pt-BR` and `zh-Hans`."""
    base, dash, rest = code.partition("-")
    return base + dash + (rest.upper() if len(rest) == 2 else rest.title())


def active() -> str:
    return get_language() or settings.LANGUAGE_CODE


def direction() -> str:
    """For `dir`, in the active language."""
    return "rtl" if get_language_bidi() else "ltr"


def per_language(maxsize: int | None = None) -> Callable[[Function], Function]:
    """`lru_cache` for a function that translates or formats: the active language is in the key."""

    def decorate(function: Function) -> Function:
        @lru_cache(maxsize)
        def kept(language: str, *args: Hashable) -> Any:
            return function(*args)

        @wraps(function)
        def in_active_language(*args: Hashable) -> Any:
            return kept(get_language(), *args)

        return cast("Function", in_active_language)

    return decorate
