"""The correct strings and the lattices of the annotated sentences, on which rules are measured."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.caching import cached_method
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import SUBJECT
from workbench.features.inspect.rules.analysis_index import AnalysisIndex
from workbench.features.inspect.rules.tuple_index import Indexes, Slots, TupleIndex, tuple_slots
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import written_label
from workbench.lexicon.lexicon import Lexicon
from workbench.models.one_label import as_subjects
from workbench.models.paper.stages import candidates
from workbench.reporting.figures import Column

PRUNES = Column(
    "Prunes %", 2, "The share of a sentence's strings within the limits that it forbids by itself."
)

_SAMPLED_STRINGS = 150_000
_MOST_FROM_ONE_SENTENCE = 200


@dataclass(frozen=True, eq=False)
class StringSample:
    """Strings drawn evenly from each sentence."""

    index: TupleIndex
    shares: NDArray[np.float64]  # in percent; each sentence has an equal part of the 100

    def share_holding(self, tuples: Iterable[Slots]) -> float:
        holders = np.unique(np.concatenate([*map(self.index.holding, tuples)]))
        return float(self.shares[holders].sum())


class CorpusStrings:
    """The checked sentences of every kind, since rules bind them all. Threads may share it.

    A place is an index of `sentences`. The declaratives come first, and only they have lattices,
    because only their strings are put to the paper's nets.
    """

    def __init__(self, sentences: Iterable[Sentence], lexicon: Lexicon, label: str = "") -> None:
        """With a `label`, that label's span takes the main subject's place."""
        self.label, sentences = label, as_subjects(sentences, label)
        checked = (
            s for s in sentences if s.spans_checked or (s.annotation and s.annotation.governors)
        )
        self.sentences = sorted(checked, key=lambda sentence: not sentence.declarative)
        self.gold = [s.annotation for s in self.sentences if s.annotation]
        self.lexicon, self.tagset = lexicon.including(self.sentences), lexicon.tagset
        words = [sentence.words for sentence in self.sentences]
        self.correct = AnalysisIndex(self.tagset, words, self.gold)
        strings = self.correct.strings
        self._symbols = Counter(itertools.chain.from_iterable(strings))
        self._pairs = Counter(itertools.chain.from_iterable(map(itertools.pairwise, strings)))
        words = words[: sum(sentence.declarative for sentence in self.sentences)]
        grammar = CompiledRules.of(self.tagset, Rules())
        self._lattice = Lattice.of(grammar, candidates(self.lexicon, words), words=words)
        self.counts = cached_method(self._count, 16)
        self.of_label = cached_method(self._of_label, 2)
        self.sample = cached_method(self._sample, 2)

    @property
    def declaratives(self) -> int:
        return len(self._lattice)

    def lattice(self, rules: Rules) -> Lattice:
        return self._lattice.under(CompiledRules.of(self.tagset, rules))

    def about(self, rules: Rules) -> "CorpusStrings":
        """The corpus with the rules' label in the main subject's place, if they all name one."""
        labels = {rule.label for rule in rules.listed}
        label = labels.pop() if len(labels) == 1 else ""
        return self if label in ("", SUBJECT) else self.of_label(label)

    def prunes(self, rules: Rules) -> float:
        """The percentage of a sentence's strings within the limits that they forbid, on average.

        Tuples of tags are counted in a sample.
        """
        if (corpus := self.about(rules)) is not self:
            return corpus.prunes(rules.for_label(corpus.label))
        unruled, vocabulary = Rules(limits=rules.limits), rules.vocabulary(self.tagset)
        tuples = [slots for rule in rules.enabled if (slots := tuple_slots(rule, vocabulary))]
        if tuples and len(tuples) == len(rules.enabled):
            return self.sample(unruled).share_holding(tuples)
        before, after = self.counts(unruled), self.counts(rules.effective)
        shares = (before - after) / np.maximum(before, 1)
        return 100 * float(shares.sum()) / max(self.declaratives, 1)

    def expected(self, symbols: tuple[str, ...]) -> float:
        """How often the correct strings would hold a tuple if its ends were independent."""
        singles, pairs = self._symbols, self._pairs
        match symbols:
            case (first, middle, last):
                return pairs[first, middle] * pairs[middle, last] / (singles[middle] or 1)
        return singles[symbols[0]] * singles[symbols[1]] / (singles.total() or 1)

    def holding(self, symbols: tuple[str, ...]) -> Indexes:
        """The sentences whose correct string holds the tuple."""
        return self.correct.tuples.holding_tuple(symbols)

    def _of_label(self, name: str) -> "CorpusStrings":
        checked = {label for gold in self.gold for label in gold.checked}
        label = next(
            (label for label in checked if written_label(label) == written_label(name)), name
        )
        return CorpusStrings(self.sentences, self.lexicon, label)

    def _count(self, rules: Rules) -> NDArray[np.float64]:
        """The number of strings that the rules leave each declarative."""
        return self.lattice(rules).counts()

    def _sample(self, rules: Rules) -> StringSample:
        each = _SAMPLED_STRINGS // max(self.declaratives, 1)
        strings = self.lattice(rules).sample(min(max(each, 1), _MOST_FROM_ONE_SENTENCE))
        drawn = np.bincount(strings.sentences)
        return StringSample(
            TupleIndex(strings), 100 / (self.declaratives * drawn[strings.sentences])
        )
