"""What adopting the ranked candidates gains and loses, also on text that they did not come from."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.inspect.rules.analysis_index import AnalysisIndex
from workbench.features.inspect.rules.candidates import MOST_RECOMMENDED, Candidate, recommended
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.cross_validation import TrainedFold
from workbench.features.inspect.rules.effects import Effect, UnseenParses
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.ranking import Ranking
from workbench.grammar.rule_editing import adding
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import written_label
from workbench.models.paper.training import pruning_rules
from workbench.reporting.figures import Axis, Figure, Note, Series

_STOPS = (0, 1, 2, 3, 5, 10, 20, 30, 45, MOST_RECOMMENDED, 100, 150, 200, 300, 500)
_LABELLED = (5, 20, MOST_RECOMMENDED, 200, 500)


class OnNewText(NamedTuple):
    """What candidates do to sentences that they were chosen without."""

    effect: Effect  # of the recommended ones together, on Hodyne
    lost_at: Sequence[float]  # by sentence: the first rank that forbids it, or infinity


def on_new_text(folds: Sequence[TrainedFold], english: EnglishCounts) -> Steps[OnNewText]:
    """Rank each fold's candidates afresh, and try them on its test sentences."""
    effects, lost_at = [], list[float]()
    for done, (hodyne, train, test) in enumerate(folds):
        yield Progress("Ranking the candidates of each fold", done, len(folds))
        label, table = hodyne.rules.label, pruning_rules(hodyne.rules)
        ranking = Ranking(hodyne, CorpusStrings(train, hodyne.lexicon, label), english)
        candidates = list(itertools.islice(ranking.candidates(), _STOPS[-1]))
        short_list = [each.rule for each in recommended(candidates)]
        # A label's net takes its rules from a project's table, in which they name that label.
        start = Rules(limits=table.limits) if label else table
        effects.append(UnseenParses(hodyne, test, written_label(label)).effect(start, short_list))
        golds = [sentence.annotation for sentence in test if sentence.annotation]
        correct = AnalysisIndex(hodyne.tagset, [sentence.words for sentence in test], golds)
        ranks = np.full(len(test), np.inf)
        for each in reversed(candidates):
            ranks[correct.breaking(start.only([each.rule]))] = each.rank
        lost_at += ranks.tolist()
    return OnNewText(Effect.pooled(effects), lost_at)


def tradeoff(
    corpus: CorpusStrings, rules: Rules, candidates: Sequence[Candidate], new_text: OnNewText
) -> Steps[Figure]:
    """Strings per sentence against correct strings lost. A point's key is its candidates."""
    if candidates and (label := candidates[0].rule.label):
        corpus, rules = corpus.of_label(label), rules.for_label(label)
    if not corpus.declaratives:
        raise WorkbenchError("no sentence has a marked subject to measure the candidates on")
    stops = sorted({min(stop, len(candidates)) for stop in _STOPS})
    bans = [candidate.rule.with_label("") for candidate in candidates[: stops[-1]]]
    medians, lost = [], []
    for done, stop in enumerate(stops):
        yield Progress("Adopting candidates", done, len(stops))
        counts = corpus.lattice(adding(rules, bans[:stop])).counts()
        medians.append(max(float(np.median(counts)), 1.0))
        excluded = corpus.correct.breaking(rules.only(bans[:stop]))
        lost.append(100 * len(excluded) / len(corpus.sentences))
    lost_at = np.array(new_text.lost_at)
    unseen = [100 * np.count_nonzero(lost_at <= stop) / max(len(lost_at), 1) for stop in stops]
    labels, keys = [f"{stop} adopted" for stop in stops], [candidates[:stop] for stop in stops]
    curve = functools.partial(Series, labels=labels, keys=keys)
    return Figure(
        "Adopting the best candidates",
        Axis("Correct strings lost, %", limits=(0, 1.15 * max(*unseen, *lost, 0.1))),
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
            if stop in _LABELLED
        ],
        caption="More rules leave fewer strings, and forbid more correct ones. "
        "The numbers count rules. Click a point to select them.",
    )
