"""What every trained parser offers."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, Span, main_subject
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.linear.names import WeightName
from workbench.models.parse import Parse
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
GivenTags: TypeAlias = Sequence[Sequence[str | None]]


class Level(IntEnum):
    """How far a sentence is parsed. Each level includes those before it."""

    MAIN_SUBJECT = auto()  # with the tags
    CLAUSES = auto()  # the subject, verb and object of every clause
    LABELS = auto()  # the user's own

    @classmethod
    def needed_for(cls, labels: object) -> "Level":
        """The level that gives every label if any are wanted, and otherwise the first."""
        return cls.LABELS if labels else cls.MAIN_SUBJECT


class Contribution(NamedTuple):
    """One input's part of a parse's Γ."""

    name: str
    value: float


class SpanOption(NamedTuple):
    """A span that could stand in another's place. `None` is that there is no such span."""

    span: LabelledSpan | None
    probability: float


class Aspect(Enum):
    """What a weight judges."""

    TAG = auto()
    START = auto()  # of the subject
    END = auto()
    HEAD = auto()
    VERB = auto()
    STRETCH = auto()  # whether a word lies before, inside or after the subject
    NO_SUBJECT = auto()
    WHOLE = auto()


class Part(NamedTuple):
    """A contribution, with what it judges and the word at which it is read."""

    weight: WeightName
    value: float
    aspect: Aspect = Aspect.WHOLE
    word: int = -1

    @property
    def name(self) -> str:
        return str(self.weight)

    def negated(self) -> "Part":
        return self._replace(value=-self.value)


class Signs(NamedTuple):
    """Of a sample of strings: those whose Γ has the right sign, and those that are wrong."""

    right_sign: int
    wrong_strings: int
    strings: int


@dataclass(frozen=True, eq=False)
class Weights:
    """A net's inputs by name. The arrays run parallel to `inputs`."""

    inputs: Sequence[WeightName]
    values: NDArray[np.float64]  # for Hodyne, yes - no
    yes: NDArray[np.float64] | None = None  # Hodyne's links; NaN is no link
    no: NDArray[np.float64] | None = None
    in_correct: NDArray[np.int64] | None = None  # training strings that hold the input
    in_wrong: NDArray[np.int64] | None = None

    @functools.cached_property
    def names(self) -> list[str]:
        return list(map(str, self.inputs))

    @functools.cached_property
    def tuples(self) -> list[tuple[str, ...]]:
        """Each input's symbols, which are empty if it is no tuple."""
        return [name.symbols for name in self.inputs]


class Model(ABC):
    """A trained parser. It never changes, so threads may share it."""

    settings: Settings
    lexicon: Lexicon
    rules: Rules

    @property
    def tagset(self) -> Tagset:
        return self.lexicon.tagset

    @classmethod
    @abstractmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps["Model"]:
        """A model trained from nothing. `lexicon` has counted `sentences`, and not `test`."""

    def fine_tune(
        self, sentences: Sequence[Sentence], settings: Settings, test: Sequence[Sentence] = ()
    ) -> Steps["Model"]:
        """A model that has learned these sentences too, with weights that stay near this one's."""
        raise WorkbenchError(f"{self.settings.net.label} can only be trained from nothing")

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> "Model":
        """The same model in the new tagset, which is that of `lexicon` and `rules`."""
        raise WorkbenchError(f"{self.settings.net.label} cannot change its tagset")

    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        tags: GivenTags | None = None,
        *,
        until: Level = Level.MAIN_SUBJECT,
    ) -> list[Parse]:
        """The best parse of each list of words, keeping any `tags` that are given."""
        if until is Level.MAIN_SUBJECT:
            return self.parse_all(sentences, tags)
        return self.parse_spans(sentences, tags)

    @abstractmethod
    def parse_all(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        """The best parse of each list of words, keeping any `tags` that are given."""

    @abstractmethod
    def alternatives(
        self, words: Sequence[str], marks: Marks = NO_MARKS, count: int = 9
    ) -> list[Parse]:
        """The best parse for each placement of the subject that fits `marks`, the best first.

        Their confidences are probabilities: they never rise, and add up to 1 at most.
        Marks outrank rules: if the rules leave nothing, the parses have `rules_relaxed` set.
        """

    @abstractmethod
    def parts(self, parse: Parse) -> list[Part]:
        """The parts of Γ. Two parses of a sentence differ in Γ as their parts do in sum."""

    def contributions(self, parse: Parse) -> list[Contribution]:
        return [Contribution(part.name, part.value) for part in self.parts(parse)]

    def limit_note(self, parse: Parse) -> str:
        """A warning that a length limit may have kept it from the right subject, or nothing."""
        return ""

    @abstractmethod
    def violations(self, parse: Parse) -> list[Violation]:
        """The rules and limits, as this model applies them, that forbid `parse`."""

    @abstractmethod
    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        """The counts behind correct-d, over a seeded sample of these sentences' strings."""

    @abstractmethod
    def weights(self, stage: Stage = Stage.SUBJECT) -> Weights:
        """Raises `WorkbenchError` if that stage has no single layer to read."""

    @property
    def labels(self) -> tuple[str, ...]:
        """Those whose every span it finds. A model of the main subject alone has none."""
        return ()

    def parse_spans(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> list[Parse]:
        """Like `parse_all`, with the spans of all its labels."""
        parses = self.parse_all(sentences, tags)
        for parse in parses if self.settings.label else ():  # It stood in for the subject.
            parse.spans = tuple(LabelledSpan(self.settings.label, *s[1:3]) for s in parse.spans)
        return parses

    def span_alternatives(
        self, parse: Parse, span: LabelledSpan, count: int = 9
    ) -> list[SpanOption]:
        """What could stand in the place of any span, be it a user's; the likeliest first."""
        if not span.is_main_subject:
            return []
        found = self.alternatives(parse.words, count=count)
        main = (main_subject(other.subject, other.head) or (None,) for other in found)
        return [SpanOption(own, p.confidence) for (own,), p in zip(main, found, strict=True)]

    def span_contributions(self, parse: Parse, span: LabelledSpan) -> list[Part]:
        """The parts of the span's score, which is 0 for having no such span."""
        if not span.is_main_subject:
            return []
        marked, unmarked = (replace(parse, spans=spans) for spans in ((span,), ()))
        against = self.parts(unmarked) if self.settings.net.whole_sentence else []
        return [*self.parts(marked), *map(Part.negated, against)]

    def complete_span(self, parse: Parse, label: str, span: Span) -> LabelledSpan:
        """The span with the likeliest head and clause, given the others that `parse` has."""
        return LabelledSpan(label, span)

    def span_weights(self, label: str) -> Weights:
        """The weights that find one of its `labels`."""
        raise WorkbenchError(f"the model has not learned the label “{label}”")

    @abstractmethod
    def using(self, rules: Rules | None = None, lexicon: Lexicon | None = None) -> Self:
        """The same weights under other rules or another lexicon."""

    @abstractmethod
    def to_arrays(self) -> Arrays:
        """All that was learned, as arrays of numbers or bytes."""

    @classmethod
    @abstractmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        """Raises `ValueError` or `KeyError` for arrays that do not fit, before any kernel runs."""
