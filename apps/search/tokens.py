"""The one tokenizer, for indexing, queries and highlighting."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple

import regex

from apps.core.text import fold

# Longer words are compared by their start, which keeps every term small enough for an index.
MAX_WORD_LENGTH: Final = 64

# Stands for a space or punctuation between two characters of a script that needs neither, so
# that 東京 does not match 関東、京都.
GAP: Final = "_"

# Korean has spaces, but joins its particles to the word.
_UNSPACED: Final = r"""[
    [\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]
    && [\p{L}\p{Nl}]
]""".replace(" ", "").replace("\n", "")
_INVISIBLE: Final = r"\p{Default_Ignorable_Code_Point}"
_LETTER: Final = rf"[[\p{{Alphabetic}}\p{{N}}]--{_UNSPACED}--\p{{M}}--\p{{Extended_Pictographic}}]"
_PICTURE: Final = (
    r"[\p{Extended_Pictographic}\p{So}][\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
)
_TOKEN: Final = regex.compile(
    rf"""
    (?P<unspaced> {_UNSPACED} [\p{{M}}{_INVISIBLE}\uff9e\uff9f]* )  # with half-width voicing marks
    | [\#*0-9] \ufe0f? \u20e3                                       # a keycap
    | {_LETTER} [{_LETTER}\p{{M}}[{_INVISIBLE}--\u200b]]*
    | \p{{Regional_Indicator}}{{2}}                                 # a flag
    | {_PICTURE} (?: \u200d {_PICTURE} )*
    """,
    regex.VERBOSE | regex.VERSION1,
)
# What changes only the look: joiners, soft hyphens, skin tones, the stroke that stretches Arabic.
# Tag characters stay, as they tell Scotland's flag from that of Wales.
_IGNORED: Final = regex.compile(
    rf"[[{_INVISIBLE}\p{{Emoji_Modifier}}\u0640]--[\U000e0020-\U000e007f]]", regex.VERSION1
)
_ASCII_WORD: Final = re.compile(r"[a-z0-9]+")


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenize(text: str) -> Iterator[Token]:
    """Folded words, emoji and single characters of unspaced scripts, with their places."""
    unspaced_end = None
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match.lastgroup and unspaced_end not in (None, start):
            yield Token(GAP, start, start)
        unspaced_end = end if match.lastgroup else None
        for word in _folded(match[0]):
            yield Token(word, start, end)


def words_of(text: str) -> list[str]:
    """The words of `tokenize`. Most texts are ASCII, and for them this is ten times quicker."""
    if text.isascii():
        return [word[:MAX_WORD_LENGTH] for word in _ASCII_WORD.findall(text.lower())]
    return [token.word for token in tokenize(text)]


@lru_cache(maxsize=20_000)
def _folded(typed: str) -> tuple[str, ...]:
    """Folding can make several words of one character, such as ㍿ or ½."""
    words = (_IGNORED.sub("", match[0]) for match in _TOKEN.finditer(fold(typed)))
    return tuple(word[:MAX_WORD_LENGTH] for word in words if word)
