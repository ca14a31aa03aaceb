"""Make spellings that people take for the same word compare equal."""

import unicodedata
from typing import Final

import regex

# In other scripts a mark makes another letter (й, が, Hindi's vowels), so only Latin loses them.
_LATIN_ACCENTS: Final = regex.compile(r"(?<=\p{Latin})\p{M}+")
# Unicode does not split these into a letter and an accent.
_FUSED_LETTERS: Final = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i", "æ": "ae", "œ": "oe"}
)


def fold(text: str) -> str:
    """Fold case, width and Latin accents."""
    if text.isascii():
        return text.lower()
    # Folding case can undo the decomposition, and decomposing can uncover capitals (ᴬ).
    split = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", split).translate(_FUSED_LETTERS))


def fold_tag(tag: str) -> str:
    """The form in which a hashtag, given with or without its #, is stored and looked up."""
    # Keyboards give either wave dash for one key, and a few ligatures unfold to several words.
    return "".join(fold(tag).removeprefix("#").replace("〜", "~").split())
