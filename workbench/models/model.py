"""What every trained parser offers: parsing, training and explaining."""

import itertools
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from types import MappingProxyType
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.corpus.analysis import Arc
from workbench.corpus.checked import TREE
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, Span
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules, Violation
from workbench.lexicon.lexicon import Lexicon
from workbench.models.linear.names import LayerNames, Route, WeightName
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
GivenTags: TypeAlias = Sequence[Sequence[str | None]]


class Level(IntEnum):
    """How far a sentence is parsed. Each level includes those before it.

    This is also the registry of stages: a level names the `PipelineStage` that gives it.
    """

    MAIN_SUBJECT = 1, "main_subject:MainSubjectStage"  # with the tags
    CLAUSES = 2, "labelled_spans:ClauseStage"  # the subject, verb and object of every clause
    ARCS = 3, "tree.stage:ArcStage"  # each word's governor and relation
    LABELS = 4, "labelled_spans:OwnLabelStage"  # the user's own
    TREES = 5, "morphology.stage:MorphologyStage"  # the tree, with UPOS, features and lemmas

    _stage: str

    def __new__(cls, number: int, stage: str = "") -> Self:
        level = int.__new__(cls, number)
        level._value_, level._stage = number, stage
        return level

    @classmethod
    def needed_for(cls, labels: object) -> "Level":
        """The level that gives every label, or `TREE`, if any is wanted, or else the first."""
        if isinstance(labels, Collection) and TREE in labels:
            return cls.TREES
        return cls.LABELS if labels else cls.MAIN_SUBJECT

    @property
    def stage_class(self) -> Any:
        """Its subclass of `PipelineStage`, which is imported only now."""
        return pkgutil.resolve_name(f"workbench.models.pipeline.{self._stage}")


class Alternative(NamedTuple):
    """A span that could stand in another's place, and the parse that has it."""

    parse: Parse
    span: LabelledSpan | None  # `None` is that there is no such span
    probability: float

    @classmethod
    def of(cls, parse: Parse) -> "Alternative":
        """The parse as one placement of its leading span."""
        return cls(parse, parse.leading, parse.confidence)


class RivalArc(NamedTuple):
    arc: Arc
    probability: float


class Aspect(Enum):
    """The part of an analysis that a weight bears on."""

    TAG = auto()
    START = auto()  # of the span
    END = auto()
    HEAD = auto()
    LINK = auto()  # from the head to its verb
    VERB = auto()  # the main verb
    STRETCH = auto()  # whether a word lies before, inside or after the subject
    NO_SUBJECT = auto()
    GOVERNOR = auto()  # of a word in the tree
    RELATION = auto()
    WHOLE = auto()


class Part(NamedTuple):
    """One weight's share of a score, with its aspect and the words at which it is read."""

    weight: WeightName
    value: float
    aspect: Aspect = Aspect.WHOLE
    word: int = -1  # the one that its decision is about
    places: Mapping[Route, int] = MappingProxyType({})  # the words that its atoms' routes lead to

    @property
    def name(self) -> str:
        return str(self.weight)

    def negated(self) -> "Part":
        return self._replace(value=-self.value)


class Signs(NamedTuple):
    """The counts behind correct-d, in a sample of strings."""

    right_sign: int  # strings whose Γ puts them in the right class
    wrong_strings: int  # strings that are not their sentence's correct one
    strings: int


@dataclass(frozen=True, eq=False)
class Weights:
    """A net's inputs by name. The arrays run parallel to `names`."""

    groups: Sequence[Iterable[WeightName]]  # what the weights stand for, one group after another
    names: Sequence[str]
    tuples: Sequence[tuple[str, ...]]  # the input's symbols; empty if it is no tuple
    values: NDArray[np.float64]  # for Hodyne, yes - no
    yes: NDArray[np.float64] | None = None  # Hodyne's links; NaN is no link
    no: NDArray[np.float64] | None = None
    in_correct: NDArray[np.int64] | None = None  # training strings that hold the input
    in_wrong: NDArray[np.int64] | None = None

    @classmethod
    def of(cls, groups: Sequence[Sequence[WeightName] | LayerNames], *arrays: Any) -> Self:
        names, tuples = list[str](), list[tuple[str, ...]]()
        for group in groups:
            if isinstance(group, LayerNames):
                names += group.as_text()
                tuples += [()] * len(group.inputs)
            else:
                names += map(str, group)
                tuples += [weight.symbols for weight in group]
        return cls(groups, names, tuples, *arrays)

    def named(self, name: str) -> WeightName:
        """What the weight of this name stands for."""
        if name not in self.names:
            raise WorkbenchError(f"the model has no weight named “{name}”")
        return next(itertools.islice(itertools.chain(*self.groups), self.names.index(name), None))


class Parsing(ABC):
    @abstractmethod
    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        tags: GivenTags | None = None,
        *,
        until: Level = Level.MAIN_SUBJECT,
    ) -> list[Parse]:
        """The best parse of each list of words, keeping any `tags` that are given.

        It goes as far towards `until` as the model can. Going further changes no earlier answer.
        """

    def parse_batch(self, sentences: Sequence[Sequence[str]], until: Level) -> ParseColumns:
        """The same for a few thousand sentences, as columns to write or to store."""
        return ParseColumns.of(self.parse(sentences, until=until))

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels whose spans it finds. A model of the main subject alone has none."""
        return ()

    @property
    def relations(self) -> tuple[str, ...]:
        """The relations that its trees can have, the commonest first. Without trees it has none."""
        return ()

    def require_trees(self) -> None:
        if not self.relations:
            raise WorkbenchError("the model has learned no trees; train one with --trees")

    def with_tree(self, parse: Parse, marks: Marks = NO_MARKS) -> Parse:
        """The parse with the tree, features and lemmas that go with its tags and spans.

        The marked governors and relations are kept, and the rest is parsed under them. Marks
        outrank rules, and rules outrank spans. A model without trees returns the parse as it is.
        """
        return parse

    @property
    def has_limits(self) -> bool:
        """Whether it ever gives `limit_notes`."""
        return False

    def limit_notes(self, parse: Parse) -> list[str]:
        """Warnings that the sentence may be beyond this kind of net."""
        return []


class Trainable(ABC):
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
        raise WorkbenchError(f"{settings.net.label} can only be trained from nothing")

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> "Model":
        """The same model in the new tagset, which is that of `lexicon` and `rules`."""
        raise WorkbenchError("this kind of net cannot change its tagset")


class Explaining(ABC):
    """Each method serves any span. Where none is named, it is the parse's leading span."""

    @abstractmethod
    def alternatives(
        self,
        parse: Parse,
        span: LabelledSpan | None = None,
        marks: Marks = NO_MARKS,
        count: int = 9,
    ) -> list[Alternative]:
        """What could stand in the span's place, the span included, with the likeliest first.

        The probabilities add up to 1 at most. The leading span's alternatives fit `marks`, whose
        tags are those that `parse` was given, and they may differ in the other tags. Marks outrank
        rules: if the rules leave nothing, the parses have `rules_relaxed` set.
        """

    @abstractmethod
    def parts(self, parse: Parse, span: LabelledSpan | None = None) -> list[Part]:
        """The parts of Γ or, for a later stage's span, of its log odds against no such span."""

    @abstractmethod
    def weights(self, stage: Stage = Stage.SUBJECT, label: str = "") -> Weights:
        """The weights behind the leading span or its head, or behind one of the model's labels.

        Raises `WorkbenchError` if there is no single layer to read.
        """

    @abstractmethod
    def violations(self, parse: Parse) -> list[Violation]:
        """The rules and limits, as this model applies them, that forbid `parse`."""

    def complete_span(self, parse: Parse, label: str, span: Span) -> LabelledSpan:
        """The span with the likeliest head and clause, given the others that `parse` has."""
        return LabelledSpan(label, span)

    def rival_arcs(
        self, parse: Parse, word: int, marks: Marks = NO_MARKS, count: int = 9
    ) -> list[RivalArc]:
        """The arcs that the rules allow this word, the likeliest first, given the others' marks."""
        return []

    def arc_parts(self, parse: Parse, arc: Arc, marks: Marks = NO_MARKS) -> list[Part]:
        """The parts of the arc's score. Only differences between one word's arcs mean anything."""
        return []

    def arc_weights(self, relation: str = "") -> Weights:
        """The weights behind one of its relations or, if none is named, behind the governors."""
        raise WorkbenchError("the model has learned no trees")

    def arcs_reading(self, parses: Sequence[Parse], weight: WeightName) -> list[list[Arc]]:
        """For each parse: the arcs, taken or not, whose score has this one of `arc_weights`.

        Those of a weight for governors have an empty relation.
        """
        raise WorkbenchError("the model has learned no trees")

    @property
    def word_columns(self) -> tuple[str, ...]:
        """Those of `upos`, `feats` and `lemmas` for which it has weights."""
        return ()

    def word_weights(self, column: str) -> Weights:
        """The weights behind one of `word_columns`."""
        raise WorkbenchError("the model has learned no UPOS, features or lemmas")

    def words_reading(
        self, sentences: Sequence[Sequence[str]], weight: WeightName
    ) -> list[tuple[Parse, list[int]]]:
        """Each sentence's parse, and the words whose scores have this one of `word_weights`."""
        raise WorkbenchError("the model has learned no UPOS, features or lemmas")

    def arc_probabilities(
        self, parses: Sequence[Parse], arcs: Sequence[Sequence[Arc]]
    ) -> list[list[float]]:
        """How likely each of these arcs of each parse is, whether or not the parse has it.

        A governor that an early pass would have dropped may be overrated.
        """
        raise WorkbenchError("the model has learned no trees")


class Model(Parsing, Trainable, Explaining):
    """A trained parser. It never changes, so threads may share it."""

    settings: Settings
    lexicon: Lexicon
    rules: Rules

    @property
    def tagset(self) -> Tagset:
        return self.lexicon.tagset

    @abstractmethod
    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        """The counts behind correct-d, over a seeded sample of these sentences' strings."""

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
