"""Hodyne's candidates: a short list of general rules, and then the tuples that those leave."""

import functools
import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, CLOSE, OPEN, Tagset
from workbench.features.inspect.rules.candidates import MOST_RECOMMENDED, Advice, Candidate
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.tuple_index import Indexes
from workbench.features.inspect.rules.wrong_strings import WrongStrings
from workbench.features.inspect.weights.table import Links, linked
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.grammar.vocabulary import Vocabulary
from workbench.models.model import Model
from workbench.models.settings import Net

Symbols: TypeAlias = tuple[str, ...]

_WEIGHT_LEFT = 0.3
"""What a forbidden string keeps of its weight, since its subject may return with other tags."""
_LEAST_WORTH = 0.001
"""A rule that the treebank does not contradict must forbid this share of the weight. A tuple that
the treebank lacks still turns up in other text, so no rule is free."""
_TRIED_AS_EXAMPLES = 12  # for the short list; for the long tail that would take seconds
_SIGNIFICANT_ABSENCE = 3  # expected occurrences, at which finding none has a probability of 5%


@dataclass(frozen=True, eq=False)
class _Pattern:
    """A pair or triple whose places may hold classes, with the evidence on it."""

    symbols: Symbols
    slots: Sequence[Symbols]
    tuples: frozenset[Symbols]  # all that it stands for
    holders: Indexes  # the wrong strings with one of them
    expected: float
    excludes: int
    english: int | None
    reliability: float  # from 0 to 1

    @property
    def advice(self) -> Advice:
        """The advice on it if it is not in the short list."""
        return Advice.on_evidence(self.excludes, self.english)

    @property
    def is_safe(self) -> bool:
        is_significant = self.english is not None or self.expected >= _SIGNIFICANT_ABSENCE
        return is_significant and self.advice is Advice.PLAUSIBLE

    def is_within(self, forbidden: Set[Symbols]) -> bool:
        return all(_is_forbidden(each, forbidden) for each in self.tuples)


class Ranking:
    """The candidates of a Hodyne, on the evidence of `corpus`."""

    def __init__(self, hodyne: Model, corpus: CorpusStrings, english: EnglishCounts) -> None:
        if (net := hodyne.settings.net) is not Net.HODYNE:
            raise WorkbenchError(
                f"candidates come from Hodyne, and this model's net is {net.label}"
            )
        self._corpus, self._wrong = corpus, WrongStrings(hodyne, corpus)
        self._vocabulary = Vocabulary(corpus.tagset)
        self._tolerance = _tolerance(corpus.declaratives)
        weights = hodyne.weights()
        is_no_only = linked(weights, Links.NO_ONLY)
        numbers = np.flatnonzero(is_no_only)
        if weights.in_wrong is not None:
            numbers = numbers[np.argsort(-weights.in_wrong[numbers], kind="stable")]
        self._no_only = [weights.tuples[number] for number in numbers.tolist()]
        if corpus.label:  # A tuple of tags alone would be a rule for the main subject's string.
            self._no_only = list(filter(_has_hypertag, self._no_only))
        self._linked_to_yes = set(itertools.compress(weights.tuples, ~is_no_only))
        self._english = functools.cache(
            lambda symbols: english.count(Prohibition(symbols).with_label(corpus.label))
        )

    def candidates(self) -> Iterator[Candidate]:
        """The recommended ones, and then the others by their advice. The best come first."""
        left, ranks = self._wrong.weights.copy(), itertools.count(1)
        short_list = self._short_list(left)
        for pattern in short_list:
            yield self._candidate(pattern, next(ranks), Advice.RECOMMENDED)
        forbidden = {each for pattern in short_list for each in pattern.tuples}
        rest = [each for each in self._no_only if not _is_forbidden(each, forbidden)]
        patterns = list(map(self._pattern, rest))
        folded = set[Symbols]()
        for advice in Advice.PLAUSIBLE, Advice.CONTRADICTED, Advice.COMMON:
            own = [pattern for pattern in patterns if pattern.advice is advice]
            # A triple is folded into a pair that it holds, unless the advice on the pair is worse.
            folded |= {pattern.symbols for pattern in own if len(pattern.symbols) == 2}
            kept = [pattern for pattern in own if folded.isdisjoint(_pairs_in(pattern.symbols))]
            for pattern, _ in best_first(kept, left):
                left[pattern.holders] *= _WEIGHT_LEFT
                yield self._candidate(pattern, next(ranks), advice)

    def _short_list(self, left: NDArray[np.float64]) -> list[_Pattern]:
        """A greedy cover of the wrong strings, whose weights are lowered in `left`."""
        chosen: list[_Pattern] = []
        forbidden = set[Symbols]()
        for pattern, worth in best_first(self._safe_patterns(), left):
            if worth < _LEAST_WORTH or len(chosen) == MOST_RECOMMENDED:
                break
            if not pattern.is_within(forbidden):
                left[pattern.holders] *= _WEIGHT_LEFT
                forbidden |= pattern.tuples
                chosen = [each for each in chosen if not each.is_within(pattern.tuples)]
                chosen.append(pattern)
        return chosen

    def _safe_patterns(self) -> list[_Pattern]:
        """The generalisations of the tuples that are linked to “no” alone, the widest first.

        Each has a hypertag: a ban on tags alone forbids more correct strings, and mends no more.
        """
        tagset = self._corpus.tagset
        wider = _wider_terms(tagset)
        seeds = [seed for each in self._no_only for seed in (each, *_pairs_in(each))]
        general = dict.fromkeys(
            symbols
            for seed in dict.fromkeys(filter(_has_hypertag, seeds))
            for symbols in itertools.product(*(wider.get(each, [each]) for each in seed))
        )
        patterns = (
            self._pattern(symbols)
            for symbols in general
            if self._linked_to_yes.isdisjoint(itertools.product(*map(tagset.expand, symbols)))
        )
        safe = (pattern for pattern in patterns if pattern.is_safe)
        return sorted(safe, key=lambda pattern: (len(pattern.symbols), -len(pattern.tuples)))

    def _pattern(self, symbols: Symbols) -> _Pattern:
        """A string has each hypertag once, so the counts of a general pattern's tuples add up."""
        corpus, slots = self._corpus, list(map(self._corpus.tagset.expand, symbols))
        tuples = list(itertools.product(*slots))
        counts = list(map(self._english, tuples))
        english = None if None in counts else sum(filter(None, counts))
        expected = sum(map(corpus.expected, tuples))
        excludes = len(corpus.correct.tuples.holding(slots))
        reliability = self._tolerance / (self._tolerance + excludes + (english or 0))
        if english is None:  # An absence that chance explains counts for half.
            reliability *= 1 - math.exp(-expected) / 2
        holders, evidence = self._wrong.holding(slots), (expected, excludes, english, reliability)
        return _Pattern(symbols, slots, frozenset(tuples), holders, *evidence)

    def _candidate(self, pattern: _Pattern, rank: int, advice: Advice) -> Candidate:
        rule = candidate_rule(pattern.symbols, self._corpus.label)
        evidence = pattern.excludes, pattern.english, pattern.expected
        tried = _TRIED_AS_EXAMPLES if advice is Advice.RECOMMENDED else 1
        example = self._wrong.example(pattern.slots, tried)
        return Candidate(rule, rank, advice, rule.in_words(self._vocabulary), example, *evidence)


def candidate_rule(symbols: Symbols, label: str) -> Prohibition:
    """Hodyne learns from statements, so what it knows of a subject's edges spares questions."""
    return Prohibition(symbols, spares_questions=_has_hypertag(symbols)).with_label(label)


def measured(
    candidates: Iterable[Candidate], corpus: CorpusStrings, limits: Limits
) -> list[Candidate]:
    """The candidates, with the strings that each prunes and the sentences that it excludes here."""

    def measure(candidate: Candidate) -> Candidate:
        rules, advice = Rules((candidate.rule,), limits), candidate.advice
        if (excludes := len(corpus.correct.breaking(rules))) and advice is not Advice.COMMON:
            advice = Advice.CONTRADICTED
        return replace(candidate, advice=advice, excludes=excludes, prunes=corpus.prunes(rules))

    return list(map(measure, candidates))


def _tolerance(sentences: int) -> float:
    """The number of counterexamples that halves a rule's worth.

    A net of few sentences makes many mistakes, so a wide rule with a rare exception pays. One of
    thousands leaves less to mend.
    """
    return min(max(400 / (sentences or 1), 0.5), 3.0)


class _Forbidding(Protocol):
    @property
    def holders(self) -> Indexes: ...

    @property
    def reliability(self) -> float: ...


_AnyPattern = TypeVar("_AnyPattern", bound=_Forbidding)


def best_first(
    patterns: Sequence[_AnyPattern], left: NDArray[np.float64]
) -> Iterator[tuple[_AnyPattern, float]]:
    """Each pattern with its worth: its reliability × the weight that its holders have `left`.

    The caller may lower the weights in between. Of equals, the earlier comes first.
    """
    # A worth can only fall, so it is worked out again only when it comes to the top.
    waiting = [(-math.inf, place) for place in range(len(patterns))]
    while waiting:
        _, place = heapq.heappop(waiting)
        pattern = patterns[place]
        worth = float(left[pattern.holders].sum()) * pattern.reliability
        if waiting and (-worth, place) > waiting[0]:
            heapq.heappush(waiting, (-worth, place))
        else:
            yield pattern, worth


def _wider_terms(tagset: Tagset) -> dict[str, list[str]]:
    """For each tag: itself, and `*` and the classes that take in it and others.

    A class of fine tags, such as the singular ones, does not mean the same of coarse tags.
    """
    classes = [
        CLASS_PREFIX + name
        for name, members in tagset.classes.items()
        if len(members) > 1 and set(members) <= set(tagset.names)
    ]
    return {
        tag: [tag, *(each for each in classes if tag in tagset.expand(each)), ANY_TAG]
        for tag in tagset.names
    }


def _has_hypertag(symbols: Symbols) -> bool:
    return OPEN in symbols or CLOSE in symbols


def _pairs_in(symbols: Symbols) -> list[Symbols]:
    return [symbols[:2], symbols[1:]] if len(symbols) == 3 else []


def _is_forbidden(symbols: Symbols, forbidden: Set[Symbols]) -> bool:
    return symbols in forbidden or not forbidden.isdisjoint(_pairs_in(symbols))
