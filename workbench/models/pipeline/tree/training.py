"""Training the net of arcs, from nothing or by fine-tuning. Only checked arcs teach it.

In fine-tuning the guides hardly move until there are some hundreds of trees, while the last pass of
relations moves freely. So 25 trees teach most of a changed convention, and a relation that is new
to the English model needs about 100.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.sentence import Sentence
from workbench.models.linear.fitting import CrossFitter, Instances, Schedule, fold_numbers
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import NOWHERE, Questions, WordTable, ranges
from workbench.models.pipeline.spans.attachment import WIDTH
from workbench.models.pipeline.spans.attachment_learning import train_moves
from workbench.models.pipeline.spans.gold import gold_parents, gold_relations, known_relations
from workbench.models.pipeline.tree.constraints import Constraints
from workbench.models.pipeline.tree.mirror import Mirror
from workbench.models.pipeline.tree.net import BACKWARDS, TreeNet, scores_of
from workbench.models.pipeline.tree.passes import (
    RELATION_PASSES,
    RELATION_REVIEW,
    SHORTLIST,
    find_trees,
)
from workbench.models.pipeline.tree.root_relations import RootRelations

_GOVERNORS, _RELATIONS = "Learning governors", "Learning relations"
_SCHEDULES = {
    "shortlist": Schedule(_GOVERNORS, epochs=2, rate=0.15, occurrences=5, threshold=0.05),
    "pair": Schedule(_GOVERNORS, epochs=2, rate=0.06, occurrences=4, threshold=0.05),
    "context": Schedule(_GOVERNORS, epochs=2, rate=0.04, occurrences=4, threshold=0.03),
    "review": Schedule(_GOVERNORS, epochs=2, rate=0.025, occurrences=3, threshold=0.015),
    "relation": Schedule(_RELATIONS, epochs=2, rate=0.12, occurrences=4, threshold=0.1),
    "relation_review": Schedule(_RELATIONS, epochs=2, rate=0.06, occurrences=4, threshold=0.05),
}
_LAST_WHEN_FINE_TUNING = _SCHEDULES[RELATION_REVIEW]._replace(epochs=3, rate=0.15, memory=0)
"""The last pass is not settled at all, so that a few dozen trees can teach another convention."""
_SENTENCES_PER_OCCURRENCE = 2_000
_SHORTLIST_WORDS = 60_000  # Its few inputs are learned from so many, and more would fill memory.


def train_tree_net(
    start: TreeNet | None, table: WordTable, sentences: Sequence[Sentence], seed: int
) -> Steps[TreeNet]:
    """The net after it has learned these sentences too. The table gets its held-out trees."""
    relations, roots = known_relations(sentences), RootRelations.of(sentences)
    if start:
        net = start.including(relations, roots)
    else:
        net = TreeNet.blank(relations, roots or RootRelations())
    trainer = _TreeTrainer(net, table, sentences, seed)
    yield from trainer.fit_backwards()
    yield from find_trees(table, net.relations, net.roots, trainer.fit, Constraints(table))
    return replace(net, layers=trainer.layers)


class _TreeTrainer:
    def __init__(
        self, net: TreeNet, table: WordTable, sentences: Sequence[Sentence], seed: int
    ) -> None:
        self.layers, self._table = dict(net.layers), table
        self._parents = gold_parents(table, sentences)
        self._relations = gold_relations(table, sentences, net.relations.index)
        self._folds = fold_numbers(len(sentences))[table.sentences]
        random = np.random.default_rng(seed)
        self._fitter = CrossFitter(len(sentences), random, _SENTENCES_PER_OCCURRENCE)

    def fit_backwards(self) -> Steps[None]:
        mirror, start = Mirror(self._table), self.layers[BACKWARDS]
        parents = mirror.reflected(self._parents)
        self.layers[BACKWARDS] = yield from train_moves(
            self._fitter, start, WIDTH, mirror.table, parents
        )
        mirror.hand_back()

    def fit(self, name: str, questions: Questions) -> Steps[ByAnswer]:
        """Train one pass's layer, and return the scores of weights that never saw the sentence."""
        asked = self._sample(questions) if name == SHORTLIST else questions
        layer, (words, governors) = self.layers[name], asked.slots[:2]
        right = (self._parents[words] == governors)[:, None]
        if name in RELATION_PASSES:
            right = right & (self._relations[words, None] == np.arange(len(layer.outputs)))
        values, folds = (
            layer.templates.read(self._table, asked),
            self._folds[words[asked.bounds[:-1]]],
        )
        instances = Instances(
            values, np.arange(len(words)), asked.bounds, folds, asked.priors, right
        )
        is_unsettled = name == RELATION_REVIEW and layer.sentences > 0
        schedule = _LAST_WHEN_FINE_TUNING if is_unsettled else _SCHEDULES[name]
        schedule = schedule.for_corpus_of(self._fitter.sentences, layer.sentences)
        self.layers[name], held_out = yield from self._fitter.fit(layer, schedule, instances)
        if name == SHORTLIST:
            scores = scores_of(self.layers[name], self._table, questions)
            scores[self._sampled] = held_out
            return scores
        return held_out

    def _sample(self, questions: Questions) -> Questions:
        """The questions of some of the words whose governors are known."""
        known = np.flatnonzero(self._parents[self._table.rows] != NOWHERE)
        words = np.sort(self._fitter.random.permutation(known)[:_SHORTLIST_WORDS])
        firsts, ends = questions.bounds[words], questions.bounds[words + 1]
        self._sampled: NDArray[np.int32] = ranges(firsts, ends)
        slots = np.ascontiguousarray(questions.slots[:, self._sampled])
        return Questions(
            slots, np.append(0, np.cumsum(ends - firsts)), questions.priors[self._sampled]
        )
