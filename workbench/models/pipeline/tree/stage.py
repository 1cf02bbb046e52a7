"""The stage that gives each word its governor and relation, and explains each arc."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.models.linear.names import WeightName
from workbench.models.linear.templates import NameLists
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable
from workbench.models.model import Arrays, Level, Part, RivalArc, Weights
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.main_subject import LaterStage
from workbench.models.pipeline.model import (
    ArcFinder,
    ParseBatch,
    Pipeline,
    StageTraining,
)
from workbench.models.pipeline.spans.decisions import SpanScores
from workbench.models.pipeline.spans.gold import gold_parents
from workbench.models.pipeline.tree import curve, explaining
from workbench.models.pipeline.tree.candidates import NO_PAIRS, Pairs, arc_of, pairs_of
from workbench.models.pipeline.tree.constraints import (
    Constraints,
    ParseConstraints,
    marked_parents,
)
from workbench.models.pipeline.tree.net import STORED_NAMES, TreeNet

_TOGETHER = 1_000  # sentences whose arcs are weighed at once


@dataclass(frozen=True, eq=False)
class ArcStage(LaterStage, ArcFinder):
    gives = Level.ARCS

    net: TreeNet

    @classmethod
    def trained(
        cls, earlier: Pipeline, start: Self | None, training: StageTraining
    ) -> Steps[Self | None]:
        from workbench.models.pipeline.tree.training import train_tree_net

        table, sentences, settings = training.table, training.sentences, earlier.settings
        if table is None:
            return start
        if settings.trees and (gold_parents(table, sentences) != NOWHERE).any():
            began = time.perf_counter()
            net = yield from train_tree_net(
                start.net if start else None, table, sentences, settings.seed
            )
            stage = cls(earlier, net)
            yield from stage._curve(training.test, time.perf_counter() - began)
            return stage
        has_own_labels = any(
            s.annotation and s.annotation.checked - {*CLAUSE_LABELS} for s in sentences
        )
        if start and (settings.trees or has_own_labels):  # The later stages learn from its trees.
            start.net.trees(table, Constraints(table))
        return start

    @classmethod
    def from_arrays(cls, earlier: Pipeline, arrays: Arrays) -> Self | None:
        if STORED_NAMES not in arrays:
            return None
        stage = cls(earlier, TreeNet.from_arrays(arrays))
        if stage._first.span_net is None or not stage._first.span_net.attachment:
            raise ValueError("the arcs lack the attachment that they read")
        return stage

    def to_arrays(self) -> Arrays:
        return self.net.to_arrays()

    @property
    def relations(self) -> tuple[str, ...]:
        return self.net.relations

    def run(self, batch: ParseBatch) -> None:
        table, parses = batch.table, batch.parses
        trees = self.net.trees(table, self._constraints(table, parses, batch.marks))
        parses["governors"] = _governor_words(table, trees.candidates.governors[trees.chosen])
        parses["relations"] = np.array(self.relations, object)[trees.relations]
        parses["arc_confidences"] = trees.probabilities[trees.chosen, trees.relations]
        for word, relation in batch.marks.relations.items():
            parses["relations"][word] = relation  # The model may not know it.
        for word in batch.marks.governors.keys() & batch.marks.relations.keys():
            parses["arc_confidences"][word] = 1.0

    def batch_of(self, parse: Parse, marks: Marks) -> ParseBatch:
        return ParseBatch(ParseColumns.of([parse]), self._span_scores([parse], marks), marks)

    def rivals(self, parse: Parse, word: int, marks: Marks, count: int) -> list[RivalArc]:
        marks = _without_arc(marks, word)
        table = self._span_scores([parse], marks).table
        trees = self.net.trees(table, self._constraints(table, ParseColumns.of([parse]), marks))
        return explaining.rivals(self.net, table, trees, word, marks)[:count]

    def parts(self, parse: Parse, arc: Arc, marks: Marks) -> list[Part]:
        marks = _without_arc(marks, arc.word)
        table, parts = self._span_scores([parse], marks).table, list[Part]()
        wanted = pairs_of(table, [[arc]])

        def watch(name: str, questions: Questions) -> None:
            lists = self._name_lists
            parts.extend(explaining.weights_of_arc(self.net, name, table, questions, arc, lists))

        trees = self.net.trees(
            table, self._constraints(table, ParseColumns.of([parse]), marks, wanted), watch
        )
        return explaining.with_rest(self.net, trees, wanted, arc, parts)

    def probabilities(
        self, parses: Sequence[Parse], arcs: Sequence[Sequence[Arc]]
    ) -> list[list[float]]:
        numbers = {relation: number for number, relation in enumerate(self.relations)}
        probabilities = []
        for low in range(0, len(parses), _TOGETHER):
            some, asked = parses[low : low + _TOGETHER], arcs[low : low + _TOGETHER]
            wanted = pairs_of(table := self._span_scores(some).table, asked)
            trees = self.net.trees(
                table, self._constraints(table, ParseColumns.of(some), wanted=wanted)
            )
            rows = iter(trees.probabilities[trees.candidates.options_of(wanted)])
            for own in asked:
                pairs = zip(own, rows, strict=False)
                probabilities.append(
                    [
                        float(row[numbers[a.relation]]) if a.relation in numbers else 0.0
                        for a, row in pairs
                    ]
                )
        return probabilities

    def weights(self, relation: str) -> Weights:
        return explaining.weights(self.net, relation, self._name_lists)

    def _curve(self, test: Sequence[Sentence], seconds: float) -> Steps[None]:
        if test := [s for s in test if s.has_checked_arcs][: curve.MOST_SENTENCES]:
            yield Progress("Testing")
            golds = (sentence.annotation for sentence in test if sentence.annotation)
            tags = [gold.tags for gold in golds] if self.earlier.settings.given_tags else None
            parses = self.earlier.parse([s.words for s in test], tags, until=Level.CLAUSES)
            table = self._span_scores(parses).table
            constraints = self._constraints(table, ParseColumns.of(parses))
            yield from curve.epochs(self.net, table, constraints, test, seconds)

    def reading(self, parses: Sequence[Parse], weight: WeightName) -> list[list[Arc]]:
        table, arcs = self._span_scores(parses).table, [list[Arc]() for _ in parses]

        def watch(name: str, questions: Questions) -> None:
            if name == weight.output.decision:
                layer = self.net.layers[name]
                values = layer.templates.read(table, questions)
                options = layer.options_with(values, weight, self._name_lists)
                for word, governor in zip(*questions.slots[:2, options].tolist(), strict=True):
                    arc = arc_of(table, word, governor, weight.output.answer)
                    arcs[table.sentences[word]].append(arc)

        self.net.trees(table, self._constraints(table, ParseColumns.of(parses)), watch)
        return arcs

    def _constraints(
        self,
        table: WordTable,
        parses: ParseColumns,
        marks: Marks = NO_MARKS,
        wanted: Pairs = NO_PAIRS,
    ) -> Constraints:
        rules, tagset, roots = self.earlier.rules, self.earlier.tagset, self.net.roots
        return ParseConstraints(table, parses, self.relations, roots, rules, tagset, marks, wanted)

    def _span_scores(self, parses: Sequence[Parse], marks: Marks = NO_MARKS) -> SpanScores:
        """What the span net makes of these sentences, with the marks in its first attachment."""
        span_net = self._first.span_net
        assert span_net is not None
        table = span_net.encoder.table(ParseColumns.of(self._first.proposals_of(parses)))
        span_net.attach(table, marked_parents(table, marks) if marks.governors else None)
        return span_net.analyse(SpanScores.of(table))

    @property
    def _name_lists(self) -> NameLists:
        return self._first.name_lists(self.relations)


def _governor_words(table: WordTable, rows: Indices) -> Indices:
    """Each word's governor, counted in its sentence."""
    return np.where(rows == table["stop"][table.rows], ROOT, rows - table.by_word(table.firsts))


def _without_arc(marks: Marks, word: int) -> Marks:
    return marks.with_tree(marks.tree.without([word]))
