"""Comparing groups of sentences on a rate, or on a measure of the hits' weight."""

import functools
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Mask
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.counts import RATE, RATE_TITLE
from workbench.features.study.statistics.resampling import (
    Interval,
    Statistic,
    interval,
    resampled_sums,
)
from workbench.features.study.summary import MILLION
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import Kind, Variable
from workbench.services.fields import NO_VALUE, Coded, shown_value

MOST_GROUPS = 40
OTHERS = "all the others"
SIZE, TOTAL, SQUARES = range(3)
"""The columns of `Observations.sums`."""


@dataclass(frozen=True)
class CompareSettings:
    field: str | None = None  # by default, `Fields.grouping`
    measure: str = RATE
    first: str | None = None  # by default, the value with the most words
    second: str | None = None  # by default, all the others


@dataclass(frozen=True, eq=False)
class Observations:
    """The hits and one measure of them. A rate is a mean over words, and any other over hits."""

    hits: Hits
    measure: str  # `RATE`, or the name of a variable that gives numbers

    @functools.cached_property
    def variable(self) -> Variable:
        return find_variable(self.hits, self.measure)

    @property
    def title(self) -> str:
        if self.measure == RATE:
            return RATE_TITLE
        return self.variable.title + (", % of hits" if self.yes_or_no else "")

    @property
    def yes_or_no(self) -> bool:
        return self.measure != RATE and self.variable.kind is Kind.YES_OR_NO

    @property
    def scale(self) -> int:
        """What a mean is multiplied by to be shown."""
        return MILLION if self.measure == RATE else 100 if self.yes_or_no else 1

    @property
    def digits(self) -> int:
        return 0 if self.measure == RATE else 1 if self.yes_or_no else 2

    @functools.cached_property
    def values(self) -> Floats:
        """The measure of each hit. For a rate, every hit counts as 1."""
        rate = self.measure == RATE
        return np.ones(len(self.hits)) if rate else self.variable.of(self.hits).numbers

    @functools.cached_property
    def sums(self) -> Floats:
        """For each sentence: what the mean is over, the sum of the values, and of their squares."""
        known = ~np.isnan(self.values)
        values, sentences = self.values[known], self.hits.sentences[known]
        columns = [np.bincount(sentences, values**n, len(self.hits.scope)) for n in range(3)]
        sums = np.column_stack(columns).astype(np.float64)
        if self.measure == RATE:
            sums[:, SIZE] = self.hits.tokens_searched * self.hits.share_drawn
        return sums

    def by_document(self, sentences: Mask) -> Floats:
        documents = self.hits.index.fields.documents
        codes, size = documents.codes[sentences], len(documents.values)
        return np.column_stack([np.bincount(codes, c, size) for c in self.sums[sentences].T])


@dataclass(frozen=True)
class IntervalEstimate:
    value: float
    interval: Interval | None = None


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    field: str
    values: list[str]
    sentences: Mask
    sums: Floats  # for each document of the corpus
    mean: IntervalEstimate  # scaled

    @property
    def present(self) -> Mask:
        """The documents in which the group has anything to measure."""
        return self.sums[:, SIZE] > 0

    @property
    def documents(self) -> int:
        return int(self.present.sum())


@dataclass(frozen=True, eq=False)
class Comparison:
    settings: CompareSettings
    observations: Observations
    groups: list[Group]  # the largest values of the field
    values: list[str]  # all of them, the largest first
    first: Group
    second: Group
    difference: IntervalEstimate
    effect_name: str
    effect: IntervalEstimate


def compare(hits: Hits, settings: CompareSettings) -> Steps[Comparison]:
    field = settings.field or hits.index.fields.grouping
    observations, column = Observations(hits, settings.measure), hits.index.fields.column(field)
    if len(values := values_by_size(hits, column)) < 2:
        raise WorkbenchError(f"all the sentences searched have the same {field}")
    if not observations.sums[:, SIZE].any():
        cause = "no hit has that measure; search for whole spans, such as <subject/>"
        raise WorkbenchError(cause if len(hits) else "there are no hits to measure")
    one = settings.first if settings.first in values else values[0]
    other = settings.second if settings.second in values and settings.second != one else None
    rest = [value for value in values if value != one]
    if other is None and len({*rest} - {NO_VALUE}) <= 1:
        other = rest[0]
    groups = {}
    for value in dict.fromkeys(v for v in [*values[:MOST_GROUPS], one, other] if v is not None):
        groups[value] = yield from _group(shown_value(value), field, [value], observations)
    first = groups[one]
    if other is None:
        second = yield from _group(OTHERS, field, rest, observations)
    else:
        second = groups[other]
    contrast = yield from _contrast(first, second, observations)
    settled = CompareSettings(field, settings.measure, one, other)
    return Comparison(settled, observations, [*groups.values()], values, first, second, *contrast)


def values_by_size(hits: Hits, column: Coded) -> list[str]:
    """The values of the sentences searched, most tokens first, with the empty value last."""
    words = column.counts(hits.tokens_searched)
    values = [column.values[code] for code in np.argsort(-words, kind="stable") if words[code]]
    return sorted(values, key=NO_VALUE.__eq__)


def _group(name: str, field: str, values: list[str], observations: Observations) -> Steps[Group]:
    hits = observations.hits
    sentences = hits.index.fields.column(field).having(*values) & hits.scope
    sums = observations.by_document(sentences)
    rows = sums[sums[:, SIZE] > 0, :SQUARES]
    draws = (yield from resampled_sums([rows])) if len(rows) else rows
    mean = _estimate(lambda sums: observations.scale * _mean(sums), rows, draws, len(rows))
    return Group(name, field, values, sentences, sums, mean)


def _contrast(
    first: Group, second: Group, observations: Observations
) -> Steps[tuple[IntervalEstimate, str, IntervalEstimate]]:
    """A document that holds both groups, as when speakers are compared, is drawn for both."""
    rows, (one, other) = np.hstack([first.sums, second.sums]), (first.present, second.present)
    strata = [rows[one & ~other], rows[other & ~one], rows[one & other]]
    if any(len(stratum) == 1 for stratum in strata):  # Alone, it would be in every draw.
        strata = [rows[one | other]]
    draws = (yield from resampled_sums(strata)) if any(map(len, strata)) else rows[:0]
    if observations.measure == RATE:
        name, effect = "rate ratio", _ratio
    else:
        name, effect = ("odds ratio", _odds) if observations.yes_or_no else ("Cohen's d", _cohens_d)

    def difference(sums: Floats) -> Floats:
        return observations.scale * (_mean(sums) - _mean(sums[..., 3:]))

    fewest = min(first.documents, second.documents)
    return _estimate(difference, rows, draws, fewest), name, _estimate(effect, rows, draws, fewest)


def _estimate(
    statistic: Statistic, rows: Floats, draws: Floats, documents: int
) -> IntervalEstimate:
    with np.errstate(all="ignore"):
        return IntervalEstimate(
            float(statistic(rows.sum(axis=0))), interval(statistic, draws, documents)
        )


def _mean(sums: Floats) -> Floats:
    return sums[..., TOTAL] / sums[..., SIZE]


def _ratio(sums: Floats) -> Floats:
    return _mean(sums) / _mean(sums[..., 3:])


def _odds(sums: Floats) -> Floats:
    one, other = _mean(sums), _mean(sums[..., 3:])
    return one * (1 - other) / (other * (1 - one))


def _cohens_d(sums: Floats) -> Floats:
    one, other = sums[..., :3], sums[..., 3:]
    scatter = sum(each[..., SQUARES] - each[..., TOTAL] * _mean(each) for each in (one, other))
    variance = scatter / (one[..., SIZE] + other[..., SIZE] - 2)
    return (_mean(one) - _mean(other)) / np.sqrt(variance)
