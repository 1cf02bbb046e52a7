"""Which of many analyses, checked or parsed, break a rule."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from workbench.corpus.sentence import Annotation
from workbench.corpus.tagset import Tagset
from workbench.features.inspect.rules.tuple_index import Places, TupleIndex, tuple_slots
from workbench.grammar.rule import Analysis, Rule
from workbench.grammar.rules import Rules
from workbench.grammar.strings import string_of
from workbench.grammar.vocabulary import Vocabulary, folded, written_label
from workbench.models.parse import Parse


class AnalysisIndex:
    def __init__(
        self,
        tagset: Tagset,
        words: Sequence[Sequence[str]],
        analyses: Sequence[Annotation | Parse],
    ) -> None:
        self._tagset, self._words, self._analyses = tagset, words, analyses
        self.strings = [string_of(each.tags, each.subject) for each in analyses]
        self.tuples = TupleIndex.of(tagset.symbols, self.strings)
        self._of_label = functools.cache(self._index_label)
        self._folded = functools.cache(self._fold)

    def breaking(self, rules: Rules) -> Places:
        """The places of those that break any enabled rule, read to their last word."""
        vocabulary = rules.vocabulary(self._tagset)
        found = [np.fromiter(self._breaking(rule, vocabulary), np.int64) for rule in rules.enabled]
        return np.unique(np.concatenate([np.zeros(0, np.int64), *found]))

    def _breaking(self, rule: Rule, vocabulary: Vocabulary) -> Iterable[int]:
        if (slots := tuple_slots(rule, vocabulary)) is not None:
            return self.tuples.holding(slots)
        if rule.label and (slots := tuple_slots(rule.with_label(""), vocabulary)) is not None:
            index, owners = self._of_label(rule.label)
            return owners[index.holding(slots)]
        analyses, by_word = self._folded(vocabulary.language)
        places = set(range(len(analyses)))
        for slot in map(vocabulary.slot, rule.terms):
            if slot.words is not None:
                places &= {place for word in slot.words for place in by_word.get(word, ())}
        return (place for place in places if rule.matches(analyses[place], vocabulary))

    def _index_label(self, label: str) -> tuple[TupleIndex, Places]:
        """A string for each span of the label, and the place of each string's analysis."""
        found = [
            (place, string_of(each.tags, span.span))
            for place, each in enumerate(self._analyses)
            for span in each.spans
            if written_label(span.label) == label
        ]
        index = TupleIndex.of(self._tagset.symbols, [string for _, string in found])
        return index, np.array([place for place, _ in found], np.int64)

    def _fold(self, language: str) -> tuple[list[Analysis], dict[str, list[int]]]:
        """The analyses as rules read them, and the places of those that hold each word."""
        key = functools.cache(lambda word: folded(word, language))
        analyses, by_word = [], defaultdict(list)
        for place, (words, each) in enumerate(zip(self._words, self._analyses, strict=True)):
            analyses.append(Analysis(list(map(key, words)), each.tags, each.spans))
            for word in analyses[-1].words:
                by_word[word].append(place)
        return analyses, by_word
