"""Measures of association, each of a 2 × 2 table: a word or another, here or elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, ranges
from workbench.reporting.figures import Column


@dataclass(frozen=True, eq=False)
class Contingency:
    """A table for each of many words."""

    observed: Ints  # the word's occurrences here
    size: Ints | int  # those of all words here
    frequency: Ints  # the word's, here and elsewhere
    total: Ints | int  # those of all words, here and elsewhere

    @property
    def expected(self) -> Floats:
        return self.frequency * (self.size / np.maximum(self.total, 1))

    @property
    def cells(self) -> Floats:
        """The word here, others here, the word elsewhere, and others elsewhere."""
        here, elsewhere = self.observed, self.frequency - self.observed
        cells = here, self.size - here, elsewhere, self.total - self.size - elsewhere
        return np.array(cells, np.float64)

    @property
    def signs(self) -> Ints:
        """-1 where the word is rarer here than elsewhere, and otherwise 1."""
        is_rarer = self.observed.astype(np.int64) * self.total < self.frequency * np.int64(
            self.size
        )
        return np.where(is_rarer, -1, 1)


def _log_likelihood(table: Contingency) -> Floats:
    observed, share = table.cells, table.frequency / np.maximum(table.total, 1)
    sizes = table.size, table.total - table.size
    expected = np.array([size * part for size in sizes for part in (share, 1 - share)])
    ratios = np.divide(observed, expected, out=np.ones_like(observed), where=observed > 0)
    scores: Floats = table.signs * 2 * (observed * np.log(ratios)).sum(axis=0)
    return scores


def _fisher_exact(table: Contingency) -> Floats:
    """−log₁₀ of the one-tailed p. It is summed in logarithms, so the least p does not become 0."""
    from scipy.special import gammaln

    if not len(table.observed):
        return np.zeros(0)
    cells, signs = table.cells.astype(np.int64), table.signs
    # The tail runs on until one of the two cells that shrink is empty.
    lengths = np.where(signs > 0, cells[1:3].min(axis=0), cells[::3].min(axis=0)) + 1
    steps = ranges(np.zeros_like(lengths), lengths) * np.repeat(signs, lengths)
    directions = zip(cells, (1, -1, -1, 1), strict=True)
    terms = -sum(gammaln(np.repeat(cell, lengths) + way * steps + 1) for cell, way in directions)
    margins = sum(gammaln(cells[a] + cells[b] + 1) for a, b in ((0, 1), (2, 3), (0, 2), (1, 3)))
    tails = np.logaddexp.reduceat(terms, np.cumsum(lengths) - lengths)
    logarithms = np.minimum(tails + margins - gammaln(cells.sum(axis=0) + 1), 0)
    scores: Floats = -signs * logarithms / np.log(10)
    return scores


def _log_odds_ratio(table: Contingency) -> Floats:
    here, others_here, elsewhere, others_elsewhere = table.cells + 0.5
    scores: Floats = np.log(here * others_elsewhere / (others_here * elsewhere))
    return scores


def _delta_p(table: Contingency) -> Floats:
    elsewhere = (table.frequency - table.observed) / np.maximum(table.total - table.size, 1)
    return table.observed / np.maximum(table.size, 1) - elsewhere


def _log_dice(table: Contingency) -> Floats:
    return 14 + np.log2(2 * table.observed / (table.size + table.frequency))


def _mutual_information(table: Contingency) -> Floats:
    return np.log2(table.observed / table.expected)


def _t_score(table: Contingency) -> Floats:
    return (table.observed - table.expected) / np.sqrt(table.observed)


@dataclass(frozen=True)
class Measure:
    name: str
    about: str
    of: Callable[[Contingency], Floats]
    digits: int = 2

    def column(self, ranks: bool) -> Column:
        return Column(self.name, self.digits, self.about, ranks)


LOG_DICE = Measure(
    "logDice",
    "Rychlý's: 14 if the two always come together. The corpus's size does not sway it",
    _log_dice,
)
LOG_LIKELIHOOD = Measure(
    "Log-likelihood",
    "Dunning's G²: over 10.83 is p < 0.001, were words drawn independently",
    _log_likelihood,
)
OF_COLLOCATES = (
    LOG_DICE,
    LOG_LIKELIHOOD,
    Measure(
        "Mutual information",
        "log₂ of observed over expected. It favours rare words",
        _mutual_information,
    ),
    Measure("t-score", "(observed − expected) / √observed. It favours frequent words", _t_score),
)
OF_COLLEXEMES = (
    LOG_LIKELIHOOD,
    Measure(
        "Fisher's exact test",
        "−log₁₀ of the one-tailed p, the classic collostruction strength: over 3 is p < 0.001",
        _fisher_exact,
    ),
    Measure(
        "Log odds ratio",
        "The natural logarithm, with 0.5 added to each cell. It does not grow with the corpus",
        _log_odds_ratio,
    ),
    Measure("ΔP", "The word's share here, less its share elsewhere", _delta_p, 3),
)


def named(name: str, measures: Sequence[Measure]) -> Measure:
    """The measure of that name, or else the first."""
    return next((measure for measure in measures if measure.name == name), measures[0])
