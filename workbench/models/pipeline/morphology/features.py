"""The choice of each word's features, among the bundles that its UPOS had in training.

Each feature has a decision of its own, so rare bundles share the weights of common ones. The
bundles whose values are likeliest together are then scored again as wholes, beside the first
choices for the words that they may agree with.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.treebank import TreeWord, ud_tag
from workbench.models.linear.word_table import Indices, Questions
from workbench.models.pipeline.morphology.columns import AGREEING, BUNDLE_SLOTS
from workbench.models.pipeline.morphology.edits import Edit
from workbench.models.pipeline.morphology.readings import NEVER, NEW_WORD, sighting
from workbench.models.pipeline.morphology.vocabulary import (
    AGREES,
    FIRST_CLASH,
    NO_VALUE,
    NOTHING_SHARED,
    UNSEEN,
)
from workbench.models.pipeline.morphology.words import (
    BUNDLE_DECISION,
    VALUE_DECISION,
    Decide,
    TaggedWords,
)
from workbench.models.pipeline.spans.decisions import best_options

_SHORTLIST = len(BUNDLE_SLOTS["rank"].values)  # type: ignore[arg-type]
_MARGIN = 8.0  # A bundle whose score is so far behind the best is not scored again.
_TRUST = 0.6  # how much of its first score a bundle keeps
_RUN = 5_000  # words whose every bundle is scored at once


class _Evidence(NamedTuple):
    """What training and the dictionary say of a word with one UPOS."""

    sightings: dict[int, int]  # by each bundle that it had
    dictionary_edit: int
    usual: int  # its commonest bundle
    second: int
    of_lemma: int  # the commonest bundle of its lemma


def choose_features(words: TaggedWords, upos: Sequence[str], decide: Decide) -> Steps[list[str]]:
    tags = map(words.tagset.coarse.__getitem__, words.tags)
    offers, groups = words.by_case(_offer, tags, upos, words.named_words)
    cases, numbers = words.by_case(_evidence, words.folds, words.forms, upos)
    edits, *evidence = np.array([case[1:] for case in cases], np.int32)[numbers].T
    words.table["dictionary_edit"][words.rows] = edits
    value_scores = yield from _score_values(words, offers, groups, evidence, decide)
    bundles, scores = _shortlists(words, offers, groups, value_scores)
    chosen = words.table["feats"][words.rows] = bundles[:, 0].copy()

    asked = np.flatnonzero(scores[:, 1] > -_MARGIN)
    places, ranks = np.nonzero(scores[asked] > -_MARGIN)
    options = asked[places]
    rows, offered = words.rows[options], bundles[options, ranks]
    seen = np.array([case.sightings for case in cases], object)[numbers[options]]
    sightings = map(dict.get, seen, offered.tolist(), np.where(seen, NEVER, NEW_WORD).tolist())
    slots = [rows, offered, list(sightings), ranks]
    slots += [_agreement(words, offered, _neighbours(words, rows, name)) for name in AGREEING]
    bounds = np.searchsorted(places, np.arange(len(asked) + 1))
    priors = _TRUST * scores[options, ranks, None]
    questions = Questions(np.array(slots, np.int32), bounds, priors)
    rescored = yield from decide(BUNDLE_DECISION, questions, asked, ())
    chosen[asked] = offered[best_options(rescored[:, 0], bounds)]
    words.table["feats"][words.rows] = chosen
    return [words.vocabulary.bundles[number] for number in chosen.tolist()]


def _offer(words: TaggedWords, tag: str, upos: str, word: str) -> Indices:
    """The bundles that a treebank's word with this tag could have, or all if there is none."""
    coarse, names = words.tagset.coarse, words.vocabulary.bundles
    bundles = words.inventory.get(upos, [NO_VALUE])
    implied = (ud_tag(words.tagset, TreeWord(word, upos, "", names[n], 0, "")) for n in bundles)
    fitting = [
        number for number, own in zip(bundles, implied, strict=True) if own and coarse[own] == tag
    ]
    return np.array(fitting or bundles, np.int32)


def _evidence(words: TaggedWords, fold: int, form: str, upos: str) -> _Evidence:
    vocabulary, readings, counts = words.vocabulary, words.readings[fold], Counter[int]()
    for reading, count in readings.of(form, upos):
        if reading.feats is not None:
            counts[vocabulary.bundle_number(reading.feats)] += count
    usual, second, *_ = (*sorted(counts, key=counts.__getitem__, reverse=True), UNSEEN, UNSEEN)
    lemma = readings.lower(words.dictionary.lemma(form, upos))
    of_lemma = vocabulary.bundle_number(readings.by_lemma.get(lemma, {}).get(upos))
    edit = vocabulary.edit_number(Edit.between(readings.lower(form), lemma))
    sightings = {bundle: sighting(counts, bundle) for bundle in counts}
    return _Evidence(sightings, edit, usual, second, of_lemma)


def _score_values(
    words: TaggedWords,
    offers: Sequence[Indices],
    groups: NDArray[np.intp],
    evidence: Sequence[Indices],
    decide: Decide,
) -> Steps[NDArray[np.float32]]:
    """By word and value: its log odds against the word's lacking that feature."""
    vocabulary = words.vocabulary
    is_offered = np.zeros((len(offers), len(vocabulary.values)), np.bool_)
    for group, offer in enumerate(offers):
        is_offered[group, vocabulary.bundle_values[offer]] = True
    # By group and feature: whether some bundle on offer lacks it.
    may_lack = np.array([(vocabulary.bundle_values[own] == NO_VALUE).any(axis=0) for own in offers])
    value_scores = np.zeros((len(groups), len(vocabulary.values)), np.float32)
    for place, (feature, numbers) in enumerate(vocabulary.features.items()):
        is_offered[:, NO_VALUE] = may_lack[:, place]
        answers, values = is_offered[:, numbers], vocabulary.bundle_values[:, place]
        if not len(asked := np.flatnonzero((answers.sum(axis=1) > 1)[groups])):
            continue
        priors = np.where(answers, np.float32(0), np.float32(-np.inf))
        for column, bundles in zip(("usual", "second", "lemma_value"), evidence, strict=True):
            words.table[column][words.rows] = values[bundles]
        questions = words.one_option_each(asked, priors[groups[asked]])
        scores = yield from decide(f"{VALUE_DECISION} {feature}", questions, asked, ())
        value_scores[asked[:, None], numbers[1:]] = np.where(np.isfinite(scores), scores, 0)[:, 1:]
    return value_scores


def _shortlists(
    words: TaggedWords,
    offers: Sequence[Indices],
    groups: NDArray[np.intp],
    value_scores: NDArray[np.float32],
) -> tuple[Indices, NDArray[np.float32]]:
    """Each word's best bundles in order, and their scores less the best one's."""
    bundles = np.zeros((len(groups), _SHORTLIST), np.int32)
    scores = np.full(bundles.shape, -np.inf, np.float32)
    for group, offer in enumerate(offers):
        has_value = np.zeros((len(offer), value_scores.shape[1]), np.float32)
        np.put_along_axis(has_value, words.vocabulary.bundle_values[offer], 1, axis=1)
        members = np.flatnonzero(groups == group)
        for first in range(0, len(members), _RUN):
            run = members[first : first + _RUN]
            # Unlike a matrix product, this adds in the same order however many words there are.
            sums = np.einsum("wv,bv->wb", value_scores[run], has_value)
            best = np.argsort(-sums, axis=1, kind="stable")[:, :_SHORTLIST]
            sums = np.take_along_axis(sums, best, axis=1)
            bundles[run, : best.shape[1]] = offer[best]
            scores[run, : best.shape[1]] = sums - sums[:, :1]
    return bundles, scores


def _neighbours(words: TaggedWords, rows: Indices, name: str) -> Indices:
    shifts = {"previous": -1, "next": 1}
    return rows + shifts[name] if name in shifts else words.table[name][rows]


def _agreement(words: TaggedWords, bundles: Indices, others: Indices) -> Indices:
    """Whether each bundle agrees with that of the other word, or the first feature to clash."""
    values = words.vocabulary.bundle_values
    keys = bundles.astype(np.int64) * len(values) + words.table["feats"][others]
    pairs, numbers = np.unique(keys, return_inverse=True)
    ours, theirs = values[pairs // len(values)], values[pairs % len(values)]
    shared = (ours > NO_VALUE) & (theirs > NO_VALUE)
    agreement = np.where(shared.any(axis=1), AGREES, NOTHING_SHARED).astype(np.int32)
    options, features = np.nonzero(shared & (ours != theirs))
    clashing, firsts = np.unique(options, return_index=True)
    agreement[clashing] = FIRST_CLASH + features[firsts]
    return agreement[numbers]
