"""What every kind of rule offers, and the bans in which most say what they forbid."""

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.spans import SUBJECT, HasSpans, Span, Spans
from workbench.corpus.tagset import ANY_TAG
from workbench.grammar.relations import RelationSet, relation_set
from workbench.grammar.strings import string_of
from workbench.grammar.vocabulary import Slot, Vocabulary, written_label

PRE_SUBJECT, PREDICATE, NO_SUBJECT = "pre-subject", "predicate", "no-subject"
CONSTITUENTS = PRE_SUBJECT, SUBJECT, PREDICATE, NO_SUBJECT

MatchedPlaces: TypeAlias = frozenset[int | str]
"""Words by their index, and the main subject's hypertags."""


@dataclass(frozen=True, eq=False)
class FoldedAnalysis(HasSpans):
    """An analysis as rules are checked against it, with its words in one letter case."""

    words: Sequence[str]
    tags: Sequence[str | None]
    spans: Spans
    past: int | None = None  # the words that tuples read past `]`; `None` is all
    arcs: Sequence[Arc] = ()

    @functools.cached_property
    def tuples(self) -> set[tuple[str | None, ...]]:
        """The pairs and triples of the main subject's string."""
        string = string_of(self.tags, self.subject, self.past)
        return {*itertools.pairwise(string), *zip(string, string[1:], string[2:], strict=False)}

    def fits(self, slot: Slot, place: int | str) -> bool:
        if isinstance(place, str):
            return place in slot.symbols
        if slot.words is not None:
            return self.words[place] in slot.words
        return self.tags[place] in slot.symbols

    def has(self, term: str, word: int, vocabulary: Vocabulary) -> bool:
        """Whether the term stands for that word. `*` stands even for one that has no tag."""
        return term == ANY_TAG or self.fits(vocabulary.slot(term), word)


class Ban(NamedTuple):
    """Forbids one to three symbols in a row, anywhere or in one constituent of a string."""

    slots: tuple[Slot, ...]
    label: str = ""  # whose spans stand between the hypertags; "" is the main subject
    constituent: str = ""  # `SUBJECT` is whatever stands between them

    @property
    def binds_main_subject(self) -> bool:
        return self.label in ("", SUBJECT)

    def matches(self, analysis: FoldedAnalysis) -> Iterator[MatchedPlaces]:
        """Each stretch of the analysis that it forbids."""
        spans: list[Span | None] = [analysis.subject]
        if self.label:
            spans = [s.span for s in analysis.spans if written_label(s.label) == self.label]
        for span in spans:
            places = self._places(analysis, span)
            for start in range(len(places) - len(self.slots) + 1):
                stretch = places[start : start + len(self.slots)]
                if all(map(analysis.fits, self.slots, stretch)):
                    is_main = span == analysis.subject
                    yield frozenset(at for at in stretch if is_main or isinstance(at, int))

    def _places(self, analysis: FoldedAnalysis, span: Span | None) -> Sequence[int | str]:
        words = range(len(analysis.tags))
        if not self.constituent:
            return string_of(words, span, analysis.past)
        if span is None:
            return words if self.constituent == NO_SUBJECT else ()
        parts = words[: span[0]], words[span[0] : span[1]], words[span[1] :], ()
        return parts[CONSTITUENTS.index(self.constituent)]


class RuleWording(NamedTuple):
    """A rule as a sentence that begins with “No”. A table shows its parts in columns."""

    topic: str  # such as “main subject” or “det”
    verb: str  # such as “starts with”; a rule on arcs leaves it to the rest
    rest: str
    exception: str = ""

    @property
    def clause(self) -> str:
        claim = " ".join(filter(None, ("no", self.topic, self.verb, self.rest)))
        return f"{claim}, {self.exception}" if self.exception else claim

    def __str__(self) -> str:
        return f"N{self.clause[1:]}."


class Rule(ABC):
    """Each kind of rule is a frozen dataclass that derives from this and is listed in `KINDS`.

    Lattices obey a rule through its `bans` alone. Its `str` is the text that a user types.
    """

    KIND: ClassVar[str]  # its key in stored rules
    NAME: ClassVar[str]
    IS_DEMAND: ClassVar[bool] = False  # whether its text says what must be, and not what may not
    reason: str
    origin: str
    enabled: bool
    __dataclass_fields__: ClassVar[dict[str, Any]]

    @classmethod
    @abstractmethod
    def parse(cls, typed: Sequence[str], vocabulary: Vocabulary) -> Self | None:
        """The rule that was typed, or `None` if that is of another kind."""

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**data)

    @property
    @abstractmethod
    def terms(self) -> tuple[str, ...]:
        """The tags, classes, words, word lists and hypertags that it names."""

    @abstractmethod
    def with_terms(self, terms: Sequence[str]) -> Self:
        """The same rule about other tags or words."""

    @property
    def key(self) -> tuple[str, ...]:
        """The symbols under which a project keeps its verdict on the rule as a candidate."""
        return tuple(str(self).split())

    @property
    def label(self) -> str:
        """The label whose spans it is about, or "" for the main subject."""
        return ""

    @property
    def binds_questions(self) -> bool:
        """Whether it also holds in a sentence that ends with a question mark."""
        return True

    def with_label(self, label: str) -> Self:
        """The same rule about the spans of another label, where "" is the main subject."""
        return self

    @abstractmethod
    def in_words(self, vocabulary: Vocabulary) -> RuleWording: ...

    @abstractmethod
    def bans(self, vocabulary: Vocabulary) -> Sequence[Ban]: ...

    def matches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[MatchedPlaces]:
        """Each stretch of the analysis that breaks the rule."""
        return [places for ban in self.bans(vocabulary) for places in ban.matches(analysis)]


class ArcRule(Rule):
    """A rule about trees. It has no bans, so it changes no tag and no span."""

    relation: str  # the text of a `RelationSet`

    @property
    def relations(self) -> RelationSet:
        return relation_set(self.relation)

    @abstractmethod
    def breaches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[list[Arc]]:
        """For each time that the analysis breaks the rule, the arcs that do so together."""

    @abstractmethod
    def covers(self, other: "ArcRule", vocabulary: Vocabulary) -> bool:
        """Whether it forbids all that the other does."""

    def bans(self, vocabulary: Vocabulary) -> list[Ban]:
        return []

    def matches(self, analysis: FoldedAnalysis, vocabulary: Vocabulary) -> list[MatchedPlaces]:
        """The two ends of each arc that breaks the rule."""
        arcs = itertools.chain(*self.breaches(analysis, vocabulary))
        return [frozenset({arc.word, arc.governor} - {ROOT}) for arc in arcs]


def keyword(word: str, vocabulary: Vocabulary) -> str:
    """The word as a keyword, in lower case, unless it is spelled as a tag is."""
    return word if word in vocabulary.tagset.names else word.lower().removesuffix(":")


def span_name(label: str) -> str:
    """The label as a noun. The empty label is “main subject”."""
    return label.replace("_", " ") or "main subject"
