"""A message's search terms: those that a post would have, and who can find it, and where."""

from collections.abc import Iterable

from django.utils.translation import ngettext

from apps.core.errors import Invalid
from apps.core.text.words import words_of
from apps.search import terms
from apps.search.parsing import MAX_QUERY_PARTS, QUOTES, clean_query


def document(
    texts: Iterable[str], *, sender_id: int, conversation_id: int, reader_ids: Iterable[int]
) -> str:
    """With its readers among the terms, a search never reads other people's messages."""
    flags = [_within(conversation_id), *map(_read_by, reader_ids)]
    return terms.document(texts=texts, tags=(), author_id=sender_id, flags=flags)


def query(typed: str, *, reader_id: int, conversation_id: int | None) -> str | None:
    """Every word in any of its forms, and what is in quotes as it stands. None without a word."""
    phrases = []
    for place, piece in enumerate(QUOTES.split(clean_query(typed))):
        is_quoted = place % 2 == 1
        for part in [piece] if is_quoted else piece.split():
            if words := tuple(words_of(part)):
                phrases.append(terms.Phrase(words, exact=is_quoted))
    if len(phrases) > MAX_QUERY_PARTS:
        raise Invalid(
            "q",
            ngettext(
                "Search for %(count)d word at most.",
                "Search for %(count)d words at most.",
                MAX_QUERY_PARTS,
            )
            % {"count": MAX_QUERY_PARTS},
        )
    where = [_read_by(reader_id), *([_within(conversation_id)] if conversation_id else [])]
    return terms.all_of([*where, *map(terms.matching, phrases)]) if phrases else None


def _read_by(member_id: int) -> str:
    return f"'>{member_id}'"


def _within(conversation_id: int) -> str:
    return f"'<{conversation_id}'"
