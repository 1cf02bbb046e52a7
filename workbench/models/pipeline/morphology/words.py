"""The words that the decisions of this stage are asked about, and the way in which they ask."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.tagset import Tagset
from workbench.languages.lemmas import LemmaDictionary
from workbench.lexicon.word_cache import make_room
from workbench.models.linear.softmax import ByAnswer
from workbench.models.linear.word_table import Indices, Questions, WordTable
from workbench.models.pipeline.morphology.readings import Readings
from workbench.models.pipeline.morphology.vocabulary import MorphologyVocabulary

UPOS_DECISION, BUNDLE_DECISION, LEMMA_DECISION = "upos", "bundle", "lemma"
VALUE_DECISION = "value"
"""There is one of these for each feature, which is named as in `value Case`."""

Decide: TypeAlias = Callable[[str, Questions, NDArray[np.intp], Sequence[str]], Steps[ByAnswer]]
"""Scores the answers of the named decision. Parsing reads a layer, and training fits one first.

It is also given the word that each question is about, and the lemma that each option offers.
"""
Memo: TypeAlias = dict[Callable[..., Any], dict[tuple[Hashable, ...], Any]]
Worked = TypeVar("Worked")


@dataclass(frozen=True, eq=False)
class TaggedWords:
    """Some of a table's words, one after another, with the evidence that may be read for them."""

    table: WordTable
    rows: Indices
    forms: Sequence[str]
    tags: Sequence[str]  # fine tags
    folds: Sequence[int]
    readings: Sequence[Readings]  # by fold. In training, they lack that fold's own sentences.
    vocabulary: MorphologyVocabulary
    inventory: Mapping[str, Sequence[int]]  # by UPOS: its bundles' numbers, the commonest first
    tagset: Tagset
    dictionary: LemmaDictionary
    memo: Memo = field(default_factory=dict)  # A stage keeps it from one batch to the next.

    def by_case(
        self, work_out: Callable[..., Worked], *columns: Iterable[Hashable]
    ) -> tuple[list[Worked], NDArray[np.intp]]:
        """What follows from each different row of these columns, and each word's number in that.

        Most words recur, so `work_out` is called just once with these words and each row.
        """
        numbers = defaultdict[tuple[Hashable, ...], int](itertools.count().__next__)
        places = np.fromiter(map(numbers.__getitem__, zip(*columns, strict=True)), np.intp)
        known = self.memo.setdefault(work_out, {})
        make_room(known)
        results = []
        for case in numbers:
            if (result := known.get(case)) is None:
                result = known[case] = work_out(self, *case)
            results.append(result)
        return results, places

    def fill(
        self, columns: Sequence[str], values: Sequence[object], numbers: NDArray[np.intp]
    ) -> None:
        """Give each word the row of `values` that has its number."""
        for column, cells in zip(columns, np.array(values, np.int32).T, strict=True):
            self.table[column][self.rows] = cells[numbers]

    def one_option_each(self, asked: NDArray[np.intp], priors: ByAnswer) -> Questions:
        return Questions(self.rows[asked][None], np.arange(len(asked) + 1), priors)

    @functools.cached_property
    def named_words(self) -> list[str]:
        """Each word in lower case if the tagset's mapping from UD names it, and otherwise empty."""
        named = {word: word for row in self.tagset.ud for word in row.words}
        return list(map(named.get, map(str.lower, self.forms), itertools.repeat("")))
