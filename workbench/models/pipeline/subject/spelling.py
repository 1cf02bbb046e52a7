"""What a word's characters alone say of it, in any script, and how such terms are numbered."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from workbench.lexicon.lexicon import plain
from workbench.models.linear.templates import MAX_TERMS, RESERVED_TERMS
from workbench.models.pipeline.subject import feature_matrix

SPELLINGS = {"``": '"', "''": '"', "–": "--", "-LRB-": "(", "-RRB-": ")", "«": '"', "»": '"'}
"""Other ways to write a punctuation mark."""
RARE = RESERVED_TERMS.index("(rare)")
LONGEST_TERM = 30
NUMBER = re.compile(r"\d+")
"""Every number is read as 0."""

_LEAST_OCCURRENCES = 2  # A rarer term stands for those that parsing will meet for the first time.
_RUN = re.compile(r"(.)(?=\1)")
_LONGEST_SHAPE = 5
_MARKS = {
    character: mark
    for characters, mark in (
        (",，、،፣", feature_matrix.COMMA),
        (":;：；؛", feature_matrix.COLON),
        ('"„「」『』', feature_matrix.QUOTE),
        ("-", feature_matrix.DASH),
        (".!?。！？।॥؟۔։።", feature_matrix.STOP),
        ("([{（《〈【", feature_matrix.OPENING_BRACKET),
        (")]}）》〉】", feature_matrix.CLOSING_BRACKET),
    )
    for character in characters
}
_MARK_CHARACTERS = "".join(_MARKS)


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        category = unicodedata.category(character := chr(code))
        self[code] = "X" if category == "Lu" else "x" if category[0] in "LM" else character
        return self[code]


_SHAPES = _Shapes()


def shape_of(word: str) -> str:
    """`Xx` for “London”. A script without capitals has only `x`."""
    if word.islower() and word.isalpha():
        return "x"
    if word.isascii() and word.isalpha() and word.istitle():
        return "Xx"[: len(word)]
    return _RUN.sub("", word.translate(_SHAPES))[:_LONGEST_SHAPE]


def mark_of(word: str) -> int:
    """The landmark that a punctuation mark is, or else 0. A lone hyphen mostly joins two words."""
    if word.isalpha():
        return 0
    word = SPELLINGS.get(word) or plain(word)
    return _MARKS[word[0]] if word not in ("", "-") and not word.strip(_MARK_CHARACTERS) else 0


def with_recurring(terms: Sequence[str], counts: Counter[str]) -> list[str]:
    """The terms, followed by the new ones that recur. No number changes, so weights stay valid."""
    recurring = (term for term, count in counts.most_common() if count >= _LEAST_OCCURRENCES)
    return list(dict.fromkeys((*terms, *recurring)))[:MAX_TERMS]
