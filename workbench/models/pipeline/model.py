"""The default parser: a sequence of stages, each of which adds to the parses of those before it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, cast

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import Arc
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, Span
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.linear.names import WeightName
from workbench.models.linear.word_table import WordTable
from workbench.models.model import (
    Alternative,
    Arrays,
    GivenTags,
    Level,
    Model,
    Part,
    RivalArc,
    Signs,
    Weights,
)
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.spans.decisions import SpanScores
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources

_BATCH = 2_500  # The span net is asked about few sentences of a batch, and is slow with very few.


@dataclass
class ParseBatch:
    """The sentences that pass through the stages together, and what is known of them so far."""

    parses: ParseColumns
    scores: SpanScores | None = None  # of their clauses, if the model has a span net
    marks: Marks = NO_MARKS  # on the tree, in a batch of one sentence

    @property
    def table(self) -> WordTable:
        """What the span net and the stages after it have read and decided of each word."""
        assert self.scores is not None
        return self.scores.table


@dataclass
class StageTraining:
    """What the stages learn from."""

    sentences: Sequence[Sentence]
    test: Sequence[Sentence]  # only ever scored, for the curves
    # The first stage sets this. It gives each sentence's parse by weights that never saw it.
    held_out: Callable[[], list[Parse]] = list
    table: WordTable | None = None  # of the sentences, with the held-out answers of each stage


@dataclass(frozen=True, eq=False)
class PipelineStage(ABC):
    """One step of a pipeline. It never changes an answer of an earlier stage."""

    needs: ClassVar[tuple[Level, ...]]
    gives: ClassVar[Level]

    earlier: "Pipeline"  # the stages before it, with the settings, lexicon and rules

    @classmethod
    @abstractmethod
    def trained(
        cls, earlier: "Pipeline", start: Self | None, training: StageTraining
    ) -> Steps[Self | None]:
        """Fine-tuned from `start`, or else trained from nothing. `None` if nothing teaches it."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, earlier: "Pipeline", arrays: Arrays) -> Self | None:
        """The stage in a model file, or `None` if the file lacks it."""

    def to_arrays(self) -> Arrays:
        return {}

    def retagged(self, tags: TagSources) -> Self:
        return self

    @abstractmethod
    def run(self, batch: ParseBatch) -> None:
        """Add what it gives to the columns of the batch's parses."""


class FirstStage(PipelineStage):
    """The stage that decides the tags and the main subject, and explains them."""

    @abstractmethod
    def batch(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None, until: Level
    ) -> ParseBatch:
        """The sentences with its answers, ready for the stages up to `until`."""

    def run(self, batch: ParseBatch) -> None:
        """It gave its answers when it made the batch."""

    @abstractmethod
    def ranked(self, parse: Parse, marks: Marks, count: int) -> list[Parse]:
        """The placements of the subject that fit the marks, the likeliest first."""

    @abstractmethod
    def parts_of_gamma(self, parse: Parse) -> list[Part]: ...

    @abstractmethod
    def violations(self, parse: Parse) -> list[Violation]: ...

    @abstractmethod
    def weights(self) -> Weights: ...

    @abstractmethod
    def signs(self, sentences: Sequence[Sentence], given_tags: bool) -> Signs: ...


class SpanFinder(ABC):
    """A stage that finds labelled spans. It answers `Explaining`'s questions about them."""

    @property
    @abstractmethod
    def labels(self) -> tuple[str, ...]: ...

    @abstractmethod
    def alternatives(self, parse: Parse, span: LabelledSpan, count: int) -> list[Alternative]: ...

    @abstractmethod
    def parts(self, parse: Parse, span: LabelledSpan) -> list[Part]: ...

    @abstractmethod
    def complete_span(self, parse: Parse, span: LabelledSpan) -> LabelledSpan: ...

    @abstractmethod
    def weights(self, label: str) -> Weights: ...


class ArcFinder(ABC):
    """The stage that finds the tree. It answers `Explaining`'s questions about arcs."""

    @property
    @abstractmethod
    def relations(self) -> tuple[str, ...]: ...

    @abstractmethod
    def batch_of(self, parse: Parse, marks: Marks) -> ParseBatch:
        """A batch that has come as far as this stage, with just this parse."""

    @abstractmethod
    def rivals(self, parse: Parse, word: int, marks: Marks, count: int) -> list[RivalArc]: ...

    @abstractmethod
    def parts(self, parse: Parse, arc: Arc, marks: Marks) -> list[Part]: ...

    @abstractmethod
    def probabilities(
        self, parses: Sequence[Parse], arcs: Sequence[Sequence[Arc]]
    ) -> list[list[float]]: ...

    @abstractmethod
    def weights(self, relation: str) -> Weights: ...

    @abstractmethod
    def reading(self, parses: Sequence[Parse], weight: WeightName) -> list[list[Arc]]: ...


class WordAnalyser(ABC):
    """The stage that gives UPOS, features and lemmas. It answers `Explaining`'s questions."""

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]: ...

    @abstractmethod
    def weights(self, column: str) -> Weights: ...

    @abstractmethod
    def reading(
        self, sentences: Sequence[Sequence[str]], weight: WeightName
    ) -> list[tuple[Parse, list[int]]]: ...


@dataclass(frozen=True, eq=False)
class Pipeline(Model):
    """It holds the stages that it was trained for, so an older file is a shorter pipeline."""

    settings: Settings
    lexicon: Lexicon
    rules: Rules
    stages: tuple[PipelineStage, ...] = ()

    @property
    def first(self) -> FirstStage:
        return cast(FirstStage, self.stages[0])

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(label for finder in self._finders for label in finder.labels)

    @property
    def relations(self) -> tuple[str, ...]:
        return finder.relations if (finder := self._arc_finder) else ()

    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        tags: GivenTags | None = None,
        *,
        until: Level = Level.MAIN_SUBJECT,
    ) -> list[Parse]:
        parses = list[Parse]()
        for done in range(0, len(sentences), _BATCH):
            some = slice(done, done + _BATCH)
            parses += self.batch(sentences[some], tags[some] if tags else None, until).parses
        return parses

    def parse_batch(self, sentences: Sequence[Sequence[str]], until: Level) -> ParseColumns:
        if not sentences:
            return ParseColumns.of([])
        places = np.array_split(np.arange(len(sentences)), math.ceil(len(sentences) / _BATCH))
        batches = (self.batch(sentences[own[0] : own[-1] + 1], None, until) for own in places)
        return ParseColumns.merged(
            [(own, b.parses) for own, b in zip(places, batches, strict=True)]
        )

    def batch(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None, until: Level
    ) -> ParseBatch:
        """The sentences after all the stages up to `until`."""
        stages = [stage for stage in self.stages if stage.gives <= until]
        if until is Level.LABELS and stages[-1].gives is Level.ARCS:
            stages.pop()  # Of all the labels, only the user's own read the tree.
        batch = self.first.batch(sentences, tags, until)
        for stage in stages:
            stage.run(batch)
        return batch

    def with_tree(self, parse: Parse, marks: Marks = NO_MARKS) -> Parse:
        if self.relations:
            (parse,) = self.batch_with_tree(parse, marks).parses
        return parse

    def batch_with_tree(self, parse: Parse, marks: Marks = NO_MARKS) -> ParseBatch:
        """The parse, after the stages that give its tree and leave its spans alone."""
        batch = self._required_arc_finder.batch_of(parse, marks)
        for stage in self.stages:
            if stage.gives >= Level.ARCS and not isinstance(stage, SpanFinder):
                stage.run(batch)
        return batch

    def rival_arcs(
        self, parse: Parse, word: int, marks: Marks = NO_MARKS, count: int = 9
    ) -> list[RivalArc]:
        return finder.rivals(parse, word, marks, count) if (finder := self._arc_finder) else []

    def arc_parts(self, parse: Parse, arc: Arc, marks: Marks = NO_MARKS) -> list[Part]:
        return finder.parts(parse, arc, marks) if (finder := self._arc_finder) else []

    def arc_weights(self, relation: str = "") -> Weights:
        if relation and relation not in self._required_arc_finder.relations:
            raise WorkbenchError(f"the model has not learned the relation “{relation}”")
        return self._required_arc_finder.weights(relation)

    def arcs_reading(self, parses: Sequence[Parse], weight: WeightName) -> list[list[Arc]]:
        return self._required_arc_finder.reading(parses, weight) if parses else []

    @property
    def word_columns(self) -> tuple[str, ...]:
        return last.columns if isinstance(last := self.stages[-1], WordAnalyser) else ()

    def word_weights(self, column: str) -> Weights:
        if isinstance(last := self.stages[-1], WordAnalyser):
            return last.weights(column)
        return super().word_weights(column)

    def words_reading(
        self, sentences: Sequence[Sequence[str]], weight: WeightName
    ) -> list[tuple[Parse, list[int]]]:
        if isinstance(last := self.stages[-1], WordAnalyser):
            return last.reading(sentences, weight) if sentences else []
        return super().words_reading(sentences, weight)

    def arc_probabilities(
        self, parses: Sequence[Parse], arcs: Sequence[Sequence[Arc]]
    ) -> list[list[float]]:
        return self._required_arc_finder.probabilities(parses, arcs)

    def alternatives(
        self,
        parse: Parse,
        span: LabelledSpan | None = None,
        marks: Marks = NO_MARKS,
        count: int = 9,
    ) -> list[Alternative]:
        if span is None or span.is_main_subject:
            rivals = self.first.ranked(parse, marks, count)
            return [Alternative.of(rival.with_other_spans_of(parse)) for rival in rivals]
        finder = self._finder_of(span.label)
        return finder.alternatives(parse, span, count) if finder else []

    def parts(self, parse: Parse, span: LabelledSpan | None = None) -> list[Part]:
        if span is None:
            return self.first.parts_of_gamma(parse)
        finder = self._finder_of(span.label)
        return finder.parts(parse, span) if finder else []

    def complete_span(self, parse: Parse, label: str, span: Span) -> LabelledSpan:
        finder, bare = self._finder_of(label), LabelledSpan(label, span)
        return finder.complete_span(parse, bare) if finder else bare

    def weights(self, stage: Stage = Stage.SUBJECT, label: str = "") -> Weights:
        if not label:  # One layer finds both subject and head, so `stage` makes no difference.
            return self.first.weights()
        if finder := self._finder_of(label):
            return finder.weights(label)
        raise WorkbenchError(f"the model has not learned the label “{label}”")

    def violations(self, parse: Parse) -> list[Violation]:
        return self.first.violations(parse)

    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        return self.first.signs(sentences, given_tags)

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps[Self]:
        return cls(settings, lexicon, rules).fine_tune(sentences, settings, test)

    def fine_tune(
        self, sentences: Sequence[Sentence], settings: Settings, test: Sequence[Sentence] = ()
    ) -> Steps[Self]:
        training = StageTraining([sentence for sentence in sentences if sentence.annotation], test)
        starts = {stage.gives: stage for stage in self.stages}
        pipeline = replace(self, settings=settings, stages=())
        for level in Level:
            if pipeline._can_take(kind := level.stage_class):
                stage = yield from kind.trained(pipeline, starts.get(level), training)
                pipeline = pipeline._followed_by([stage] if stage else [])
        return pipeline

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> Self:
        empty = replace(self, lexicon=lexicon, rules=rules, stages=())
        return empty._followed_by(stage.retagged(tags) for stage in self.stages)

    def using(self, rules: Rules | None = None, lexicon: Lexicon | None = None) -> Self:
        empty = replace(self, rules=rules or self.rules, lexicon=lexicon or self.lexicon, stages=())
        return empty._followed_by(self.stages)

    def to_arrays(self) -> Arrays:
        return {name: array for stage in self.stages for name, array in stage.to_arrays().items()}

    @classmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        pipeline = cls(settings, lexicon, rules)
        for kind in (level.stage_class for level in Level):
            if pipeline._can_take(kind) and (stage := kind.from_arrays(pipeline, arrays)):
                pipeline = pipeline._followed_by([stage])
        return pipeline

    def _can_take(self, kind: type[PipelineStage]) -> bool:
        return {stage.gives for stage in self.stages}.issuperset(kind.needs)

    def _followed_by(self, stages: Iterable[PipelineStage]) -> Self:
        pipeline = self
        for stage in stages:
            pipeline = replace(self, stages=(*pipeline.stages, replace(stage, earlier=pipeline)))
        return pipeline

    @property
    def _arc_finder(self) -> ArcFinder | None:
        return next((stage for stage in self.stages if isinstance(stage, ArcFinder)), None)

    @property
    def _required_arc_finder(self) -> ArcFinder:
        if (finder := self._arc_finder) is None:
            raise WorkbenchError("the model has learned no trees")
        return finder

    @property
    def _finders(self) -> list[SpanFinder]:
        return [stage for stage in self.stages if isinstance(stage, SpanFinder)]

    def _finder_of(self, label: str) -> SpanFinder | None:
        return next((finder for finder in self._finders if label in finder.labels), None)
