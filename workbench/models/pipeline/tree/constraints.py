"""What a tree must obey: a user's marks first, then the rules, and then the sentence's spans.

Each takes a penalty from the arcs that break it, so there is a tree even where they conflict.
Obeying the spans costs about 0.2 of LAS in English, and more after a small treebank. In about two
sentences of a hundred the tree still gives other spans, mostly where one predicate has two
subjects, as in “the trouble is that it leaks”.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.analysis import ROOT
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import NOWHERE, Indices, WordTable
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.tree.binding import SpanBinding
from workbench.models.pipeline.tree.candidates import NO_PAIRS, Candidates, Pairs
from workbench.models.pipeline.tree.root_relations import UNNAMED_RELATION, RootRelations

_FOR_SPAN, _FOR_RULE, _FOR_MARK = np.float32(100), np.float32(2_000), np.float32(50_000)
_MOST_ROUNDS = 100  # of mending what no single arc breaks


def marked_parents(table: WordTable, marks: Marks) -> Indices:
    """By row of a table of one sentence: the marked governor, or `NOWHERE`."""
    parents, first = np.full_like(table.sentences, NOWHERE), table.firsts[0]
    for word, governor in marks.governors.items():
        parents[first + word] = table.ends[0] if governor == ROOT else first + governor
    return parents


class Constraints:
    """For the sentences of one table. These ask nothing, as in training."""

    wanted = NO_PAIRS  # the arcs that stay candidates, however unlikely they are
    marked: Indices | None = None  # by row: the governor, if the user has marked any

    def __init__(self, table: WordTable) -> None:
        self._table = table

    def on_governors(self, arcs: Candidates) -> NDArray[np.float32]:
        """By option: the penalty that it has with any relation."""
        return np.zeros(len(arcs.words), np.float32)

    def on_relations(self, arcs: Candidates) -> ByAnswer | np.float32:
        """By option and relation: the penalty beyond that."""
        return np.float32(0)

    def of_rules(self, arcs: Candidates) -> ByAnswer | np.float32:
        """By option and relation: the penalty for breaking a rule."""
        return np.float32(0)

    def with_needed(self, arcs: Candidates, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return kept

    def best_labelled_tree(
        self, arcs: Candidates, scores: ByAnswer
    ) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """Each word's option and relation."""
        chosen = arcs.best_tree(self._table, scores.max(axis=1))
        return chosen, scores[chosen].argmax(axis=1)


class ParseConstraints(Constraints):
    def __init__(
        self,
        table: WordTable,
        parses: ParseColumns,
        relations: Sequence[str],
        roots: RootRelations,
        rules: Rules,
        tagset: Tagset,
        marks: Marks = NO_MARKS,
        wanted: Pairs = NO_PAIRS,
    ) -> None:
        """`marks` are for a table of one sentence."""
        super().__init__(table)
        self._spans = SpanBinding(table, parses, relations, marks)
        self._parents = marked_parents(table, marks)
        self.marked = self._parents if marks.governors else None
        # By whether an arc is the root's, and by relation: whether it may have that.
        self._fitting = roots.fitting(relations, np.array([False, True]))
        self._relations = np.full_like(table.sentences, -1)  # by row: the marked one
        for word, relation in marks.relations.items():
            # The stage puts a marked relation back, where the model lacks it or cannot give it.
            number = relations.index(relation if relation in relations else UNNAMED_RELATION)
            governor = marks.governors.get(word)
            if governor is None or self._fitting[int(governor == ROOT), number]:
                self._relations[table.firsts[0] + word] = number
        marked = np.flatnonzero(self._parents != NOWHERE).astype(np.int32)
        self.wanted = Pairs(*map(np.append, wanted, (marked, self._parents[marked])))
        words = tags = list[str]()
        if rules.on_arcs:
            words, tags = parses.all_words(), parses["tags"].tolist()
        self._rules, self._relation_count = rules, len(relations)
        self._for_rules = tagset, relations, words, tags
        self._places = np.full_like(table.sentences, ROOT)  # by row: its place among the words
        self._places[table.rows] = np.arange(len(table.rows))

    def on_governors(self, arcs: Candidates) -> NDArray[np.float32]:
        marked = self._parents[arcs.words]
        penalties = _FOR_MARK * ((marked != NOWHERE) & (marked != arcs.governors))
        relations = self._relations[arcs.words]
        is_root = (self._places[arcs.governors] == ROOT).astype(np.intp)
        penalties += _FOR_MARK * ((relations >= 0) & ~self._fitting[is_root, relations])
        penalties += _FOR_SPAN * self._spans.breaks(arcs)
        if (forbidden := self._forbidden(arcs)) is not None:
            penalties += _FOR_RULE * (forbidden | ~self._fitting[is_root]).all(axis=1)
        return penalties

    def on_relations(self, arcs: Candidates) -> ByAnswer:
        penalties = _FOR_SPAN * self._spans.wrong_relations(arcs) + self.of_rules(arcs)
        marked = self._relations[arcs.words]
        options = np.flatnonzero(marked >= 0)
        penalties[options] += _FOR_MARK * (marked[options, None] != np.arange(self._relation_count))
        return penalties

    def of_rules(self, arcs: Candidates) -> ByAnswer | np.float32:
        forbidden = self._forbidden(arcs)
        return np.float32(0) if forbidden is None else _FOR_RULE * forbidden

    def with_needed(self, arcs: Candidates, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if len(self.wanted.words):
            kept = kept | np.isin(arcs.pairs.keys, self.wanted.keys)
        return self._spans.with_needed(arcs, kept)

    def best_labelled_tree(
        self, arcs: Candidates, scores: ByAnswer
    ) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        """Some demands are on several arcs together. They are met by mending a tree in rounds."""
        table, penalised = self._table, np.zeros(len(arcs.words), np.bool_)
        scores = scores - self.on_governors(arcs)[:, None] - self.on_relations(arcs)
        chosen, labels = super().best_labelled_tree(arcs, scores)
        scores -= _FOR_SPAN * self._spans.outside_clauses(arcs, arcs.parents(table, chosen), labels)
        singles = self._rules.single_relations(*self._for_rules)
        is_open = np.ones(len(table.firsts), np.bool_)  # by sentence
        for _ in range(_MOST_ROUNDS):
            words = np.flatnonzero(table.by_word(is_open))
            options = np.flatnonzero(is_open[table.sentences[arcs.words]])
            own = arcs.of_words(words, options)
            chosen[words] = options[own.best_tree(table, scores[options].max(axis=1), is_open)]
            labels[words] = scores[chosen[words]].argmax(axis=1)
            overreaching = self._spans.overreaching(arcs, arcs.parents(table, chosen)) & ~penalised
            scores[overreaching] -= _FOR_SPAN
            penalised |= overreaching
            is_open[:] = False
            is_open[table.sentences[arcs.words[overreaching]]] = True
            for governors, relations in singles:
                places = self._places[arcs.governors[chosen]]
                counted = relations[labels] & governors[places] & (places != ROOT)
                surplus = _surplus(arcs, scores, chosen[counted], relations)
                scores[np.ix_(surplus, relations)] -= _FOR_RULE
                is_open[table.sentences[arcs.words[surplus]]] = True
            if not is_open.any():
                break
        return chosen, labels

    def _forbidden(self, arcs: Candidates) -> NDArray[np.bool_] | None:
        if not self._rules.on_arcs:
            return None
        ends = self._places[arcs.words], self._places[arcs.governors]
        return self._rules.forbidden_arcs(*self._for_rules, *ends)


def _surplus(
    arcs: Candidates, scores: ByAnswer, options: NDArray[np.int64], relations: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Of options that share a governor, all but the one whose word would lose most without it."""
    without = scores.max(axis=1)
    before = without[options]
    without[options] = scores[np.ix_(options, ~relations)].max(axis=1, initial=-np.inf)
    words = np.searchsorted(arcs.bounds, options, side="right") - 1
    losses = before - np.maximum.reduceat(without, arcs.bounds[:-1])[words]
    options = options[np.lexsort((-losses, arcs.governors[options]))]
    return options[1:][np.diff(arcs.governors[options]) == 0]
