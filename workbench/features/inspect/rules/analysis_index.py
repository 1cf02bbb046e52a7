"""Which of many analyses, checked or parsed, break a rule."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.corpus.analysis import Analysis
from workbench.corpus.sentence import Annotation
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.tuple_index import Indexes, TupleIndex, tuple_slots
from workbench.grammar.binding import can_contradict
from workbench.grammar.rule import ArcRule, FoldedAnalysis, Rule
from workbench.grammar.rules import Rules
from workbench.grammar.strings import string_of
from workbench.grammar.vocabulary import Vocabulary, written_label


class AnalysisIndex:
    def __init__(
        self, tagset: Tagset, words: Sequence[Sequence[str]], analyses: Sequence[Analysis]
    ) -> None:
        self._tagset, self._words, self._analyses = tagset, words, analyses
        # A string needs the main subject's place, so an annotation that lacks it has none.
        self.strings = [
            ()
            if isinstance(each, Annotation) and not each.main_subject_checked
            else string_of(each.tags, each.subject)
            for each in analyses
        ]
        self.tuples = TupleIndex.of(tagset.symbols, self.strings)
        self._by_label: dict[str, tuple[TupleIndex, Indexes]] = {}
        self._by_language: dict[str, tuple[list[FoldedAnalysis], dict[str, list[int]]]] = {}

    def breaking(self, rules: Rules) -> Indexes:
        """The places of those that break any enabled rule, read to their last word."""
        vocabulary = rules.vocabulary(self._tagset)
        places = {
            place
            for rule in rules.enabled
            for place in self._matching(rule, vocabulary)
            if can_contradict(self._analyses[place], rule)
        }
        return np.array(sorted(places), np.int64)

    def _matching(self, rule: Rule, vocabulary: Vocabulary) -> Iterable[int]:
        if (slots := tuple_slots(rule, vocabulary)) is not None:
            return self.tuples.holding(slots)
        if rule.label and (slots := tuple_slots(rule.with_label(""), vocabulary)) is not None:
            index, owners = self._of_label(rule.label)
            return owners[index.holding(slots)]
        analyses, by_word = self._folded(vocabulary)
        places = set(range(len(analyses)))
        for slot in map(vocabulary.slot, rule.terms):
            if slot.words is not None:
                places &= {place for word in slot.words for place in by_word.get(word, ())}
        if isinstance(rule, ArcRule):
            names = rule.relations
            places &= {p for name, own in self._by_relation.items() if name in names for p in own}
        return (place for place in places if rule.matches(analyses[place], vocabulary))

    @functools.cached_property
    def _by_relation(self) -> dict[str, list[int]]:
        """The places of the analyses that have each relation."""
        places = defaultdict(list)
        for place, each in enumerate(self._analyses):
            for relation in filter(None, set(each.relations or ())):
                places[relation].append(place)
        return places

    def _of_label(self, label: str) -> tuple[TupleIndex, Indexes]:
        """A string for each span of the label, and the place of each string's analysis."""
        if label not in self._by_label:
            owned = [
                (place, string_of(each.tags, span.span))
                for place, each in enumerate(self._analyses)
                for span in each.spans
                if written_label(span.label) == label
            ]
            index = TupleIndex.of(self._tagset.symbols, [string for _, string in owned])
            self._by_label[label] = index, np.array([place for place, _ in owned], np.int64)
        return self._by_label[label]

    def _folded(self, vocabulary: Vocabulary) -> tuple[list[FoldedAnalysis], dict[str, list[int]]]:
        """The analyses as rules read them, and the places of those that hold each word."""
        if vocabulary.language not in self._by_language:
            keys = {word: vocabulary.folded(word) for word in set[str]().union(*self._words)}
            analyses, by_word = [], defaultdict(list)
            for place, (words, each) in enumerate(zip(self._words, self._analyses, strict=True)):
                folded = [keys[word] for word in words]
                analyses.append(FoldedAnalysis(folded, each.tags, each.spans, arcs=each.arcs))
                for word in analyses[-1].words:
                    by_word[word].append(place)
            self._by_language[vocabulary.language] = analyses, by_word
        return self._by_language[vocabulary.language]
