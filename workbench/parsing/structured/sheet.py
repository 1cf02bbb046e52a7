"""The sheet: a row of facts for each word, with blank rows between sentences.

Some facts come with the word. The rest describe its surroundings, and kernels fill them in.
"""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel


class Value(Enum):
    """How a fact's number is read."""

    TERM = auto()
    TAG = auto()
    COUNT = auto()
    SIZE = auto()
    OUTLINE = auto()


COLUMNS = {
    "nothing": Value.COUNT,
    "word": Value.TERM,
    "suffix": Value.TERM,
    "short_suffix": Value.TERM,
    "prefix": Value.TERM,
    "shape": Value.TERM,
    "candidates": Value.TERM,
    "mark": Value.OUTLINE,
    "guess": Value.TAG,
    "position": Value.SIZE,
    "words_left": Value.SIZE,
    "phrases_behind": Value.OUTLINE,
    "phrases_ahead": Value.OUTLINE,
    "clauses_behind": Value.OUTLINE,
    "clauses_ahead": Value.OUTLINE,
    "verb_behind": Value.TERM,
    "verb_ahead": Value.TERM,
    "verb_tag_behind": Value.TAG,
    "verb_tag_ahead": Value.TAG,
    "free_verbs_behind": Value.COUNT,
    "free_verbs_ahead": Value.COUNT,
    "enclosure": Value.OUTLINE,
    "opening_tag": Value.TAG,
    "closing_word": Value.TERM,
}
MARK, GUESS, _POSITION, _WORDS_LEFT, _PHRASES, _, _CLAUSES, _, _VERB, _ = range(7, 17)
_VERB_TAG, _, _FREE_VERBS, _, _ENCLOSURE, _OPENING_TAG, _CLOSING_WORD = range(17, len(COLUMNS))
WORD = 1

OPTIONS = 8
"""The most fine tags that a word may have. The last place is kept for a tag that is given."""
TAGS = len(COLUMNS)  # the first of the word's candidate tags; 0 is none
COSTS = TAGS + OPTIONS  # the first of their negative log shares in the lexicon
COST_UNIT = 0.001
WIDTH = COSTS + OPTIONS
PADDING = 2

LANDMARKS = (
    *("nothing", "finite verb", "verb", "subordinator", "relative", "coordinator", "preposition"),
    *("nominal", "comma", "stop", "colon", "dash", "quote", "opening bracket", "closing bracket"),
)
"""What an outline is made of: four of these at most, the nearest in its lowest four bits."""
FINITE, NONFINITE, SUBORDINATOR, RELATIVE, COORDINATOR, PREPOSITION, NOMINAL = range(1, 8)
COMMA, STOP, COLON, DASH, QUOTE, OPENING_BRACKET, CLOSING_BRACKET = range(8, 15)
PHRASE_LANDMARKS = 0xFFFE
CLAUSE_LANDMARKS = PHRASE_LANDMARKS & ~(1 << NONFINITE | 1 << PREPOSITION | 1 << NOMINAL)

SIZES = (0, 1, 2, 3, 4, 6, 9, 14, 22)
"""The least number in each band of lengths."""
MOST_COUNTED = 3


@kernel
def size_of(number: int) -> int:
    band = 0
    for least in SIZES[1:]:
        band += number >= least
    return band


@kernel
def extended(outline: int, landmark: int, wanted: int) -> int:
    """The outline with one more landmark, unless that is not wanted or repeats the last."""
    if wanted >> landmark & 1 and outline & 15 != landmark:
        return (outline << 4 | landmark) & 0xFFFF
    return outline


@kernel
def describe_surroundings(
    sheet: NDArray[np.uint16], first: int, end: int, landmarks: NDArray[np.int64]
) -> None:
    """Fill in what the guessed tags say of the words on either side of each."""
    for ahead in range(2):
        phrases = clauses = verb = verb_tag = free = waiting = 0
        for step in range(end - first + 1):
            row = end - step if ahead else first + step
            sheet[row, _PHRASES + ahead], sheet[row, _CLAUSES + ahead] = phrases, clauses
            sheet[row, _VERB + ahead], sheet[row, _VERB_TAG + ahead] = verb, verb_tag
            sheet[row, _FREE_VERBS + ahead] = min(free, MOST_COUNTED)
            landmark = sheet[row, MARK] or landmarks[sheet[row, GUESS]]
            phrases = extended(phrases, landmark, PHRASE_LANDMARKS)
            clauses = extended(clauses, landmark, CLAUSE_LANDMARKS)
            if landmark in (FINITE, NONFINITE):
                verb, verb_tag = sheet[row, WORD], sheet[row, GUESS]
            # A finite verb is free unless a word that opens a clause accounts for it.
            if landmark in (SUBORDINATOR, RELATIVE):
                free, waiting = (max(free - 1, 0), 0) if ahead else (free, waiting + 1)
            elif landmark == FINITE:
                free, waiting = free + (waiting == 0), max(waiting - 1, 0)
    quoted = depth = 0
    for row in range(first, end + 1):
        sheet[row, _POSITION], sheet[row, _WORDS_LEFT] = size_of(row - first), size_of(end - row)
        sheet[row, _ENCLOSURE] = OPENING_BRACKET if depth else QUOTE * quoted
        sheet[row, _OPENING_TAG] = sheet[first, GUESS]
        sheet[row, _CLOSING_WORD] = sheet[end - 1, WORD]
        mark = sheet[row, MARK]
        quoted ^= mark == QUOTE
        depth = max(depth + (mark == OPENING_BRACKET) - (mark == CLOSING_BRACKET), 0)
