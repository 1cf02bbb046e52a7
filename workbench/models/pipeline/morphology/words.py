"""The words that the decisions of this stage are asked about, and the way in which they ask."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Steps
from workbench.corpus.tagset import Tagset
from workbench.languages.lemmas import LemmaDictionary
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
Key = TypeVar("Key", bound=Hashable)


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
    tagset: Tagset
    dictionary: LemmaDictionary
    # The bundles on offer by tag, UPOS and word. They are slow to work out, so a stage keeps them.
    offers: dict[tuple[str, str, str], Indices] = field(default_factory=dict)

    def fill(
        self, columns: Sequence[str], values: Sequence[object], numbers: NDArray[np.intp]
    ) -> None:
        """Give each word the row of `values` that has its number."""
        for column, cells in zip(columns, np.array(values, np.int32).T, strict=True):
            self.table[column][self.rows] = cells[numbers]

    def one_option_each(self, asked: NDArray[np.intp], priors: ByAnswer) -> Questions:
        return Questions(self.rows[asked][None], np.arange(len(asked) + 1), priors)


def distinct(keys: Iterable[Key]) -> tuple[list[Key], NDArray[np.intp]]:
    """The different keys, and the number of each key among them."""
    numbers: dict[Key, int] = {}
    places = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
    return list(numbers), places
