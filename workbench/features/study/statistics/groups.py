"""Comparing groups on a rate, a share or a mean, with intervals from resampling documents."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.statistics.observations import (
    SIZE,
    SQUARES,
    TOTAL,
    WHOLE,
    Grouping,
    Level,
    Measure,
    Observations,
    category_levels,
    number_levels,
)
from workbench.features.study.statistics.resampling import (
    IntervalEstimate,
    estimated,
    resampled_sums,
    sums_by_document,
)
from workbench.features.study.statistics.trend import Trend, fit_trend
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import Kind
from workbench.languages.alphabet import alphabetical
from workbench.services.fields import NO_VALUE

MOST_GROUPS = 200
OTHERS = "all the others"
NO_GROUPS = ""
"""In place of a variable's name: all the hits are one group."""


class View(StrEnum):
    GROUPS = "groups"
    DISTRIBUTION = "distribution"


@dataclass(frozen=True)
class CompareSettings:
    field: str | None = None  # any variable, or `NO_GROUPS`; by default, `Fields.grouping`
    measure: str = RATE  # or any variable
    first: str | None = None  # by default, the largest group
    second: str | None = None  # by default, all the others
    outcome: str | None = None  # the category whose share is measured; by default, the commonest
    view: str = View.GROUPS


@dataclass(frozen=True, eq=False)
class Group:
    level: Level
    sums: Floats  # for each document of the corpus
    hits: int  # that could be measured
    mean: IntervalEstimate  # scaled

    @property
    def name(self) -> str:
        return self.level.name

    @property
    def documents(self) -> int:
        """Those in which the group has anything to measure."""
        return int(np.count_nonzero(self.sums[:, SIZE]))


@dataclass(frozen=True, eq=False)
class Contrast:
    first: Group
    second: Group
    difference: IntervalEstimate
    effect_name: str
    effect: IntervalEstimate


@dataclass(frozen=True, eq=False)
class Comparison:
    settings: CompareSettings  # with the defaults filled in
    hits: Hits
    grouping: Grouping
    observations: Observations
    whole: Group
    levels: list[Level]  # all of them
    groups: list[Group]  # of the largest levels, in the order in which they are shown
    contrast: Contrast | None = None  # between two categories
    trend: Trend | None = None  # over a number

    @property
    def measure(self) -> Measure:
        return self.observations.measure

    @property
    def is_over_numbers(self) -> bool:
        return any(level.bin for level in self.levels)

    @property
    def trend_is_partial(self) -> bool:
        """Whether some of what was measured has no number, as when a speaker's age is unknown."""
        binned = sum(group.sums[:, SIZE].sum() for group in self.groups if group.level.bin)
        return self.trend is not None and not np.isclose(binned, self.whole.sums[:, SIZE].sum())


def compare(hits: Hits, settings: CompareSettings) -> Steps[Comparison]:
    name = hits.index.fields.grouping if settings.field is None else settings.field
    by = find_variable(hits, name) if name != NO_GROUPS else None
    hits = hits.reading(by.needs(hits.index)) if by else hits
    measure, grouping = Measure.named(hits, settings.measure, settings.outcome), Grouping(by)
    observations = Observations.of(hits, measure, grouping)
    whole = yield from _group(WHOLE, hits, observations)
    if not whole.documents:
        raise WorkbenchError(_why_nothing(hits, measure))
    settled = replace(settings, field=name, outcome=measure.outcome, first=None, second=None)
    alone = Comparison(settled, hits, grouping, observations, whole, [], [])
    if by is None or (grouped := observations.grouped()) is None:
        return alone
    values, sizes = grouped
    # A study that names one of a field's numbers as a group takes them as categories.
    if by.kind is Kind.NUMBER and settings.first is None:
        levels, groups = number_levels(values), []
        for level in levels:
            groups.append((yield from _group(level, hits, observations)))
        trend = yield from fit_trend(observations, hits.index.fields.documents)
        return replace(alone, levels=levels, groups=groups, trend=trend)
    if len(levels := category_levels(values, sizes)) < 2:
        return alone
    first, second = _pair(levels, settings, observations)
    shown = [*dict.fromkeys([*levels[:MOST_GROUPS], first, second])]
    if values.is_ordered:
        ranks = {value: rank for rank, value in enumerate(values.values)}
        shown.sort(key=lambda level: ranks.get(level.value or NO_VALUE, len(ranks)))
    else:
        in_order = alphabetical(hits.index.vocabulary.language)
        shown.sort(key=lambda level: (level.value == NO_VALUE, in_order(level.name)))
    made = {}
    for level in shown:
        made[level] = yield from _group(level, hits, observations)
    return replace(
        alone,
        settings=replace(settled, first=first.value, second=second.value),
        levels=levels,
        groups=[group for level, group in made.items() if level.but is None],
        contrast=(yield from _contrast(made[first], made[second], measure)),
    )


def _why_nothing(hits: Hits, measure: Measure) -> str:
    if measure.variable is None or not len(hits):
        return "there are no hits to measure"
    cause = f"no hit has a value for “{measure.variable.title}”"
    lacks_a_head = "head" in measure.variable.name
    return f"{cause}; search for whole spans, such as <subject/>" if lacks_a_head else cause


def _pair(
    levels: list[Level], settings: CompareSettings, observations: Observations
) -> tuple[Level, Level]:
    by_value = {level.value: level for level in levels}
    is_rate = observations.measure.is_rate
    measurable = (own for own in levels[:MOST_GROUPS] if is_rate or observations.hits_in(own).any())
    first = by_value.get(settings.first) or next(measurable, levels[0])
    rest = [level for level in levels if level != first]
    if (second := by_value.get(settings.second)) not in (None, first):
        return first, second
    named = [level for level in rest if level.value != NO_VALUE]
    return first, rest[0] if len(named) <= 1 else Level(OTHERS, but=first.value)


def _group(level: Level, hits: Hits, observations: Observations) -> Steps[Group]:
    yield Progress("Comparing the groups")
    documents, scale = hits.index.fields.documents, observations.measure.scale
    sums = sums_by_document(observations.sums(level).T, documents.codes, len(documents.values))
    rows = sums[sums[:, SIZE] > 0, :SQUARES]
    draws = (yield from resampled_sums([rows])) if len(rows) else rows
    mean = estimated(lambda sums: scale * _mean(sums), rows, draws, len(rows))
    return Group(level, sums, int(observations.hits_in(level).sum()), mean)


def _contrast(first: Group, second: Group, measure: Measure) -> Steps[Contrast]:
    """A document that holds both groups, as when speakers are compared, is drawn for both."""
    rows = np.hstack([first.sums, second.sums])
    one, other = first.sums[:, SIZE] > 0, second.sums[:, SIZE] > 0
    strata = [rows[one & ~other], rows[other & ~one], rows[one & other]]
    if any(len(stratum) == 1 for stratum in strata):  # Alone, it would be in every draw.
        strata = [rows[one | other]]
    draws = (yield from resampled_sums(strata)) if any(map(len, strata)) else rows[:0]
    if measure.is_rate:
        name, effect = "the rate ratio", _ratio
    else:
        name, effect = ("the odds ratio", _odds) if measure.is_share else ("Cohen's d", _cohens_d)

    def difference(sums: Floats) -> Floats:
        return measure.scale * (_mean(sums) - _mean(sums[..., 3:]))

    fewest = min(first.documents, second.documents)
    apart, size = (estimated(each, rows, draws, fewest) for each in (difference, effect))
    return Contrast(first, second, apart, name, size)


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
