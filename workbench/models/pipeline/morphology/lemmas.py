"""The choice of each word's lemma, among those of training, of the dictionary and of edits."""

import bisect
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.steps import Steps
from workbench.corpus.folding import normalised
from workbench.models.linear.templates import SIZES
from workbench.models.linear.word_table import Questions, ranges
from workbench.models.pipeline.morphology.edits import Edit
from workbench.models.pipeline.morphology.readings import NEVER, OTHER_UPOS, Readings, sighting
from workbench.models.pipeline.morphology.words import (
    LEMMA_DECISION,
    Decide,
    TaggedWords,
    distinct,
)
from workbench.models.pipeline.spans.decisions import best_options

_SETTLED = 3  # A word that had one lemma so often, and no other, is given no choice.
_MOST_EDITS = 12
_SUGGESTED, _USUAL = 1.0, 2.0
"""The priors of the dictionary's lemma and of the word's usual one, which stand without weights."""


class _Candidate(NamedTuple):
    lemma: str
    prior: float = 0.0
    slots: tuple[int, ...] = ()  # in the order of `LEMMA_SLOTS`


def choose_lemmas(
    words: TaggedWords, upos: Sequence[str], feats: Sequence[str], decide: Decide
) -> Steps[list[str]]:
    cases, numbers = distinct(zip(words.folds, words.forms, upos, feats, strict=True))
    lists = [_candidates(words, words.readings[fold], *case) for fold, *case in cases]
    lemmas = [lists[number][0].lemma for number in numbers.tolist()]
    rivals = [candidate for own in lists if len(own) > 1 for candidate in own]
    if not rivals:
        return lemmas
    sizes = np.array([len(own) if len(own) > 1 else 0 for own in lists], np.int32)
    ends = np.cumsum(sizes, dtype=np.int32)
    asked = np.flatnonzero(sizes[numbers])
    counts = sizes[numbers[asked]]
    options = ranges(ends[numbers[asked]] - counts, ends[numbers[asked]])
    values = np.array([candidate.slots for candidate in rivals], np.int32)[options]
    priors = np.array([candidate.prior for candidate in rivals], np.float32)[options, None]
    slots = np.ascontiguousarray(np.vstack([np.repeat(words.rows[asked], counts), values.T]))
    questions = Questions(slots, np.append(0, np.cumsum(counts, dtype=np.int64)), priors)
    offered = [rivals[option].lemma for option in options.tolist()]
    scores = yield from decide(LEMMA_DECISION, questions, asked, offered)
    for word, option in zip(asked, best_options(scores[:, 0], questions.bounds), strict=True):
        lemmas[word] = offered[option]
    return lemmas


def _candidates(
    words: TaggedWords, readings: Readings, form: str, upos: str, feats: str
) -> list[_Candidate]:
    every = [(reading, count) for reading, count in readings.of(form) if reading.lemma]
    own = [(reading, count) for reading, count in every if reading.upos == upos]
    spelled = [(reading, count) for reading, count in own if reading.word == form]
    counts = Counter[str]()
    for reading, count in spelled or own:
        counts[reading.lemma or ""] += count
    if spelled and len(counts) == 1 and counts.total() >= _SETTLED:
        return [_Candidate(next(iter(counts)))]

    lower, written = readings.lower(form), normalised(form)
    suggested = words.dictionary.lemma(form, upos, feats)
    edits = dict[str, Edit | None].fromkeys((*counts, suggested, form, lower))
    edits |= dict.fromkeys(reading.lemma or "" for reading, _ in every)
    for edit in readings.edits_for(lower, upos)[:_MOST_EDITS]:
        edits[edit.apply(lower)] = edit
        if written != lower and len(written) == len(lower) and not edit.old_prefix:
            edits[edit.apply(written)] = edit
    edits.setdefault(written[:1].upper() + lower[1:], None)

    usual, lower_suggested = (
        max(counts, key=counts.__getitem__, default=""),
        readings.lower(suggested),
    )
    candidates = []
    for lemma, known_edit in edits.items():
        small = readings.lower(lemma)
        seen = sighting(counts, lemma)
        if seen <= NEVER and any(reading.lemma == lemma for reading, _ in every):
            seen = OTHER_UPOS
        as_lemma = readings.by_lemma.get(small)
        slots = (
            words.vocabulary.edit_number(known_edit or Edit.between(lower, small)),
            _casing(form, lemma, small),
            seen,
            any(reading.lemma == lemma and reading.feats == feats for reading, _ in own),
            2 + (upos in as_lemma) if as_lemma else bool(readings.of(small)),
            small == lower_suggested,
            words.dictionary.has(lemma),
            bisect.bisect(SIZES, len(lemma)) - 1,
        )
        prior = _SUGGESTED * (lemma == suggested) + _USUAL * (lemma == usual)
        candidates.append(_Candidate(lemma, prior, slots))
    return candidates


def _casing(form: str, lemma: str, small: str) -> int:
    """A place in `CASINGS`."""
    if lemma == small or not any(map(str.isupper, lemma)):
        return 0
    if any(map(str.isupper, lemma[1:])):
        return 3
    return 1 if form[:1].isupper() and not form.isupper() else 2
