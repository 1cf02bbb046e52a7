"""The tuples that Hodyne links only to “no”, ranked by the evidence for prohibiting them."""

import functools
import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import CLOSE, OPEN, Tagset
from workbench.features.inspect.rules.corpus_strings import PRUNES, CorpusStrings, StringSample
from workbench.features.inspect.rules.effects import EFFECT, Effect
from workbench.features.inspect.rules.english_counts import COMMON, IN_ENGLISH, EnglishCounts
from workbench.features.inspect.rules.usage import CONFLICTS
from workbench.features.inspect.weights.table import Links, linked
from workbench.grammar.bans import banned_triples
from workbench.grammar.rule_editing import RuleDecision
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.models.model import Model
from workbench.models.settings import Net
from workbench.reporting.figures import Cell, Column, Table

Symbols: TypeAlias = tuple[str, ...]

PURPOSE = (
    "A prohibition cuts the strings that a net must choose among. That helps the paper's nets and "
    "small corpora. A well-trained net has often learned it already."
)

_PRUNES_PER_LOSS = 1  # the percent of strings that is worth one lost sentence of the treebank
_PRIOR_COUNT = 0.5
"""Added to each count of the treebank (Jeffreys' prior). A tuple that it lacks still turns up in
other text, so no rule is free, and hundreds that each prune little would together do harm."""
_SIGNIFICANT_ABSENCE = 3  # expected occurrences, at which finding none has a probability of 5%
_COLUMNS = (
    Column("Rank", 0),
    Column("Tuple"),
    Column("Advice", about="From the annotated sentences and, for English, a treebank."),
    EFFECT,
    PRUNES,
    CONFLICTS,
    IN_ENGLISH,
    Column(
        "Expected",
        1,
        "How often chance would put it in the correct strings. "
        "The higher this is, the more its absence means.",
    ),
    Column("Adds %", 2, "The share that it prunes and no better candidate does."),
    Column("Covers", 0, "The triples that are folded into this pair."),
)


class Advice(StrEnum):
    """From the best to the worst."""

    RECOMMENDED = "recommended"
    PLAUSIBLE = "plausible"
    CONTRADICTED = "contradicted"
    COMMON = "common in English"


@dataclass(frozen=True)
class Candidate:
    symbols: Symbols
    expected: float  # occurrences in the correct strings, by chance
    excludes: int  # annotated sentences
    english: int | None = None  # sentences of the English treebank
    label: str = ""  # whose span the hypertags enclose; "" is the main subject
    rank: int = 0
    prunes: float = 0  # percent of a sentence's strings, on average
    adds: float = 0  # the same, of those that no better candidate prunes
    covers: int = 0  # triples folded into it

    @property
    def advice(self) -> Advice:
        if (self.english or 0) >= COMMON:
            return Advice.COMMON
        if self.excludes:
            return Advice.CONTRADICTED
        is_safe = self.expected >= _SIGNIFICANT_ABSENCE
        if self.english is not None:
            is_safe = self.prunes >= _PRUNES_PER_LOSS * (self.english + _PRIOR_COUNT)
        # Banning a tuple of tags alone forbids more correct strings, and mends no more subjects.
        return Advice.RECOMMENDED if is_safe and _has_hypertag(self.symbols) else Advice.PLAUSIBLE

    @functools.cached_property
    def rule(self) -> Prohibition:
        return Prohibition(self.symbols).with_label(self.label)

    def accepted(self, origin: str) -> Prohibition:
        evidence = f"chance would give it {self.expected:,.1f} times"
        if self.english is not None:
            evidence = f"sentences of the English treebank with it: {self.english:,}"
        return replace(self.rule, reason=f"Only in wrong strings; {evidence}.", origin=origin)


def find_candidates(
    hodyne: Model, corpus: CorpusStrings, english: EnglishCounts
) -> list[Candidate]:
    """The net's candidates, the best first, under the rules that it was trained with."""
    if (net := hodyne.settings.net) is not Net.HODYNE:
        raise WorkbenchError(f"candidates come from Hodyne, and this model's net is {net.label}")
    weights = hodyne.weights()
    numbers = np.flatnonzero(linked(weights, Links.NO_ONLY))
    if weights.in_wrong is not None:
        numbers = numbers[np.argsort(-weights.in_wrong[numbers], kind="stable")]
    no_only = [weights.tuples[number] for number in numbers.tolist()]
    if corpus.label:  # A tuple of tags alone would be a rule for the main subject's string.
        no_only = list(filter(_has_hypertag, no_only))
    candidates = (unranked(each, len(corpus.holding(each)), corpus, english) for each in no_only)
    return list(ranked(candidates, corpus.sample(hodyne.rules)))


def unranked(
    symbols: Symbols, excludes: int, corpus: CorpusStrings, english: EnglishCounts
) -> Candidate:
    candidate = Candidate(symbols, corpus.expected(symbols), excludes, label=corpus.label)
    return replace(candidate, english=english.count(candidate.rule))


def ranked(candidates: Iterable[Candidate], sample: StringSample) -> Iterator[Candidate]:
    """The candidates in order of reliability × the share of the remaining strings that each prunes.

    The contradicted ones follow the others, and those that are common in English come last.
    A triple is folded into a pair that it holds, unless the advice on the pair is worse.
    """
    every = {c.symbols: replace(c, prunes=sample.share_of_tuple(c.symbols)) for c in candidates}
    grades = {symbols: list(Advice).index(each.advice) for symbols, each in every.items()}
    folds = {
        symbols: [pair for pair in _pairs_in(symbols) if grades.get(pair, math.inf) <= grade]
        for symbols, grade in grades.items()
    }
    covers = Counter(pair for pairs in folds.values() for pair in pairs)
    kept = [candidate for symbols, candidate in every.items() if not folds[symbols]]
    holders = [sample.index.holding_tuple(candidate.symbols) for candidate in kept]
    left, ranks = sample.shares.copy(), itertools.count(1)
    # A score can only fall, so it is worked out again only when it comes to the top.
    waiting = sorted((max(grades[each.symbols], 1), -math.inf, at) for at, each in enumerate(kept))
    while waiting:
        grade, _, place = heapq.heappop(waiting)
        best, adds = kept[place], float(left[holders[place]].sum())
        if waiting and (entry := (grade, -adds * _reliability(best), place)) > waiting[0]:
            heapq.heappush(waiting, entry)
            continue
        left[holders[place]] = 0
        yield replace(best, rank=next(ranks), adds=adds, covers=covers[best.symbols])


def measured(
    candidates: Iterable[Candidate], corpus: CorpusStrings, limits: Limits
) -> list[Candidate]:
    """The candidates, with the strings that each prunes and the sentences that it excludes here."""
    rules = ((each, Rules((each.rule,), limits)) for each in candidates)
    return [
        replace(each, prunes=corpus.prunes(own), excludes=len(corpus.correct.breaking(own)))
        for each, own in rules
    ]


def not_yet_banned(
    candidates: Sequence[Candidate], rules: Rules, tagset: Tagset
) -> list[Candidate]:
    """The candidates that no prohibition covers."""
    rules = rules.for_label(candidates[0].label if candidates else "")
    banned = banned_triples(rules.bans(tagset), tagset.symbols)
    pairs, numbers = np.all(banned, axis=0), {s: n for n, s in enumerate(tagset.symbols)}

    def is_banned(symbols: Symbols) -> bool:
        at = tuple(numbers[symbol] for symbol in symbols)
        return bool(pairs[at[:2]] or (len(at) == 3 and banned[at]))

    return [candidate for candidate in candidates if not is_banned(candidate.symbols)]


def with_verdict(
    candidates: Iterable[Candidate],
    verdicts: Mapping[Symbols, RuleDecision],
    wanted: RuleDecision | None,
) -> list[Candidate]:
    return [each for each in candidates if verdicts.get(each.rule.symbols) is wanted]


def candidate_table(
    candidates: Sequence[Candidate], effects: Mapping[str, Effect], brief: bool = False
) -> Table:
    """A row's key is its candidate. `effects` are by the text of the rule, and may be missing.

    A `brief` table lacks Adds and Covers.
    """

    def row(each: Candidate) -> tuple[Cell, ...]:
        effect = effects.get(text := str(each.rule))
        judgement = each.advice.value, str(effect) if effect else None
        counts = each.prunes, each.excludes, each.english, each.expected, each.adds
        return each.rank, text, *judgement, *counts, each.covers or None

    end = -2 if brief else None
    return Table("Candidates", _COLUMNS[:end], [row(c)[:end] for c in candidates], keys=candidates)


def _has_hypertag(symbols: Symbols) -> bool:
    return OPEN in symbols or CLOSE in symbols


def _pairs_in(symbols: Symbols) -> set[Symbols]:
    return {symbols[:2], symbols[1:]} if len(symbols) == 3 else set()


def _reliability(candidate: Candidate) -> float:
    """An absence that chance explains, as it does with probability e^-expected, counts for half."""
    counterexamples = candidate.excludes + (candidate.english or 0)
    return (1 - math.exp(-candidate.expected) / 2) / (1 + counterexamples)
