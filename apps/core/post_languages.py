"""The language that a post is written in: any language, as a BCP 47 tag such as `pt-BR`."""

import re
from functools import cache, lru_cache
from typing import Final

from django.utils.translation import ngettext, to_locale

from apps.core.errors import Invalid
from apps.core.languages import active
from apps.core.text import fold

# The length that RFC 5646 asks every protocol to allow.
MAX_TAG_LENGTH: Final = 35
UNKNOWN: Final = "und"

_TAG: Final = re.compile(
    r"(?P<language>[a-z]{2,3}(?:-[a-z]{3})?)"
    r"(?P<script>-[a-z]{4})?"
    r"(?P<region>-[a-z]{2}|-[0-9]{3})?"
    r"(?P<rest>(?:-[a-z0-9]{5,8}|-[0-9][a-z0-9]{3})*(?:-[a-z0-9](?:-[a-z0-9]{1,8})+)?)"
)
# "Undetermined", "no language", and the codes for private use, which X gives to a post of links.
_NO_LANGUAGE: Final = re.compile(r"und|zxx|q[a-t][a-z]")
# Withdrawn codes, which X and Android still use.
_RENAMED: Final = {"in": "id", "iw": "he", "ji": "yi"}
# Offered beside the plain languages, since fonts or voices tell them apart.
_VARIETIES: Final = ("pt-BR", "pt-PT", "zh-Hans", "zh-Hant")


def clean_language(raw: str, *, field: str = "language") -> str | None:
    """The tag in its usual spelling, or None if it says that the language is unknown."""
    tag = _spelled(raw) if len(raw) <= MAX_TAG_LENGTH else None
    if tag is None:
        message = ngettext(
            "Give a language tag, such as de or pt-BR, of at most %(limit)d character.",
            "Give a language tag, such as de or pt-BR, of at most %(limit)d characters.",
            MAX_TAG_LENGTH,
        )
        raise Invalid(field, message % {"limit": MAX_TAG_LENGTH})
    return tag or None


def language_if_valid(raw: str | None) -> str | None:
    """For an archive, in which a faulty tag must not cost its post."""
    return (_spelled(raw) or None) if raw and len(raw) <= MAX_TAG_LENGTH else None


def base_language(tag: str) -> str:
    """`pt` for `pt-BR`."""
    return tag.partition("-")[0]


def language_choices(*also: str | None) -> list[tuple[str, str]]:
    """Tags with their names in the reader's language. `also` come first, listed or not."""
    names = _names(active())
    tags = filter(None, map(language_if_valid, also))
    first = {tag: names.get(tag) or _with_tag(names, tag) for tag in tags}
    return list((first | names).items())


@lru_cache(maxsize=256)
def _spelled(raw: str) -> str | None:
    """Empty for an unknown language, and None for what is no tag."""
    if not raw:
        return ""
    match = _TAG.fullmatch(raw.lower().replace("_", "-")) if raw.isascii() else None
    if match is None:
        return None
    language, script, region, rest = match.groups("")
    if _NO_LANGUAGE.fullmatch(language):
        return ""
    return _RENAMED.get(language, language) + script.title() + region.upper() + rest


def _with_tag(names: dict[str, str], tag: str) -> str:
    name = names.get(base_language(tag))
    return f"{name} ({tag})" if name else tag


@cache
def _names(reader_language: str) -> dict[str, str]:
    """The languages that have a two-letter code or a locale in CLDR, sorted by name."""
    from babel import Locale, localedata  # noqa: PLC0415

    locale, with_locale = Locale.parse(to_locale(reader_language)), localedata.locale_identifiers()
    names = {
        code: name
        for code, name in locale.languages.items()
        if code.isalpha() and (len(code) == 2 or code in with_locale)
    }
    for tag in _VARIETIES:
        names[tag] = Locale.parse(tag, sep="-").get_display_name(locale)
    return dict(sorted(names.items(), key=lambda item: fold(item[1])))
