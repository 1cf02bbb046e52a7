"""Features of a whole parse, which the lattice cannot see: a row for each path of a shortlist."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.names import Route
from workbench.models.linear.templates import (
    COUNT_NAMES,
    MOST_COUNTED,
    SIZE_NAMES,
    Attribute,
    NameList,
)
from workbench.models.parse import Parse
from workbench.models.pipeline.subject import feature_matrix
from workbench.models.pipeline.subject.decoder import Shortlists
from workbench.models.pipeline.subject.feature_matrix import (
    AHEAD,
    BEHIND,
    CANDIDATES,
    CLAUSE_LANDMARKS,
    CLOSING_BRACKET,
    COMMA,
    COORDINATOR,
    FINITE,
    GUESS,
    MARK,
    NONFINITE,
    OPENING_BRACKET,
    PHRASE_LANDMARKS,
    QUOTE,
    RELATIVE,
    SHAPE,
    SUBORDINATOR,
    WORD,
    size_of,
)
from workbench.models.pipeline.subject.states import wide

_WORDS = {
    "before": "word before the subject",
    "first": "first word",
    "head": "head",
    "last": "last word of the subject",
    "after": "word after the subject",
    "verb": "verb",
    "past_verb": "word after the verb",
    "full_verb": "last of its verbs",
    "earlier_verb": "earlier main verb",
    "later_verb": "later main verb",
    "final": "last word of the sentence",
}
_OF_A_WORD = {
    "word": Attribute("{}", NameList.TERMS),
    "tag": Attribute("{}", NameList.FINE_TAGS),
    "shape": Attribute("shape of {}", NameList.TERMS),
    "candidates": Attribute("candidates of {}", NameList.TAG_SETS),
}
_STRETCHES = {
    "opening": "before the subject",
    "subject": "in the subject",
    "tail": "after the head",
    "gap": "between subject and verb",
    "rest": "after the verb",
}
_OF_A_STRETCH = {
    "length": Attribute("words {}", SIZE_NAMES),
    "phrases": Attribute("phrases {}", AHEAD),
    "clauses": Attribute("clauses {}", AHEAD),
    "ending": Attribute("last phrases {}", BEHIND),
    "verbs": Attribute("main verbs {}", COUNT_NAMES, structural=True),
    "verbless": Attribute("clauses without a verb {}", COUNT_NAMES, structural=True),
    "unpaired": Attribute("unpaired brackets and quotes {}", COUNT_NAMES, structural=True),
    "commas": Attribute("commas {}", COUNT_NAMES, structural=True),
    "joined": Attribute("coordinators {}", COUNT_NAMES, structural=True),
    "unusual": Attribute("unusual tags {}", COUNT_NAMES),
}
COLUMNS = {
    f"{place}.{name}": attribute._replace(label=attribute.label.format(where))
    for places, attributes in ((_WORDS, _OF_A_WORD), (_STRETCHES, _OF_A_STRETCH))
    for place, where in places.items()
    for name, attribute in attributes.items()
}
_WORD_WIDTH, _STRETCH_WIDTH, _WIDTH = len(_OF_A_WORD), len(_OF_A_STRETCH), len(COLUMNS)
_FIRST_STRETCH = len(_WORDS) * _WORD_WIDTH
_VERB_GROUP = 2  # the most words between two verbs of a group, as in “has not yet been”


def named_places(parse: Parse, landmarks: NDArray[np.int64]) -> dict[Route, int]:
    """Where the words are that an explanation may quote, given the landmark of each word's tag."""
    first, end = parse.subject or (0, 0)
    verbs = (at for at in range(end, len(parse.words)) if FINITE <= landmarks[at] <= NONFINITE)
    places = {"final": len(parse.words) - 1}
    if (verb := next(verbs, None)) is not None:
        places |= {"verb": verb, "past_verb": verb + 1}
    if parse.head is not None:
        places |= {"head": parse.head, "first": first, "last": end - 1}
        places |= {"before": first - 1, "after": end}
    return {(name,): word for name, word in places.items()}


@kernel
def describe_paths(
    matrix: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    shortlists: Shortlists,
    landmarks: NDArray[np.int64],
) -> NDArray[np.uint16]:
    """A row of `COLUMNS` for each path. Without a subject, the verb is the sentence's first."""
    table = np.zeros((len(shortlists.gammas), _WIDTH), np.uint16)
    tags, marks = np.empty(len(matrix), np.int64), np.empty(len(matrix), np.int64)
    for sentence in range(len(bounds)):
        low, high = bounds[sentence, 0], bounds[sentence, 1]
        for path in range(shortlists.bounds[sentence], shortlists.bounds[sentence + 1]):
            for row in range(low, high):
                tags[row - low] = tag = shortlists.tags[row, path - shortlists.bounds[sentence]]
                marks[row - low] = matrix[row, MARK] or landmarks[tag]
            _describe_path(table[path], matrix[low:high], tags, marks, shortlists.placements[path])
    return table


@inner
def _describe_path(
    features: NDArray[np.uint16],
    rows: NDArray[np.uint16],
    tags: NDArray[np.int64],
    marks: NDArray[np.int64],
    placement: NDArray[np.int64],
) -> None:
    words, head = len(rows), placement[2]
    first, end = max(placement[0], 0), max(placement[1], 0)
    verb = end
    while verb < words and not FINITE <= marks[verb] <= NONFINITE:
        verb += 1
    full = verb
    for word in range(verb + 1, words):
        if marks[word] == NONFINITE and word <= full + 1 + _VERB_GROUP:
            full = word
        elif marks[word]:
            break
    stretches = (wide(0), first), (first, end), (head + 1, end), (end, verb), (verb + 1, words)
    earlier = later = -1
    for place, (low, high) in enumerate(stretches):
        own = features[_FIRST_STRETCH + place * _STRETCH_WIDTH :]
        later = _describe_stretch(own, rows, tags, marks, low, high)
        earlier = earlier if place else later
    after = end if end else -1
    places = first - 1, first, head, end - 1, after, verb, verb + 1, full, earlier, later, words - 1
    for place, word in enumerate(places):
        if 0 <= word < words:
            own = features[place * _WORD_WIDTH :]
            own[0], own[1] = rows[word, WORD], tags[word]
            own[2], own[3] = rows[word, SHAPE], rows[word, CANDIDATES]


@inner
def _describe_stretch(
    features: NDArray[np.uint16],
    rows: NDArray[np.uint16],
    tags: NDArray[np.int64],
    marks: NDArray[np.int64],
    low: int,
    high: int,
) -> int:
    """Fill in the features of these words. Returns the last main verb among them, or -1."""
    phrases = clauses = ending = verbs = verbless = depth = quotes = commas = joined = unusual = 0
    last_verb = -1
    for word in range(low, high):
        mark, mirrored = int(marks[word]), marks[low + high - 1 - word]
        phrases = feature_matrix.extended(phrases, mirrored, PHRASE_LANDMARKS)
        clauses = feature_matrix.extended(clauses, mirrored, CLAUSE_LANDMARKS)
        ending = feature_matrix.extended(ending, mark, PHRASE_LANDMARKS)
        if mark == FINITE and not verbless:
            verbs, last_verb = verbs + 1, word
        verbless = max(verbless + (SUBORDINATOR <= mark <= RELATIVE) - (mark == FINITE), 0)
        depth += (mark == OPENING_BRACKET) - (mark == CLOSING_BRACKET)
        quotes ^= mark == QUOTE
        commas += mark == COMMA
        joined += mark == COORDINATOR
        unusual += tags[word] != rows[word, GUESS]
    features[0], features[1] = size_of(high - low), phrases
    features[2], features[3] = clauses, ending
    for place, count in enumerate((verbs, verbless, abs(depth) + quotes, commas, joined, unusual)):
        features[4 + place] = min(count, MOST_COUNTED)
    return last_verb
