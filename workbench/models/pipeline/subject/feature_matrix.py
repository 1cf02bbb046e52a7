"""The feature matrix: a row of features for each word, with blank rows between sentences.

Some features come with the word. The rest describe its surroundings, and kernels fill them in.
"""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.templates import (
    COUNT_NAMES,
    MOST_COUNTED,
    SIZE_NAMES,
    SIZES,
    Attribute,
    NameList,
    Outline,
)

LANDMARKS = (
    *("nothing", "finite verb", "verb", "subordinator", "relative", "coordinator", "preposition"),
    *("nominal", "comma", "stop", "colon", "dash", "quote", "opening bracket", "closing bracket"),
)
"""What an outline is made of."""
FINITE, NONFINITE, SUBORDINATOR, RELATIVE, COORDINATOR, PREPOSITION, NOMINAL = range(1, 8)
COMMA, STOP, COLON, DASH, QUOTE, OPENING_BRACKET, CLOSING_BRACKET = range(8, 15)
PHRASE_LANDMARKS = 0xFFFE
CLAUSE_LANDMARKS = PHRASE_LANDMARKS & ~(1 << NONFINITE | 1 << PREPOSITION | 1 << NOMINAL)
AHEAD, BEHIND = Outline(LANDMARKS), Outline(LANDMARKS, backwards=True)

OPTIONS = 8
"""The most fine tags that a word may have. The last place is kept for a tag that is given."""
COST_UNIT = 0.001
PADDING = 3  # The row after a sentence looks two ahead, and must not see the next.

SPELLING_ATTRIBUTES = {
    "word": Attribute("word", NameList.TERMS),
    "suffix3": Attribute("last 3 letters", NameList.TERMS),
    "suffix2": Attribute("last 2 letters", NameList.TERMS),
    "suffix1": Attribute("last letter", NameList.TERMS),
    "prefix2": Attribute("first 2 letters", NameList.TERMS),
    "prefix1": Attribute("first letter", NameList.TERMS),
    "shape": Attribute("shape", NameList.TERMS),
}
_OF_A_TOKEN = {
    **SPELLING_ATTRIBUTES,
    "candidates": Attribute("candidates", NameList.TAG_SETS),
    "family": Attribute("other forms", NameList.TERMS),
    "mark": Attribute("punctuation", LANDMARKS),
    "guess": Attribute("tag", NameList.FINE_TAGS),
    "position": Attribute("words before", SIZE_NAMES),
    "words_left": Attribute("words left", SIZE_NAMES),
    "phrases_behind": Attribute("phrases before", BEHIND),
    "phrases_ahead": Attribute("phrases after", AHEAD),
    "clauses_behind": Attribute("clauses before", BEHIND),
    "clauses_ahead": Attribute("clauses after", AHEAD),
    "verb_behind": Attribute("last verb", NameList.TERMS),
    "verb_ahead": Attribute("next verb", NameList.TERMS),
    "verb_tag_behind": Attribute("last verb", NameList.FINE_TAGS),
    "verb_tag_ahead": Attribute("next verb", NameList.FINE_TAGS),
    "free_verbs_behind": Attribute("main verbs before", COUNT_NAMES, structural=True),
    "free_verbs_ahead": Attribute("main verbs after", COUNT_NAMES, structural=True),
    "enclosure": Attribute("enclosed by", LANDMARKS),
    "opening_tag": Attribute("sentence begins", NameList.FINE_TAGS),
    "closing_word": Attribute("sentence ends", NameList.TERMS),
    # The word's candidate tags, where 0 is none, and their negative log shares in the lexicon.
    **{f"tag {option}": Attribute("", NameList.FINE_TAGS) for option in range(OPTIONS)},
    **{f"cost {option}": Attribute("", ()) for option in range(OPTIONS)},
}
COLUMNS = {
    "always": Attribute("always", ("",)),  # It is 0 in every row, and so gives a bias.
    **{f"token.{name}": attribute for name, attribute in _OF_A_TOKEN.items()},
}


def _number(attribute: str) -> int:
    return list(COLUMNS).index(f"token.{attribute}")


WORD, SHAPE, CANDIDATES, MARK, GUESS = map(
    _number, ("word", "shape", "candidates", "mark", "guess")
)
TAGS, COSTS, WIDTH = _number("tag 0"), _number("cost 0"), len(COLUMNS)
_POSITION, _WORDS_LEFT, _ENCLOSURE = map(_number, ("position", "words_left", "enclosure"))
_OPENING_TAG, _CLOSING_WORD = map(_number, ("opening_tag", "closing_word"))
_PHRASES, _CLAUSES, _VERB, _VERB_TAG, _FREE_VERBS = (
    _number(f"{feature}_behind")
    for feature in ("phrases", "clauses", "verb", "verb_tag", "free_verbs")
)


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
