"""The stages that find the spans of every clause, and then those of the user's own labels.

The span net of the clauses is trained and stored with the first stage, because that asks it too.
"""

import functools
import itertools
from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.steps import Steps
from workbench.corpus.marks import Marks
from workbench.corpus.spans import LabelledSpan
from workbench.models.checks import ClauseAgreement, distrust_foreign_spans
from workbench.models.model import Alternative, Arrays, Level, Part, Weights
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns, SpanColumns
from workbench.models.pipeline.main_subject import LaterStage
from workbench.models.pipeline.model import (
    ParseBatch,
    Pipeline,
    SpanFinder,
    StageTraining,
)
from workbench.models.pipeline.spans import own_labels
from workbench.models.pipeline.spans.choosing import SpanChooser
from workbench.models.pipeline.spans.explaining import SpanExplainer, to_explain
from workbench.models.pipeline.spans.naming import label_weights
from workbench.models.pipeline.spans.net import ClauseNet
from workbench.models.pipeline.spans.own_labels import OwnLabels
from workbench.models.settings import SpanChoice


@dataclass(frozen=True, eq=False)
class _SpanStage(LaterStage, SpanFinder):
    @abstractmethod
    def _explainer(self, parse: Parse, label: str, marks: Marks) -> SpanExplainer: ...

    def alternatives(self, parse: Parse, span: LabelledSpan, count: int) -> list[Alternative]:
        marks = Marks(*span.span) if span.head is None else Marks(head=span.head)
        rivals = self._explainer(parse, span.label, marks).rivals(parse, span)
        banned = self._chooser.forbidden(span.label, parse.words, parse.tags)
        allowed = (
            Alternative(parse.exchanging(span, rival), rival, probability)
            for rival, probability in rivals
            if banned is None or not (rival and banned[rival.span])
        )
        return list(itertools.islice(allowed, count))

    def parts(self, parse: Parse, span: LabelledSpan) -> list[Part]:
        marks = Marks(*span.span, span.head)
        return self._explainer(parse, span.label, marks).parts(marks)

    def complete_span(self, parse: Parse, span: LabelledSpan) -> LabelledSpan:
        explainer = self._explainer(parse, span.label, Marks(*span.span))
        return explainer.completed(parse, span)

    @property
    def _net(self) -> ClauseNet:
        assert self._first.span_net is not None
        return self._first.span_net

    @functools.cached_property
    def _chooser(self) -> SpanChooser:
        rules, tagset = self.earlier.rules, self.earlier.tagset
        ruled = list(filter(rules.binds, self.labels))
        return SpanChooser(self._net, ruled, functools.partial(rules.forbidden_spans, tagset))


@dataclass(frozen=True, eq=False)
class ClauseStage(_SpanStage):
    gives = Level.CLAUSES

    @classmethod
    def trained(
        cls, earlier: Pipeline, start: Self | None, training: StageTraining
    ) -> Steps[Self | None]:
        yield from ()
        return cls.from_arrays(earlier, {})

    @classmethod
    def from_arrays(cls, earlier: Pipeline, arrays: Arrays) -> Self | None:
        stage = cls(earlier)
        return stage if stage._first.span_net and stage.labels else None

    @property
    def labels(self) -> tuple[str, ...]:
        return self._net.clause_labels

    def run(self, batch: ParseBatch) -> None:
        assert batch.scores is not None
        parses = batch.parses
        parses.spans = self._chooser.of_clauses(batch.scores, parses).in_order()
        parses["labels"] = [frozenset(self.labels)] * len(parses)
        distrust_foreign_spans(parses, parses.spans)
        self._agreement.apply(parses)

    def weights(self, label: str) -> Weights:
        return label_weights(self._net.clauses, label, self._net.encoder.name_lists)

    def _explainer(self, parse: Parse, label: str, marks: Marks) -> SpanExplainer:
        return self._first.explainer(parse, label, marks)

    @functools.cached_property
    def _agreement(self) -> ClauseAgreement:
        return ClauseAgreement(self.earlier.lexicon)


@dataclass(frozen=True, eq=False)
class OwnLabelStage(_SpanStage):
    """It reads the tree or, in a model without trees, the first attachment."""

    gives = Level.LABELS

    own: OwnLabels

    @classmethod
    def trained(
        cls, earlier: Pipeline, start: Self | None, training: StageTraining
    ) -> Steps[Self | None]:
        from workbench.models.pipeline.spans.training import train_own_labels

        if training.table is None or earlier.settings.spans is not SpanChoice.ALL:
            return start
        own = yield from train_own_labels(
            start.own if start else {}, training.table, training.sentences, earlier.settings.seed
        )
        return cls(earlier, own) if own else None

    @classmethod
    def from_arrays(cls, earlier: Pipeline, arrays: Arrays) -> Self | None:
        if own_labels.STORED_NAMES not in arrays:
            return None
        stage = cls(earlier, own_labels.from_arrays(arrays))
        if stage._first.span_net is None:
            raise ValueError("the labels lack the span net that they read")
        return stage

    def to_arrays(self) -> Arrays:
        return own_labels.to_arrays(self.own)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.own)

    def run(self, batch: ParseBatch) -> None:
        parses, earlier = batch.parses, batch.parses.spans
        own = self._chooser.of_own_labels(self.own, batch.table, parses)
        distrust_foreign_spans(parses, own)
        # Without the stage of clauses, a main subject has no confidence but its sentence's.
        is_unset = np.isnan(earlier.confidences)
        earlier.confidences[is_unset] = parses["confidence"][earlier.sentences[is_unset]]
        parses.spans = SpanColumns.joined([earlier, own]).in_order()
        parses["labels"] = [labels.union(self.labels) for labels in parses["labels"]]

    def weights(self, label: str) -> Weights:
        lists = self._first.name_lists(self.earlier.relations)
        return label_weights(self.own[label].layers, label, lists)

    def _explainer(self, parse: Parse, label: str, marks: Marks) -> SpanExplainer:
        if self.earlier.relations:
            table = self.earlier.batch_with_tree(parse).table
        else:
            table = self._net.scores(ParseColumns.of(self._first.proposals_of([parse]))).table
        own, lists = self.own[label], self._first.name_lists(self.earlier.relations)
        decided = own.analyse(to_explain(table, label, marks))
        return SpanExplainer(own.layers, lists, decided, label, headed=own.headed)
