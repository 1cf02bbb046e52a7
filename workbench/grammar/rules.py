"""A table of rules, with its limits and its word lists."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Arc
from workbench.corpus.spans import CLAUSE_LABELS, Span, Spans
from workbench.corpus.tagset import Tagset
from workbench.corpus.treebank import is_question
from workbench.grammar.arc_bans import WordTypes, forbidden_arcs
from workbench.grammar.kinds.arc_prohibition import ArcProhibition
from workbench.grammar.kinds.at_most_one import AtMostOneRule
from workbench.grammar.kinds.constituent import ConstituentRule
from workbench.grammar.kinds.prohibition import Prohibition
from workbench.grammar.kinds.semi_local import MAX_SEMI_LOCAL_RULES, SemiLocalRule
from workbench.grammar.rule import ArcRule, Ban, FoldedAnalysis, MatchedPlaces, Rule
from workbench.grammar.span_bans import forbidden_spans
from workbench.grammar.vocabulary import Vocabulary, folded, names_words, written_label

__all__ = ["KINDS", "Limits", "Prohibition", "Rules", "Violation", "WordList"]

KINDS: tuple[type[Rule], ...] = (
    SemiLocalRule,
    AtMostOneRule,
    ArcProhibition,
    ConstituentRule,
    Prohibition,
)
"""In the order in which a table lists them, and in which each tries to read what is typed."""


@dataclass(frozen=True)
class Limits:
    """The most words of pre-subject and subject (`None`: any), and the words read past `]`."""

    pre_subject: int | None = 15
    subject: int | None = 12
    past: int = 3

    def __post_init__(self) -> None:
        if (self.pre_subject or 0) < 0 or self.past < 1:
            raise WorkbenchError(
                "the pre-subject limit is 0 or more, and the words past ] 1 or more"
            )
        if self.subject is not None and self.subject < 1:
            raise WorkbenchError("the subject limit is 1 word or more")

    def exceeded(self, subject: Span) -> Iterator[str]:
        lengths = (("pre-subject", subject[0]), ("subject", subject[1] - subject[0]))
        for (part, length), most in zip(lengths, (self.pre_subject, self.subject), strict=True):
            if most is not None and length > most:
                yield f"the {part} has {length} words, and the limit is {most}"


@dataclass(frozen=True)
class WordList:
    """Words that rules name together, as `$name`."""

    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Violation:
    rule: Rule | Limits
    message: str
    places: MatchedPlaces = frozenset()


@dataclass(frozen=True)
class Rules:
    listed: tuple[Rule, ...] = ()
    limits: Limits = Limits()
    word_lists: tuple[WordList, ...] = ()
    language: str = field(default="", compare=False)  # decides how letter case is ignored
    label: str = ""  # the label that `for_label` has put in the main subject's place

    def __post_init__(self) -> None:
        by_kind = sorted(self.listed, key=lambda rule: KINDS.index(type(rule)))
        object.__setattr__(self, "listed", tuple(by_kind))
        if len(self.semi_local) > MAX_SEMI_LOCAL_RULES:
            raise WorkbenchError(f"at most {MAX_SEMI_LOCAL_RULES} semi-local rules can be enabled")

    @functools.cached_property
    def enabled(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.listed if rule.enabled)

    @functools.cached_property
    def on_arcs(self) -> tuple[ArcRule, ...]:
        """The enabled rules about trees."""
        return tuple(rule for rule in self.enabled if isinstance(rule, ArcRule))

    @functools.cached_property
    def on_strings(self) -> tuple[Rule, ...]:
        """The enabled rules about tags and spans."""
        return tuple(rule for rule in self.enabled if not isinstance(rule, ArcRule))

    @property
    def semi_local(self) -> list[SemiLocalRule]:
        """The semi-local rules that are enabled."""
        return [rule for rule in self.enabled if isinstance(rule, SemiLocalRule)]

    @functools.cached_property
    def effective(self) -> "Rules":
        """The enabled rules without notes or order, so that tables with one effect are equal."""
        # The shipped semi-local rule spares questions, and is known by its origin.
        bare = (
            replace(r, reason="", origin="" if r.binds_questions else r.origin)
            for r in self.enabled
        )
        return self.only(sorted(bare, key=str))

    def only(self, rules: Iterable[Rule]) -> "Rules":
        """The table with just these rules. A repeated one has its first place and last notes."""
        return replace(self, listed=tuple({str(rule): rule for rule in rules}.values()))

    def for_label(self, label: str) -> "Rules":
        """The rules for a net that finds this label's span in place of the main subject."""
        if label in ("", self.label):
            return self
        own = (rule.with_label("") for rule in self.listed if rule.label == written_label(label))
        return replace(self.only(own), limits=replace(self.limits, pre_subject=None), label=label)

    @functools.cached_property
    def for_questions(self) -> "Rules":
        return self.only(rule for rule in self.listed if rule.binds_questions)

    def for_sentence(self, words: Sequence[str]) -> "Rules":
        """The rules that bind this sentence."""
        return self.for_questions if is_question(words) else self

    def binds(self, label: str) -> bool:
        """Whether an enabled rule names the label."""
        return written_label(label) in self._labels

    def vocabulary(
        self,
        tagset: Tagset,
        labels: Sequence[str] = CLAUSE_LABELS,
        relations: Callable[[], Collection[str]] = tuple,
    ) -> Vocabulary:
        return Vocabulary(tagset, self._folded_lists, self.language, labels, relations)

    def check(self, tagset: Tagset) -> None:
        """Raise if a rule names a tag, class or word list that does not exist."""
        vocabulary = self.vocabulary(tagset)
        for term in {term for rule in self.listed for term in rule.terms}:
            vocabulary.slot(term)

    def bans(self, tagset: Tagset) -> list[Ban]:
        """All that the enabled rules forbid in the main subject's string."""
        vocabulary = self.vocabulary(tagset)
        bans = (ban for rule in self.on_strings for ban in rule.bans(vocabulary))
        return [ban for ban in bans if ban.binds_main_subject]

    def violations(
        self,
        tagset: Tagset,
        words: Sequence[str],
        tags: Sequence[str | None],
        spans: Spans,
        whole: bool = True,
        arcs: Sequence[Arc] = (),
    ) -> list[Violation]:
        """The rules that the analysis breaks. Rules about trees can be broken only by its `arcs`.

        Unless it is read `whole`, its string is cut as the paper's nets cut it, and has limits.
        """
        vocabulary, past = self.vocabulary(tagset), None if whole else self.limits.past
        binding = self.for_sentence(words)
        if self._names_words or (arcs and self.on_arcs):  # Folding is most of the work.
            words = list(map(vocabulary.folded, words))
        analysis = FoldedAnalysis(words, tags, spans, past, arcs)
        broken = [
            Violation(rule, f"the {rule.NAME} {rule}", frozenset().union(*matches))
            for rule in (binding.enabled if arcs else binding.on_strings)
            if (matches := rule.matches(analysis, vocabulary))
        ]
        broken.sort(key=lambda each: isinstance(each.rule, SemiLocalRule))  # the plainest first
        if analysis.subject and not whole:
            broken += [
                Violation(self.limits, why) for why in self.limits.exceeded(analysis.subject)
            ]
        return broken

    def arc_breaches(
        self, tagset: Tagset, words: Sequence[str], tags: Sequence[str | None], arcs: Sequence[Arc]
    ) -> list[tuple[ArcRule, list[Arc]]]:
        """Each time that the arcs break a rule: that rule, and the arcs that break it together."""
        if not (arcs and self.on_arcs):
            return []
        vocabulary = self.vocabulary(tagset)
        analysis = FoldedAnalysis(list(map(vocabulary.folded, words)), tags, (), arcs=arcs)
        return [(rule, own) for rule in self.on_arcs for own in rule.breaches(analysis, vocabulary)]

    def forbidden_spans(
        self, tagset: Tagset, label: str, words: Sequence[str], tags: Sequence[str | None]
    ) -> NDArray[np.bool_] | None:
        """A mask, by first word and end, of forbidden spans. `None` if the label has no rule."""
        if not self.binds(label):
            return None
        vocabulary, label = self.vocabulary(tagset), written_label(label)
        bans = [ban for r in self.enabled if r.label == label for ban in r.bans(vocabulary)]
        return forbidden_spans(bans, FoldedAnalysis(list(map(vocabulary.folded, words)), tags, ()))

    def forbidden_arcs(
        self,
        tagset: Tagset,
        relations: Sequence[str],
        words: Sequence[str],
        tags: Sequence[str | None],
        dependants: NDArray[np.integer],
        governors: NDArray[np.integer],
    ) -> NDArray[np.bool_] | None:
        """A mask, by arc and relation, of what is forbidden. `None` if no rule forbids an arc.

        `words` and `tags` may hold many sentences in a row. An arc's two ends are indexes into
        them, and its governor may be `ROOT`.
        """
        if not (rules := [rule for rule in self.on_arcs if isinstance(rule, ArcProhibition)]):
            return None
        types = self._word_types(rules, tagset, words, tags)
        return forbidden_arcs(rules, types, relations, dependants, governors)

    def single_relations(
        self,
        tagset: Tagset,
        relations: Sequence[str],
        words: Sequence[str],
        tags: Sequence[str | None],
    ) -> list[tuple[NDArray[np.bool_], NDArray[np.bool_]]]:
        """For each “at most one” rule, masks of the governors that it binds and of its relations.

        Such a governor may have one dependant by all of those relations together.
        """
        if not (rules := [rule for rule in self.on_arcs if isinstance(rule, AtMostOneRule)]):
            return []
        types = self._word_types(rules, tagset, words, tags)
        return [
            (types.fitting(rule.governor)[types.of_words], rule.relations.mask(relations))
            for rule in rules
        ]

    def to_dict(self) -> dict[str, Any]:
        data = asdict(replace(self, listed=()))
        del data["listed"]
        return data | {k.KIND: [asdict(r) for r in self.listed if type(r) is k] for k in KINDS}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Rules":
        return cls(
            tuple(kind.from_dict(rule) for kind in KINDS for rule in data.get(kind.KIND, ())),
            Limits(**data["limits"]),
            tuple(WordList(w["name"], tuple(w["words"])) for w in data.get("word_lists", ())),
            data.get("language", ""),
            data.get("label", ""),
        )

    def _word_types(
        self,
        rules: Iterable[Rule],
        tagset: Tagset,
        words: Sequence[str],
        tags: Sequence[str | None],
    ) -> WordTypes:
        terms = {term for rule in rules for term in rule.terms}
        return WordTypes(self.vocabulary(tagset), terms, words, tags)

    @functools.cached_property
    def _names_words(self) -> bool:
        return any(names_words(term) for rule in self.on_strings for term in rule.terms)

    @functools.cached_property
    def _labels(self) -> set[str]:
        return {rule.label for rule in self.enabled} - {""}

    @functools.cached_property
    def _folded_lists(self) -> dict[str, frozenset[str]]:
        return {
            each.name: frozenset(folded(word, self.language) for word in each.words)
            for each in self.word_lists
        }
