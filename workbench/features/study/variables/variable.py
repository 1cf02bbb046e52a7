"""A variable, and the values that it gives."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.features.study.hits import Hits
from workbench.features.study.index import Index
from workbench.services.fields import NO_VALUE, Coded
from workbench.services.numbers import written

NO, YES = "no", "yes"


class Kind(Enum):
    CATEGORY = auto()
    NUMBER = auto()
    YES_OR_NO = auto()  # both two categories and the numbers 0 and 1


@dataclass(frozen=True, eq=False)
class Values(Coded):
    """A value for each hit or sentence, as text and, unless it is a category, as a number too.

    Each text is listed once, and some may belong to no item. A missing value is `NO_VALUE` or NaN.
    """

    amounts: Floats | None = None  # the number that each of `values` is
    is_ordered: bool = False  # whether `values` are in an order of their own, as bins are

    @classmethod
    def of_categories(cls, column: Coded) -> "Values":
        """A text that `column` lists twice becomes one value."""
        if len(set(column.values)) < len(column.values):
            column = Coded.of(column.values)[column.codes]
        return cls(column.values, column.codes)

    @classmethod
    def of_numbers(cls, numbers: Floats | Ints) -> "Values":
        amounts, codes = np.unique(numbers.astype(np.float64), return_inverse=True)
        return cls(list(map(written, amounts.tolist())), codes, amounts, True)

    @classmethod
    def of_flags(cls, flags: Mask, known: Mask | bool = True) -> "Values":
        return cls([NO, YES, NO_VALUE], np.where(known, flags, 2), np.array([0, 1, np.nan]), True)

    @functools.cached_property
    def numbers(self) -> Floats:
        """Each item's number. Categories have none."""
        if self.amounts is None:
            raise TypeError("categories are not numbers")
        return self.amounts[self.codes]

    @functools.cached_property
    def missing(self) -> Mask:
        if self.amounts is not None:
            return np.isnan(self.numbers)
        return np.array([value == NO_VALUE for value in self.values], np.bool_)[self.codes]

    def texts(self) -> list[str]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def __getitem__(self, items: Ints | Mask) -> "Values":
        return Values(self.values, self.codes[items], self.amounts, self.is_ordered)


@dataclass(frozen=True, eq=False)
class Variable:
    """It holds no values, so it serves for any hits of the query that it was found for."""

    name: str  # by which `find_variable` finds it
    title: str
    kind: Kind
    of: Callable[[Hits], Values]
    reads: tuple[str, ...] = ()  # parts of the analysis, beside those that the query reads
    of_sentences: Callable[[Index], Values] | None = None
    """A field gives a value to each sentence too, so each value has tokens of its own."""

    @classmethod
    def of_each_sentence(
        cls, name: str, title: str, kind: Kind, values: Callable[[Index], Values]
    ) -> "Variable":
        return cls(name, title, kind, lambda hits: values(hits.index)[hits.sentences], (), values)

    def needs(self, index: Index) -> frozenset[str]:
        """The parts in `reads` that at least one sentence has."""
        return frozenset(part for part in self.reads if not index.lacking([part]).all())
