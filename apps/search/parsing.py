"""Read what was typed into the search box."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Final

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from apps.core.errors import Invalid
from apps.core.text import clean_line, fold, fold_tag
from apps.core.text.spans import find_spans
from apps.core.text.words import words_of
from apps.search.expressions import (
    AllOf,
    Among,
    AnyOf,
    Days,
    Node,
    Not,
    ParsedQuery,
    Tag,
    leaves,
    needs_a_term,
)
from apps.search.operators import ONE_DAY, read_operator
from apps.search.terms import Phrase

# Room for a whole tweet with a link in it.
MAX_QUERY_LENGTH: Final = 400
MAX_QUERY_PARTS: Final = 60
# The index can skip ahead for what must be there, but has to read all of what must not.
MAX_EXCLUSIONS: Final = 10
# Each is read by a call of its own, and nobody can follow more.
MAX_BRACKET_DEPTH: Final = 10

QUOTES: Final = re.compile('["“”„‟«»＂「」『』]')
# A quote that is never closed runs to the end, and so does a bracket.
_PART: Final = re.compile(r'([-−－]?)(?:(\()|"([^"]*)"?|([^\s"]+))')
_PREFIX: Final = re.compile(r"[^*＊]*[^*＊][*＊]")
_NOTHING: Final = AllOf(())


def clean_query(raw: str) -> str:
    line = clean_line(raw, limit=MAX_QUERY_LENGTH, field="q")
    if not line:
        raise Invalid("q", _("Type something to search for."))
    return line


def parse_query(raw: str) -> ParsedQuery:
    """Raises `Invalid` with a sentence that says what to change."""
    query = ParsedQuery()
    days = []
    for part in _read_group(_tokens(QUOTES.sub('"', clean_query(raw)))):
        match part:
            case Days():
                days.append(part)
            case Not(Days()):
                raise Invalid("q", _("A date cannot be excluded. Use since: or until: alone."))
            case Among(name) | Not(Among(name)):
                if name == "comments":
                    query.comments = isinstance(part, Among)
                else:
                    query.scopes[name] = isinstance(part, Among)
            case _:
                query.parts.append(part)
    query.since, query.until = _shared_days(days)
    _check(query)
    return query


def _tokens(text: str) -> Iterator[Node | str]:
    """Nodes, and between them the signs `(`, `-(`, `)` and `OR`."""
    depth = 0
    for minus, bracket, quoted, bare in _PART.findall(text):
        if bracket:
            depth += 1
            if depth > MAX_BRACKET_DEPTH:
                message = ngettext(
                    "Put at most %(count)d bracket inside another.",
                    "Put at most %(count)d brackets inside each other.",
                    MAX_BRACKET_DEPTH,
                )
                raise Invalid("q", message % {"count": MAX_BRACKET_DEPTH})
            yield "-(" if minus else "("
        elif bare == "OR" and not minus:
            yield "OR"
        else:
            word = bare.rstrip(")")
            node = _read_word(word, excluded=bool(minus)) if bare else _phrase(quoted, exact=True)
            yield _excluded(node) if minus else node
            closed = min(depth, len(bare) - len(word))
            depth -= closed
            yield from ")" * closed


def _read_group(tokens: Iterator[Node | str]) -> list[Node]:
    """All that must hold, up to the closing bracket. OR binds tighter than a space does."""
    parts: list[Node] = []
    awaits_other = False
    for token in tokens:
        if token == ")":
            break
        if token == "OR" and parts and not awaits_other:
            awaits_other = True
            continue
        node = _read_sign(token, tokens) if isinstance(token, str) else token
        if node != _NOTHING:
            parts.append(_either(parts.pop(), node) if awaits_other else node)
            awaits_other = False
    if awaits_other:
        parts.append(_phrase("OR"))
    return [each for part in parts for each in (part.parts if isinstance(part, AllOf) else [part])]


def _read_sign(sign: str, tokens: Iterator[Node | str]) -> Node:
    if sign == "OR":  # With nothing on one side it is a word, as in "Portland OR".
        return _phrase(sign)
    parts = _read_group(tokens)
    group = parts[0] if len(parts) == 1 else AllOf(tuple(parts))
    return _excluded(group) if sign == "-(" else group


def _read_word(word: str, *, excluded: bool) -> Node:
    if operator := read_operator(fold(word), excluded=excluded):
        return operator
    if _PREFIX.fullmatch(word):
        return _phrase(word, prefix=True)
    for span in find_spans(word):
        if span.kind == "hashtag" and not words_of(word[: span.start] + word[span.end :]):
            return Tag(fold_tag(span.value))
    return _phrase(word)


def _phrase(text: str, *, exact: bool = False, prefix: bool = False) -> Node:
    words = tuple(words_of(text))
    return Phrase(words, exact=exact, prefix=prefix) if words else _NOTHING


def _excluded(node: Node) -> Node:
    return node if node == _NOTHING else Not(node)


def _either(first: Node, second: Node) -> AnyOf:
    if not (needs_a_term(first) and needs_a_term(second)):
        raise Invalid("q", _("An exclusion cannot be one side of OR. Put it on its own."))
    return AnyOf((*(first.parts if isinstance(first, AnyOf) else [first]), second))


def _shared_days(limits: list[Days]) -> tuple[date | None, date | None]:
    since = max((days.since for days in limits if days.since), default=None)
    ends = [
        days.until + ONE_DAY
        if days.pairs and Days(since=days.until, pairs=True) in limits
        else days.until
        for days in limits
        if days.until
    ]
    until = min(ends, default=None)
    if since and until and until <= since:
        raise Invalid(
            "q", _("No day is left between these dates. The end must come after the start.")
        )
    return since, until


def _check(query: ParsedQuery) -> None:
    found = list(leaves(AllOf(tuple(query.parts))))
    wanted = sum(is_wanted for _leaf, is_wanted in found)
    if any(isinstance(leaf, Days | Among) for leaf, _is_wanted in found):
        message = _("A date, or a filter like in:bookmarks, holds for all. Put it on its own.")
        raise Invalid("q", message)
    if not query.needs_a_term and not any(query.scopes.values()):
        raise Invalid("q", _("Add a word, an emoji, a #tag or from:name to look for."))
    if len(query.only_authors) > 1:
        raise Invalid("q", _("A post has one author, so use from: only once, or put OR between."))
    if wanted > MAX_QUERY_PARTS:
        message = ngettext(
            "Search for at most %(count)d word, phrase or tag at once.",
            "Search for at most %(count)d words, phrases and tags at once.",
            MAX_QUERY_PARTS,
        )
        raise Invalid("q", message % {"count": MAX_QUERY_PARTS})
    if len(found) - wanted > MAX_EXCLUSIONS:
        message = ngettext(
            "Exclude at most %(count)d thing at once.",
            "Exclude at most %(count)d things at once.",
            MAX_EXCLUSIONS,
        )
        raise Invalid("q", message % {"count": MAX_EXCLUSIONS})
