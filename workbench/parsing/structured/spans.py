"""Facts about a whole path, which no lattice state could remember."""

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.parsing.structured import sheet
from workbench.parsing.structured.lattice import PART, TAG
from workbench.parsing.structured.sheet import Value, extended, size_of
from workbench.parsing.structured.states import VERB

_ANCHORS = (
    *("before", "first", "before_head", "head", "after_head", "last", "after"),
    *("verb", "after_verb", "lexical_verb", "after_lexical_verb", "opening", "closing"),
    *("earlier_verb", "before_earlier_verb", "later_verb", "before_later_verb"),
)
_STRETCHES = ("pre_subject", "modifiers", "tail", "gap", "predicate")
_OF_ANCHOR = {"word": Value.TERM, "tag": Value.TAG, "shape": Value.TERM}
_OF_STRETCH = {
    "length": Value.SIZE,
    "first_phrases": Value.OUTLINE,
    "last_phrases": Value.OUTLINE,
    "first_clauses": Value.OUTLINE,
    "last_clauses": Value.OUTLINE,
    "free_verbs": Value.COUNT,
    "open_clauses": Value.COUNT,
    "commas": Value.COUNT,
    "unpaired": Value.OUTLINE,
}
SPAN_COLUMNS = {
    "nothing": Value.COUNT,
    "subjects": Value.COUNT,
    **{f"{anchor}.{fact}": value for anchor in _ANCHORS for fact, value in _OF_ANCHOR.items()},
    **{f"{part}.{fact}": value for part in _STRETCHES for fact, value in _OF_STRETCH.items()},
}
SPAN_WIDTH = len(SPAN_COLUMNS)

_SHAPE = list(sheet.COLUMNS).index("shape")
_ANCHOR_WIDTH, _STRETCH_WIDTH = len(_OF_ANCHOR), len(_OF_STRETCH)
_NOWHERE = -9


@kernel
def describe_span(
    rows: NDArray[np.uint16],
    landmarks: NDArray[np.int64],
    path: NDArray[np.int32],
    placement: NDArray[np.int64],
    facts: NDArray[np.uint16],
) -> None:
    """Fill `facts`, which are 0. A sentence without a subject is all predicate."""
    words = len(rows) - 1
    seen = np.empty(words, np.int64)
    verb = _NOWHERE
    for word in range(words):
        seen[word] = rows[word, sheet.MARK] or landmarks[path[word + 1, TAG]]
        if path[word + 1, PART] == VERB:
            verb = word
    first, end, head = placement[0], placement[1], placement[2]
    if head < 0:
        first = end = head = _NOWHERE
    lexical = verb
    for word in range(verb + 1, words if verb >= 0 else 0):
        if seen[word] not in (0, sheet.NONFINITE) or word > lexical + 2:
            break
        if seen[word]:
            lexical = word
    earlier = later = _NOWHERE
    for word in range(words):
        if seen[word] == sheet.FINITE:
            if word < end:
                earlier = word
            elif word > verb and later < 0:
                later = word
    facts[1], column = head >= 0, 2
    for word in (
        *(first - 1, first, head - 1, head, head + 1, end - 1, end),
        *(verb, verb + 1, lexical, lexical + 1, 0, words - 1),
        *(earlier, earlier - 1, later, later - 1),
    ):
        if 0 <= word < words:
            facts[column], facts[column + 1] = rows[word, sheet.WORD], path[word + 1, TAG]
            facts[column + 2] = rows[word, _SHAPE]
        column += _ANCHOR_WIDTH
    gap_end, rest = (verb, verb + 1) if verb >= 0 else (end, max(end, 0))
    for low, high in ((0, first), (first, head), (head + 1, end), (end, gap_end), (rest, words)):
        if low < high:
            _describe_stretch(seen[low:high], facts[column:])
        column += _STRETCH_WIDTH


@kernel
def _describe_stretch(seen: NDArray[np.int64], facts: NDArray[np.uint16]) -> None:
    first_phrases = last_phrases = first_clauses = last_clauses = 0
    free = waiting = commas = quotes = depth = 0
    for index, landmark in enumerate(seen):
        first_phrases = extended(first_phrases, seen[-1 - index], sheet.PHRASE_LANDMARKS)
        first_clauses = extended(first_clauses, seen[-1 - index], sheet.CLAUSE_LANDMARKS)
        last_phrases = extended(last_phrases, landmark, sheet.PHRASE_LANDMARKS)
        last_clauses = extended(last_clauses, landmark, sheet.CLAUSE_LANDMARKS)
        if landmark in (sheet.SUBORDINATOR, sheet.RELATIVE):
            waiting += 1
        elif landmark == sheet.FINITE:
            free, waiting = free + (waiting == 0), max(waiting - 1, 0)
        commas += landmark == sheet.COMMA
        quotes += landmark == sheet.QUOTE
        depth += (landmark == sheet.OPENING_BRACKET) - (landmark == sheet.CLOSING_BRACKET)
    facts[0], facts[1], facts[2] = size_of(len(seen)), first_phrases, last_phrases
    facts[3], facts[4] = first_clauses, last_clauses
    for column, count in enumerate((free, waiting, commas), 5):
        facts[column] = min(count, sheet.MOST_COUNTED)
    bracket = sheet.OPENING_BRACKET if depth > 0 else sheet.CLOSING_BRACKET
    facts[8] = bracket if depth else sheet.QUOTE * (quotes & 1)
