"""Strings per sentence against correct strings lost, as the ranked candidates are adopted."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.inspect.rules.candidates import Candidate, ranked, unranked
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.grammar.rule_editing import adding
from workbench.grammar.rules import Prohibition, Rules
from workbench.reporting.figures import Axis, Figure, Note, Series

_STOPS = (0, 1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200)
_LABELLED = (0, 5, 20, 50, 100, 200)
_FOLDS = 5
_BLOCKS = 40  # Neighbouring sentences tend to be alike, so a block of them goes to one fold.


def tradeoff(
    corpus: CorpusStrings, rules: Rules, candidates: Sequence[Candidate], english: EnglishCounts
) -> Steps[Figure]:
    """A point's key is the candidates that are adopted there."""
    if candidates and (label := candidates[0].label):
        corpus, rules = corpus.of_label(label), rules.for_label(label)
    if not corpus.declaratives:
        raise WorkbenchError("no sentence has a marked subject to measure the candidates on")
    stops = sorted({min(stop, len(candidates)) for stop in _STOPS})
    bans = [Prohibition(candidate.symbols) for candidate in candidates[: stops[-1]]]
    medians, lost = [], []
    for done, stop in enumerate(stops):
        yield Progress("Adopting candidates", done, len(stops) + _FOLDS)
        counts = corpus.lattice(adding(rules, bans[:stop])).counts()
        medians.append(max(float(np.median(counts)), 1.0))
        excluded = corpus.correct.breaking(rules.only(bans[:stop]))
        lost.append(100 * len(excluded) / len(corpus.sentences))
    unseen = np.zeros(len(stops))
    for fold in range(_FOLDS):
        yield Progress("Estimating losses on new text", len(stops) + fold, len(stops) + _FOLDS)
        unseen += _lost_in_fold(corpus, rules, english, fold, stops)
    unseen *= 100 / len(corpus.sentences)
    labels, keys = [f"{stop} adopted" for stop in stops], [candidates[:stop] for stop in stops]
    curve = functools.partial(Series, labels=labels, keys=keys)
    return Figure(
        "Adopting the best candidates",
        Axis("Correct strings lost, %", limits=(0, 1.12 * max(*unseen, *lost, 0.1))),
        Axis("Median strings per sentence", log=True),
        [
            curve("Annotated sentences", lost, medians, colour=0),
            curve("New text, estimated", unseen, medians, "dashed", 1),
            curve("", lost, medians, "points", 0),
            curve("", unseen, medians, "points", 1),
        ],
        notes=[
            Note(f" {stop}", x, y, anchor=(0, 0.9))
            for stop, x, y in zip(stops, unseen, medians, strict=True)
            if stop in _LABELLED[1:]
        ],
        caption="Numbers count the candidates adopted; click a point to select them. The estimate "
        "ranks tuples afresh on four fifths of the sentences and counts losses in the rest.",
    )


def _lost_in_fold(
    corpus: CorpusStrings, rules: Rules, english: EnglishCounts, fold: int, stops: Sequence[int]
) -> NDArray[np.int64]:
    """How many of the fold's sentences are lost at each stop, if the ranking ignores them."""
    count, sample = len(corpus.sentences), corpus.sample(rules)
    inside = np.arange(count) * _BLOCKS // count % _FOLDS == fold
    holders = corpus.holding
    absent = (symbols for symbols in sample.index.tuples() if inside[holders(symbols)].all())
    candidates = (unranked(symbols, 0, corpus, english) for symbols in absent)
    lost_at = np.full(count, stops[-1] + 1)
    for candidate in itertools.islice(ranked(candidates, sample), stops[-1]):
        np.minimum.at(lost_at, holders(candidate.symbols), candidate.rank)
    return np.array([np.count_nonzero(lost_at <= stop) for stop in stops])
