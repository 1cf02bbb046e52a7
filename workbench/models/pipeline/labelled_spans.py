"""The stages that find the spans of every clause, and then those of the user's own labels.

Both read the span net, which is trained and stored with the first stage because that asks it too.
"""

import functools
import itertools
from dataclasses import dataclass
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.marks import Marks
from workbench.corpus.spans import LabelledSpan, in_order
from workbench.models.checks import ClauseAgreement, distrust_foreign_spans
from workbench.models.model import Alternative, Arrays, Level, Part, Weights
from workbench.models.parse import Parse
from workbench.models.pipeline.main_subject import MainSubjectStage
from workbench.models.pipeline.model import (
    ParseBatch,
    Pipeline,
    PipelineStage,
    SpanFinder,
    StageTraining,
)
from workbench.models.pipeline.spans.choosing import SpanChooser
from workbench.models.pipeline.spans.naming import label_weights
from workbench.models.pipeline.spans.net import ClauseNet


@dataclass(frozen=True, eq=False)
class _SpanStage(PipelineStage, SpanFinder):
    needs = (Level.MAIN_SUBJECT,)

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

    def alternatives(self, parse: Parse, span: LabelledSpan, count: int) -> list[Alternative]:
        marks = Marks(*span.span) if span.head is None else Marks(head=span.head)
        rivals = self._first.explainer(parse, span.label, marks).rivals(parse, span)
        banned = _forbidden(self.earlier, span.label, parse)
        allowed = (
            Alternative(parse.exchanging(span, rival), rival, probability)
            for rival, probability in rivals
            if banned is None or not (rival and banned[rival.span])
        )
        return list(itertools.islice(allowed, count))

    def parts(self, parse: Parse, span: LabelledSpan) -> list[Part]:
        marks = Marks(*span.span, span.head)
        return self._first.explainer(parse, span.label, marks).parts(marks)

    def complete_span(self, parse: Parse, span: LabelledSpan) -> LabelledSpan:
        explainer = self._first.explainer(parse, span.label, Marks(*span.span))
        return explainer.completed(parse, span)

    def weights(self, label: str) -> Weights:
        return label_weights(self._net, label)

    @property
    def _first(self) -> MainSubjectStage:
        return cast(MainSubjectStage, self.earlier.first)

    @property
    def _net(self) -> ClauseNet:
        assert self._first.span_net is not None
        return self._first.span_net

    @functools.cached_property
    def _chooser(self) -> SpanChooser:
        ruled = list(filter(self.earlier.rules.binds, self.labels))
        # A method of the stage would make a reference cycle, and keep a replaced model in memory.
        return SpanChooser(self._net, ruled, functools.partial(_forbidden, self.earlier))


def _forbidden(model: Pipeline, label: str, parse: Parse) -> NDArray[np.bool_] | None:
    return model.rules.forbidden_spans(model.tagset, label, parse.words, parse.tags)


@dataclass(frozen=True, eq=False)
class ClauseStage(_SpanStage):
    gives = Level.CLAUSES

    @property
    def labels(self) -> tuple[str, ...]:
        return self._net.clause_labels

    def run(self, batch: ParseBatch) -> None:
        labels, check_agreement = frozenset(self.labels), self._agreement.apply
        for parses, scores in self._first.scored(batch):
            chosen = self._chooser.of_clauses(scores, parses)
            for parse, spans, confidences in zip(parses, *chosen, strict=True):
                parse.spans, parse.span_confidences, parse.labels = spans, confidences, labels
                if parse.foreign:
                    distrust_foreign_spans(parse, spans)
                else:
                    check_agreement(parse)

    @functools.cached_property
    def _agreement(self) -> ClauseAgreement:
        return ClauseAgreement(self.earlier.lexicon)


@dataclass(frozen=True, eq=False)
class OwnLabelStage(_SpanStage):
    gives = Level.LABELS

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._net.own)

    def run(self, batch: ParseBatch) -> None:
        for parses, scores in self._first.scored(batch):
            chosen = self._chooser.of_own_labels(scores.table, parses)
            for parse, spans, confidences in zip(parses, *chosen, strict=True):
                earlier = parse.span_confidences or (parse.confidence,) * len(parse.spans)
                by_span = dict(zip(parse.spans + spans, earlier + confidences, strict=True))
                parse.spans = in_order(by_span)
                parse.span_confidences = tuple(map(by_span.__getitem__, parse.spans))
                parse.labels = parse.labels.union(self.labels)
                if parse.foreign:
                    distrust_foreign_spans(parse, spans)
