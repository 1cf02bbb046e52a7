"""The feature matrix: a row of features for each word, with blank rows between sentences.

Some features come with the word. The rest describe its surroundings, and kernels fill them in.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel


class Value(Enum):
    """How a feature's number is read."""

    TERM = auto()
    TAG = auto()
    COUNT = auto()
    SIZE = auto()
    LANDMARK = auto()
    OUTLINE = auto()
    OUTLINE_BACK = auto()  # its nearest landmark is the last in the sentence


class Column(NamedTuple):
    value: Value
    name: str  # as users read it


OPTIONS = 8
"""The most fine tags that a word may have. The last place is kept for a tag that is given."""

COLUMNS = {
    "nothing": Column(Value.COUNT, ""),
    "word": Column(Value.TERM, "word"),
    "suffix": Column(Value.TERM, "ending"),
    "short_suffix": Column(Value.TERM, "last letters"),
    "last_letter": Column(Value.TERM, "last letter"),
    "prefix": Column(Value.TERM, "first letters"),
    "first_letter": Column(Value.TERM, "first letter"),
    "shape": Column(Value.TERM, "shape"),
    "candidates": Column(Value.TERM, "candidates"),
    "family": Column(Value.TERM, "other forms"),
    "mark": Column(Value.LANDMARK, "punctuation"),
    "guess": Column(Value.TAG, "tag"),
    "position": Column(Value.SIZE, "words before"),
    "words_left": Column(Value.SIZE, "words left"),
    "phrases_behind": Column(Value.OUTLINE_BACK, "phrases before"),
    "phrases_ahead": Column(Value.OUTLINE, "phrases after"),
    "clauses_behind": Column(Value.OUTLINE_BACK, "clauses before"),
    "clauses_ahead": Column(Value.OUTLINE, "clauses after"),
    "verb_behind": Column(Value.TERM, "last verb"),
    "verb_ahead": Column(Value.TERM, "next verb"),
    "verb_tag_behind": Column(Value.TAG, "last verb"),
    "verb_tag_ahead": Column(Value.TAG, "next verb"),
    "free_verbs_behind": Column(Value.COUNT, "main verbs before"),
    "free_verbs_ahead": Column(Value.COUNT, "main verbs after"),
    "enclosure": Column(Value.LANDMARK, "enclosed by"),
    "opening_tag": Column(Value.TAG, "sentence begins"),
    "closing_word": Column(Value.TERM, "sentence ends"),
    # The word's candidate tags, where 0 is none, and their negative log shares in the lexicon.
    **{f"tag {option}": Column(Value.TAG, "") for option in range(OPTIONS)},
    **{f"cost {option}": Column(Value.COUNT, "") for option in range(OPTIONS)},
}
_number = list(COLUMNS).index
WORD, SHAPE, MARK, GUESS = map(_number, ("word", "shape", "mark", "guess"))
TAGS, COSTS, WIDTH = _number("tag 0"), _number("cost 0"), len(COLUMNS)
_POSITION, _WORDS_LEFT, _ENCLOSURE = map(_number, ("position", "words_left", "enclosure"))
_OPENING_TAG, _CLOSING_WORD = map(_number, ("opening_tag", "closing_word"))
_PHRASES, _CLAUSES, _VERB, _VERB_TAG, _FREE_VERBS = (
    _number(f"{feature}_behind")
    for feature in ("phrases", "clauses", "verb", "verb_tag", "free_verbs")
)
COST_UNIT = 0.001
PADDING = 3  # The row after a sentence looks two ahead, and must not see the next.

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


@inner
def size_of(number: int) -> int:
    band = 0
    for least in SIZES[1:]:
        band += number >= least
    return band


@inner
def extended(outline: int, landmark: int, wanted: int) -> int:
    """The outline with one more landmark, unless that is not wanted or repeats the last."""
    grows = wanted >> landmark & (outline & 15 != landmark)
    return (outline << 4 * grows | landmark * grows) & 0xFFFF


@kernel
def describe_sentences(
    matrix: NDArray[np.uint16], bounds: NDArray[np.int64], landmarks: NDArray[np.int64]
) -> None:
    for sentence in range(len(bounds)):
        _describe_surroundings(matrix, bounds[sentence, 0], bounds[sentence, 1], landmarks)


@inner
def _describe_surroundings(
    matrix: NDArray[np.uint16], first: int, end: int, landmarks: NDArray[np.int64]
) -> None:
    """Fill in what the guessed tags say of the words on either side of each."""
    for ahead in range(2):
        phrases = clauses = verb = verb_tag = free = waiting = 0
        for step in range(end - first + 1):
            row = end - step if ahead else first + step
            matrix[row, _PHRASES + ahead], matrix[row, _CLAUSES + ahead] = phrases, clauses
            matrix[row, _VERB + ahead], matrix[row, _VERB_TAG + ahead] = verb, verb_tag
            matrix[row, _FREE_VERBS + ahead] = min(free, MOST_COUNTED)
            landmark = matrix[row, MARK] or landmarks[matrix[row, GUESS]]
            phrases = extended(phrases, landmark, PHRASE_LANDMARKS)
            clauses = extended(clauses, landmark, CLAUSE_LANDMARKS)
            if landmark in (FINITE, NONFINITE):
                verb, verb_tag = matrix[row, WORD], matrix[row, GUESS]
            # A finite verb is free unless a word that opens a clause accounts for it.
            if landmark in (SUBORDINATOR, RELATIVE):
                free, waiting = (max(free - 1, 0), 0) if ahead else (free, waiting + 1)
            elif landmark == FINITE:
                free, waiting = free + (waiting == 0), max(waiting - 1, 0)
    quoted = depth = 0
    for row in range(first, end + 1):
        matrix[row, _POSITION], matrix[row, _WORDS_LEFT] = size_of(row - first), size_of(end - row)
        matrix[row, _ENCLOSURE] = OPENING_BRACKET if depth else QUOTE * quoted
        matrix[row, _OPENING_TAG] = matrix[first, GUESS]
        matrix[row, _CLOSING_WORD] = matrix[end - 1, WORD]
        mark = matrix[row, MARK]
        quoted ^= mark == QUOTE
        depth = max(depth + (mark == OPENING_BRACKET) - (mark == CLOSING_BRACKET), 0)
