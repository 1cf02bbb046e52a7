"""The correct strings and the lattices of the annotated sentences, on which rules are measured."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.sentence import Sentence
from workbench.features.inspect.rules.tuple_index import Places, TupleIndex, slots_of
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rule_editing import NO_RULES, Rule, table_of
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.grammar.strings import string_of
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.stages import candidates

_SAMPLED_STRINGS = 150_000
_MOST_FROM_ONE_SENTENCE = 200


@dataclass(frozen=True, eq=False)
class Sample:
    """Strings drawn evenly from each sentence."""

    index: TupleIndex
    shares: NDArray[np.float64]  # in percent; each sentence has an equal part of the 100


class CorpusStrings:
    """Threads may share it. A place is an index of `sentences`: the declaratives come first."""

    def __init__(self, sentences: Iterable[Sentence], lexicon: Lexicon) -> None:
        self.sentences = sorted(
            (s for s in sentences if s.in_scope), key=lambda s: not s.declarative
        )
        self.gold = [s.annotation for s in self.sentences if s.annotation]
        self.lexicon, self.tagset = lexicon.including(self.sentences), lexicon.tagset
        whole = [string_of(gold.tags, gold.subject) for gold in self.gold]
        self.correct = TupleIndex.of(self.tagset.symbols, whole)
        self._symbols = Counter(itertools.chain.from_iterable(whole))
        self._pairs = Counter(itertools.chain.from_iterable(map(itertools.pairwise, whole)))
        options = candidates(self.lexicon, [s.words for s in self.sentences if s.declarative])
        self._lattice = Lattice.of(CompiledRules.of(self.tagset, NO_RULES), options)
        self.counts = functools.lru_cache(maxsize=16)(self._count)
        self.sample = functools.lru_cache(maxsize=2)(self._sample)

    @property
    def declaratives(self) -> int:
        return len(self._lattice)

    def lattice(self, rules: Rules) -> Lattice:
        return self._lattice.under(CompiledRules.of(self.tagset, rules))

    def share_pruned(self, before: Rules, after: Rules) -> float:
        """The percentage of a sentence's strings that `after` takes away, on average."""
        had, has = self.counts(before), self.counts(after)
        return 100 * float(((had - has) / np.maximum(had, 1)).sum()) / max(self.declaratives, 1)

    def expected(self, symbols: tuple[str, ...]) -> float:
        """How often the correct strings would hold a tuple if its ends were independent."""
        singles, pairs = self._symbols, self._pairs
        match symbols:
            case (first, middle, last):
                return pairs[first, middle] * pairs[middle, last] / (singles[middle] or 1)
        return singles[symbols[0]] * singles[symbols[1]] / (singles.total() or 1)

    def excluded_by(self, rule: Rule | Limits) -> Places:
        """The sentences whose correct string it forbids, read to their last word."""
        if isinstance(rule, Prohibition):
            return self.correct.holding(slots_of(rule, self.tagset))
        if isinstance(rule, Limits):
            alone = Rules(limits=rule)
        else:
            alone = table_of([replace(rule, enabled=True)], NO_RULES.limits)
        return np.flatnonzero(
            [bool(alone.violations(self.tagset, g.tags, g.subject)) for g in self.gold]
        )

    def excluded_by_any(self, rules: Iterable[Rule | Limits]) -> Places:
        return np.unique(np.concatenate([np.zeros(0, np.int64), *map(self.excluded_by, rules)]))

    def _count(self, rules: Rules) -> NDArray[np.float64]:
        """Each declarative's strings."""
        return self.lattice(rules).counts()

    def _sample(self, rules: Rules) -> Sample:
        each = _SAMPLED_STRINGS // max(self.declaratives, 1)
        strings = self.lattice(rules).sample(min(max(each, 1), _MOST_FROM_ONE_SENTENCE))
        drawn = np.bincount(strings.sentences)
        return Sample(TupleIndex(strings), 100 / (self.declaratives * drawn[strings.sentences]))
