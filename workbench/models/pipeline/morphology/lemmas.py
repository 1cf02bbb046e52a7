"""The choice of each word's lemma, among those of training, of the dictionary and of edits."""

import bisect
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.steps import Steps
from workbench.corpus.folding import normalised
from workbench.models.linear.templates import SIZES
from workbench.models.linear.word_table import Indices, Questions, ranges
from workbench.models.pipeline.morphology.columns import LEMMA_SLOTS
from workbench.models.pipeline.morphology.edits import Edit
from workbench.models.pipeline.morphology.readings import NEVER, OTHER_UPOS, sighting
from workbench.models.pipeline.morphology.words import (
    LEMMA_DECISION,
    Decide,
    TaggedWords,
)
from workbench.models.pipeline.spans.decisions import best_options

_SETTLED = 3  # A word that had one lemma so often, and no other, is given no choice.
_MOST_EDITS = 12
_SUGGESTED, _USUAL = 1.0, 2.0
"""The priors of the dictionary's lemma and of the word's usual one, which stand without weights."""


class _Candidates(NamedTuple):
    """A word's possible lemmas. Unless there is a choice, they have no slots and no priors."""

    lemmas: tuple[str, ...]
    slots: Indices = np.empty((0, len(LEMMA_SLOTS)), np.int32)
    priors: tuple[float, ...] = ()


def choose_lemmas(
    words: TaggedWords, upos: Sequence[str], feats: Sequence[str], decide: Decide
) -> Steps[list[str]]:
    cases, numbers = words.by_case(_candidates, words.folds, words.forms, upos, feats)
    lemmas = np.array([case.lemmas[0] for case in cases], object)[numbers]
    sizes = np.array([len(case.priors) for case in cases], np.int32)
    if len(asked := np.flatnonzero(sizes[numbers])):
        counts, ends = sizes[numbers[asked]], np.cumsum(sizes, dtype=np.int32)[numbers[asked]]
        options, choices = ranges(ends - counts, ends), [case for case in cases if case.priors]
        values = np.concatenate([case.slots for case in choices])[options]
        priors = np.array([prior for case in choices for prior in case.priors], np.float32)
        offered = np.array([lemma for case in choices for lemma in case.lemmas], object)[options]
        slots = np.ascontiguousarray(np.vstack([np.repeat(words.rows[asked], counts), values.T]))
        bounds = np.append(0, np.cumsum(counts, dtype=np.int64))
        questions = Questions(slots, bounds, priors[options, None])
        scores = yield from decide(LEMMA_DECISION, questions, asked, offered.tolist())
        lemmas[asked] = offered[best_options(scores[:, 0], bounds)]
    return list(lemmas)


def _candidates(words: TaggedWords, fold: int, form: str, upos: str, feats: str) -> _Candidates:
    readings = words.readings[fold]
    every = [(reading, count) for reading, count in readings.of(form) if reading.lemma]
    own = [(reading, count) for reading, count in every if reading.upos == upos]
    spelled = [(reading, count) for reading, count in own if reading.word == form]
    counts = Counter[str]()
    for reading, count in spelled or own:
        counts[reading.lemma or ""] += count
    if spelled and len(counts) == 1 and counts.total() >= _SETTLED:
        return _Candidates(tuple(counts))

    lower, written = readings.lower(form), normalised(form)
    suggested = words.dictionary.lemma(form, upos, feats)
    edits = dict[str, Edit | None].fromkeys((*counts, suggested, form, lower))
    edits |= dict.fromkeys(reading.lemma or "" for reading, _ in every)
    for edit in readings.edits_for(lower, upos)[:_MOST_EDITS]:
        edits[edit.apply(lower)] = edit
        if written != lower and len(written) == len(lower) and not edit.old_prefix:
            edits[edit.apply(written)] = edit
    edits.setdefault(written[:1].upper() + lower[1:], None)
    if len(edits) == 1:
        return _Candidates(tuple(edits))

    usual, lower_suggested = (
        max(counts, key=counts.__getitem__, default=""),
        readings.lower(suggested),
    )
    values = []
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
        values.append(slots)
    priors = (_SUGGESTED * (lemma == suggested) + _USUAL * (lemma == usual) for lemma in edits)
    return _Candidates(tuple(edits), np.array(values, np.int32), tuple(priors))


def _casing(form: str, lemma: str, small: str) -> int:
    """A place in `CASINGS`."""
    if lemma == small or not any(map(str.isupper, lemma)):
        return 0
    if any(map(str.isupper, lemma[1:])):
        return 3
    return 1 if form[:1].isupper() and not form.isupper() else 2
