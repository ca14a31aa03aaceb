"""Words as `tsvector` and `tsquery` literals, so PostgreSQL's parser and locale play no part.

A tweet's terms are its words with their positions, its tags, its author, and a number for each
pair of neighbouring words. No term can hold a quote or a backslash: the tokenizer drops them.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Final
from zlib import crc32

# The index knows no positions, so without pairs a phrase of common words would read every tweet
# that has them anywhere. Pairs share this many numbers, which keeps the index small; positions
# then weed out the few tweets that share a number by chance.
PAIR_NUMBERS: Final = 262_139


def document(*, words: Sequence[str], tags: Iterable[str], author_id: int) -> str:
    placed = [f"'{word}':{position}" for position, word in enumerate(words, 1)]
    return " ".join([*placed, *_pairs(words), *map(tagged, tags), written_by(author_id)])


def phrase(words: Sequence[str]) -> str:
    in_order = " <-> ".join(f"'{word}'" for word in words)
    return " & ".join([*_pairs(words), in_order])


def tagged(tag: str) -> str:
    return f"'#{tag}'"


def written_by(author_id: int) -> str:
    return f"'@{author_id}'"


def all_of(wanted: Iterable[str], *, but_not: Iterable[str]) -> str:
    return " & ".join([*wanted, *(f"!({term})" for term in but_not)])


def _pairs(words: Sequence[str]) -> list[str]:
    hashes = map(crc32, map(str.encode, words))
    return [f"'+{(first * 31 + second) % PAIR_NUMBERS:x}'" for first, second in pairwise(hashes)]
