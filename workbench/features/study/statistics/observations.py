"""What is measured of the hits, and how they fall into groups."""

import functools
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.counts import RATE, RATE_TITLE
from workbench.features.study.summary import MILLION
from workbench.features.study.variables.bins import in_bins, round_width
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import YES, Kind, Values, Variable
from workbench.services.fields import NO_VALUE, shown_value

SIZE, TOTAL, SQUARES = range(3)
"""The columns of sums: what a mean is over, the sum of the values, and that of their squares."""
_MOST_NUMBERS = 12  # A variable that takes more is gathered into bins.
_DIGITS = 9  # to which a number's place among the bins is rounded, as in `in_bins`


@dataclass(frozen=True, eq=False)
class Measure:
    """A rate is a mean over tokens. A share, and the mean of a number, are means over hits."""

    variable: Variable | None = None  # A rate has none.
    outcome: str | None = None  # of a variable of categories, the one whose share is taken

    @classmethod
    def named(cls, hits: Hits, name: str, outcome: str | None = None) -> "Measure":
        """The outcome is the commonest value unless one is given."""
        if name == RATE:
            return cls()
        if (variable := find_variable(hits, name)).kind is not Kind.CATEGORY:
            return cls(variable)
        return cls(variable, outcome or next(iter(commonest(variable.of(hits))), NO_VALUE))

    @property
    def is_rate(self) -> bool:
        return self.variable is None

    @property
    def is_share(self) -> bool:
        return self.variable is not None and self.variable.kind is not Kind.NUMBER

    @property
    def title(self) -> str:
        if self.variable is None:
            return RATE_TITLE
        if not self.is_share:
            return self.variable.title
        # A title such as “Head is a pronoun” says what is counted, and a bare name does not.
        if self.outcome is None and self.variable.title != self.variable.name:
            return f"{self.variable.title}, % of hits"
        outcome = YES if self.outcome is None else self.outcome
        return f"{self.variable.title} = “{outcome}”, % of hits"

    @property
    def scale(self) -> int:
        """What a mean is multiplied by to be shown."""
        return MILLION if self.is_rate else 100 if self.is_share else 1

    @property
    def digits(self) -> int:
        return 1 if self.is_rate or self.is_share else 2

    def of(self, hits: Hits) -> Floats:
        """Each hit's number, or NaN where it has none. For a rate, every hit counts as 1."""
        return np.ones(len(hits)) if self.variable is None else self.numbers(self.variable.of(hits))

    def numbers(self, values: Values) -> Floats:
        if self.outcome is None:
            return values.numbers
        return np.where(values.missing, np.nan, _having(values, self.outcome))


@dataclass(frozen=True)
class Level:
    """The values that make one group. By default they are all values."""

    name: str
    value: str | None = None
    but: str | None = None  # It is every value but this one.
    bin: tuple[float, float] | None = None  # the bins' width, and this one's number among them

    def holds(self, values: Values) -> Mask:
        if self.bin is not None:
            width, place = self.bin
            return (_bins(values.numbers, width) if width else values.numbers) == place
        if self.value is not None:
            return _having(values, self.value)
        return (
            np.ones(len(values.codes), np.bool_) if self.but is None else ~_having(values, self.but)
        )


WHOLE = Level("All")


@dataclass(frozen=True, eq=False)
class Grouping:
    """A field divides the sentences, with their tokens. Any other variable divides the hits."""

    variable: Variable | None = None

    @property
    def of_hits(self) -> Variable | None:
        """The variable, if it is no field."""
        return None if self.variable is None or self.variable.of_sentences else self.variable

    def pick(self, level: Level, hits: Hits) -> Hits:
        return hits if self.variable is None else hits[level.holds(self.variable.of(hits))]


@dataclass(frozen=True, eq=False)
class Observations:
    """Hits as numbers, whether a search found them or a person did."""

    measure: Measure
    tokens: Ints  # that were searched, in each sentence
    sentences: Ints  # of each hit
    numbers: Floats  # of each hit
    of_sentences: Values | None = None  # the values that group them, if they are a field's
    of_hits: Values | None = None  # or else these
    share_drawn: float = 1.0  # of the hits, if they were thinned; a rate is of as many tokens

    @classmethod
    def of(cls, hits: Hits, measure: Measure, grouping: Grouping) -> "Observations":
        field, own = grouping.variable and grouping.variable.of_sentences, grouping.of_hits
        by = field(hits.index) if field else None, own.of(hits) if own else None
        numbers = measure.of(hits)
        return cls(measure, hits.tokens_searched, hits.sentences, numbers, *by, hits.share_drawn)

    @functools.cached_property
    def measured(self) -> Mask:
        return ~np.isnan(self.numbers)

    def tokens_in(self, level: Level) -> Ints:
        """In each sentence, the tokens among which the group's hits are sought."""
        by = self.of_sentences
        return self.tokens if by is None else self.tokens * level.holds(by)

    def hits_in(self, level: Level) -> Mask:
        """The group's hits that could be measured."""
        own = self.measured & (self.tokens_in(level) > 0)[self.sentences]
        return own if self.of_hits is None else own & level.holds(self.of_hits)

    def sums(self, level: Level = WHOLE) -> Floats:
        """The group's `SIZE`, `TOTAL` and `SQUARES` in each sentence."""
        own = self.hits_in(level)
        numbers, sentences = self.numbers[own], self.sentences[own]
        columns = [np.bincount(sentences, numbers**power, len(self.tokens)) for power in range(3)]
        sums = np.column_stack(columns).astype(np.float64)
        if self.measure.is_rate:
            sums[:, SIZE] = self.tokens_in(level) * self.share_drawn
        return sums

    def grouped(self) -> tuple[Values, Ints] | None:
        """The grouping values of the sentences searched, or of the hits, with the size of each."""
        if self.of_sentences is not None:
            return self.of_sentences[self.tokens > 0], self.tokens[self.tokens > 0]
        if self.of_hits is not None:
            return self.of_hits, np.ones(len(self.sentences), np.int64)
        return None


def commonest(values: Values, sizes: Ints | None = None) -> list[str]:
    """The values that are taken, the largest first. A missing value is none of them."""
    counts = values[~values.missing].counts(None if sizes is None else sizes[~values.missing])
    return [values.values[code] for code in np.argsort(-counts, kind="stable") if counts[code]]


def category_levels(values: Values, sizes: Ints) -> list[Level]:
    """The largest first, and those with no value last."""
    names = commonest(values, sizes) + ([NO_VALUE] if values.missing.any() else [])
    return [Level(shown_value(name), name) for name in names]


def number_levels(values: Values) -> list[Level]:
    """A level for each number, or for each bin if the numbers are many, in ascending order."""
    known = values[~values.missing]
    width = round_width(known.numbers) if len(np.unique(known.numbers)) > _MOST_NUMBERS else 0
    named = in_bins(known, width) if width else known
    places, firsts = np.unique(_bins(known.numbers, width) if width else known.numbers, True)
    pairs = zip(places.tolist(), named[firsts].texts(), strict=True)
    return [Level(name, bin=(width, place)) for place, name in pairs]


def _bins(numbers: Floats, width: float) -> Floats:
    return np.floor(np.round(numbers / width, _DIGITS))


def _having(values: Values, value: str) -> Mask:
    if value == NO_VALUE:
        return values.missing
    return values.codes == (values.values.index(value) if value in values.values else -1)
