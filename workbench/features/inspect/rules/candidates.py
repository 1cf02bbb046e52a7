"""The tuples that Hodyne links only to “no”, ranked by the evidence for prohibiting them."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.corpus_strings import CorpusStrings, Sample
from workbench.features.inspect.weights.table import Links, linked
from workbench.grammar.bans import banned_triples
from workbench.grammar.rule_editing import Decision
from workbench.grammar.rules import Prohibition, Rules
from workbench.models.model import Model
from workbench.models.settings import Net
from workbench.reporting.figures import Column, Table

Symbols: TypeAlias = tuple[str, ...]

_COLUMNS = (
    Column("Rank", 0),
    Column("Tuple"),
    Column("Prunes %", 2, "The share of a sentence's strings that hold it, in a sample."),
    Column("Adds %", 2, "The share that it prunes and no better candidate does."),
    Column(
        "Expected",
        1,
        "How often chance would put it in the correct strings. "
        "The higher this is, the more its absence means.",
    ),
    Column("Excludes", 0, "The annotated sentences that hold it anywhere, test sentences too."),
    Column("Covers", 0, "The no-only triples that are folded into this pair."),
)


@dataclass(frozen=True)
class Candidate:
    symbols: Symbols
    rank: int
    prunes: float  # percent of a sentence's strings, on average
    adds: float  # the same, of those that no better candidate prunes
    expected: float  # occurrences in the correct strings, by chance
    excludes: int  # annotated sentences
    covers: int  # triples folded into it

    def accepted(self, origin: str) -> Prohibition:
        reason = f"Hodyne linked it only to “no”; chance would give it {self.expected:,.1f} times."
        return Prohibition(self.symbols, reason, origin)


def find_candidates(hodyne: Model, corpus: CorpusStrings) -> list[Candidate]:
    """The net's candidates, the best first, under the rules that the net was trained with."""
    if (net := hodyne.settings.net) is not Net.HODYNE:
        raise WorkbenchError(f"candidates come from Hodyne, and this model's net is {net.label}")
    weights = hodyne.weights()
    numbers = np.flatnonzero(linked(weights, Links.NO_ONLY))
    if weights.in_wrong is not None:
        numbers = numbers[np.argsort(-weights.in_wrong[numbers], kind="stable")]
    no_only = [weights.tuples[number] for number in numbers.tolist()]
    excludes = {symbols: len(corpus.holding(symbols)) for symbols in no_only}
    return list(ranked(excludes, corpus, corpus.sample(hodyne.rules)))


def ranked(
    excludes: Mapping[Symbols, int], corpus: CorpusStrings, sample: Sample
) -> Iterator[Candidate]:
    """Next comes the highest reliability × share pruned of the strings still left.

    Those that exclude annotated sentences come after all that exclude none.
    """
    covers = Counter(pair for symbols in excludes for pair in _pairs_in(symbols))
    kept = [s for s in excludes if not any(pair in excludes for pair in _pairs_in(s))]
    holders = list(map(sample.index.holding_tuple, kept))
    expected = list(map(corpus.expected, kept))
    reliability = [
        _reliability(times, excludes[s]) for times, s in zip(expected, kept, strict=True)
    ]
    left = sample.shares.copy()
    # A score can only fall, so it is worked out again only when it comes to the top.
    waiting, rank = sorted((excludes[s] > 0, -math.inf, at) for at, s in enumerate(kept)), 0
    while waiting:
        harms, _, place = heapq.heappop(waiting)
        adds = float(left[holders[place]].sum())
        if waiting and (entry := (harms, -adds * reliability[place], place)) > waiting[0]:
            heapq.heappush(waiting, entry)
            continue
        symbols, prunes = kept[place], float(sample.shares[holders[place]].sum())
        left[holders[place]], rank = 0, rank + 1
        yield Candidate(
            symbols, rank, prunes, adds, expected[place], excludes[symbols], covers[symbols]
        )


def with_exclusions(candidates: Iterable[Candidate], corpus: CorpusStrings) -> list[Candidate]:
    """In the same order, with `excludes` counted in these sentences."""
    return [replace(c, excludes=len(corpus.holding(c.symbols))) for c in candidates]


def not_yet_banned(
    candidates: Iterable[Candidate], rules: Rules, tagset: Tagset
) -> list[Candidate]:
    """The candidates that no prohibition covers."""
    banned = banned_triples(rules.bans(tagset), tagset.symbols)
    pairs, numbers = np.all(banned, axis=0), {s: n for n, s in enumerate(tagset.symbols)}

    def is_banned(symbols: Symbols) -> bool:
        at = tuple(numbers[symbol] for symbol in symbols)
        return bool(pairs[at[:2]] or (len(at) == 3 and banned[at]))

    return [candidate for candidate in candidates if not is_banned(candidate.symbols)]


def with_verdict(
    candidates: Iterable[Candidate], verdicts: Mapping[Symbols, Decision], wanted: Decision | None
) -> list[Candidate]:
    return [candidate for candidate in candidates if verdicts.get(candidate.symbols) is wanted]


def candidate_table(candidates: Sequence[Candidate]) -> Table:
    rows = [
        (c.rank, " ".join(c.symbols), c.prunes, c.adds, c.expected, c.excludes, c.covers or None)
        for c in candidates
    ]
    return Table("Candidates", _COLUMNS, rows, keys=candidates)


def _pairs_in(symbols: Symbols) -> set[Symbols]:
    return {symbols[:2], symbols[1:]} if len(symbols) == 3 else set()


def _reliability(expected: float, excludes: int) -> float:
    """An absence that chance explains, as it does with probability e^-expected, counts for half."""
    return (1 - math.exp(-expected) / 2) / (excludes or 1)
