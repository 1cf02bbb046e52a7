"""A comparison of groups as a sentence, a table and a figure."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.core.direction import isolated
from workbench.core.wording import counted
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.statistics.counts import RATE
from workbench.features.study.statistics.groups import (
    SIZE,
    TOTAL,
    Comparison,
    Group,
    IntervalEstimate,
)
from workbench.features.study.statistics.resampling import FEWEST_DOCUMENTS
from workbench.features.study.variables.finding import find_variable
from workbench.reporting.figures import Axis, Column, Figure, Series, Table
from workbench.services.fields import DOCUMENT

_FEW_DOCUMENTS = 15
_LAST_BAR = 12  # It holds the larger values too.
_MOST_POINTS = 500  # of a group


def finding(comparison: Comparison) -> str:
    """The two means, their difference and the effect size."""
    groups, digits = (comparison.first, comparison.second), comparison.observations.digits
    means = (f"{_number(each.mean.value, digits)} in {isolated(each.name)}" for each in groups)
    return (
        f"{comparison.observations.title}: {', '.join(means)}. "
        f"Difference {_with_interval(comparison.difference, digits)}; "
        f"{comparison.effect_name} {_with_interval(comparison.effect, 2)}."
    )


def caution(comparison: Comparison) -> str:
    """Says if a group has too few documents, or if some hits could not be measured."""
    group = min(comparison.first, comparison.second, key=lambda each: each.documents)
    has, notes = f"“{group.name}” has {counted(group.documents, 'document')}", []
    if group.documents < FEWEST_DOCUMENTS:
        notes.append(
            f"Too few documents for an interval: {has}, and each group needs {FEWEST_DOCUMENTS}. "
            "The difference may be one between these texts, not between their kinds."
        )
    elif group.documents < _FEW_DOCUMENTS:
        notes.append(f"The interval is rough: {has}.")
    if unmeasured := int(np.isnan(comparison.observations.values).sum()):
        notes.append(f"Left out for lack of a head or of tags: {counted(unmeasured, 'hit')}.")
    return " ".join(notes)


def group_table(comparison: Comparison) -> Table:
    observations, field = comparison.observations, comparison.first.field
    hits, digits = observations.hits, observations.digits
    about = "Of the 95% interval, from resampling documents"
    columns = (
        Column(field),
        Column("Documents", 0),
        Column("Hits", 0, "Those that could be measured"),
        Column("Per million" if observations.measure == RATE else "Mean", digits, strong=True),
        Column("Low", digits, about),
        Column("High", digits, about),
    )
    rows = [
        (
            group.name,
            group.documents,
            int((group.sentences[hits.sentences] & ~np.isnan(observations.values)).sum()),
            None if math.isnan(group.mean.value) else group.mean.value,
            *(group.mean.interval or (None, None)),
        )
        for group in comparison.groups
    ]
    keys = [_selection(group) for group in comparison.groups]
    caption = "95% intervals, from resampling whole documents."
    if len(rows) < len(comparison.values):
        caption += f" The {len(rows)} largest groups are listed."
    return Table(f"{observations.title} by {field}", columns, rows, caption, keys)


def group_figure(comparison: Comparison) -> Figure:
    """A histogram of the hits' measures or, for a rate or a share, a point for each document."""
    observations = comparison.observations
    pair = (comparison.first, comparison.second)
    if observations.measure == RATE or observations.yes_or_no:
        series = [s for n, group in enumerate(pair) for s in _points(comparison, group, n)]
        x = Axis(names=[group.name for group in pair], limits=(-0.6, 1.6))
        caption = "A point is a document. Beside them stands the group's value, with its interval."
        return Figure("Each document", x, Axis(observations.title), series, caption=caption)
    values = np.minimum(observations.values, _LAST_BAR)
    bars = range(int(np.nanmin(values)), int(np.nanmax(values)) + 1)
    names = [f"{bar}+" if bar == _LAST_BAR else str(bar) for bar in bars]
    series = [_bars(comparison, group, place, bars, names) for place, group in enumerate(pair)]
    return Figure("Distribution", Axis(observations.title, names=names), Axis("% of hits"), series)


def _bars(
    comparison: Comparison, group: Group, place: int, bars: range, names: list[str]
) -> Series:
    hits = comparison.observations.hits
    values = np.minimum(comparison.observations.values, _LAST_BAR) - bars.start
    own = group.sentences[hits.sentences] & ~np.isnan(values)
    counts = np.bincount(values[own].astype(np.int64), minlength=len(names))
    titles = [f"{comparison.observations.title.lower()} {name}" for name in names]
    return Series(
        group.name,
        np.arange(len(names)),
        100 * counts / max(counts.sum(), 1),
        "bars",
        place,
        labels=[f"{group.name}: {counted(count, 'hit')}" for count in counts],
        keys=[
            _selection(group, title, partial(_in_bar, comparison.settings.measure, bar))
            for bar, title in zip(bars, titles, strict=True)
        ],
    )


def _points(comparison: Comparison, group: Group, place: int) -> list[Series]:
    observations, hits = comparison.observations, comparison.observations.hits
    documents, present = hits.index.fields.documents, np.flatnonzero(group.present)
    shown = present[:: len(present) // _MOST_POINTS + 1]
    values = observations.scale * group.sums[shown, TOTAL] / group.sums[shown, SIZE]
    names = [documents.values[code] for code in shown]

    points = Series(
        "",
        place + np.linspace(-0.3, 0.1, len(shown) + 2)[1:-1],
        values,
        "points",
        place,
        labels=[f"{n}: {v:,.{observations.digits}f}" for n, v in zip(names, values, strict=True)],
        keys=[_selection(group, n, partial(Hits.where, name=DOCUMENT, values=[n])) for n in names],
    )
    mean, ends = group.mean.value, group.mean.interval
    whole = Series(
        "",
        [place + 0.25],
        [mean],
        "points",
        "text",
        ([ends[0]], [ends[1]]) if ends else None,
        [f"{group.name}: {_with_interval(group.mean, observations.digits)}"],
        [_selection(group)],
    )
    return [points, whole] if len(present) else []


def _selection(
    group: Group, detail: str = "", narrow: Callable[[Hits], Hits] = lambda hits: hits
) -> HitSelection:
    field, values = group.field, group.values
    title = f"{field}: {group.name}, {detail}" if detail else f"{field}: {group.name}"
    return HitSelection(title, lambda hits: narrow(hits.where(field, values)))


def _in_bar(measure: str, bar: int, hits: Hits) -> Hits:
    return hits[np.minimum(find_variable(hits, measure).of(hits).numbers, _LAST_BAR) == bar]


def _number(value: float, digits: int) -> str:
    return f"{value:,.{digits}f}".replace("-", "−") if math.isfinite(value) else "undefined"


def _with_interval(value: IntervalEstimate, digits: int) -> str:
    if value.interval is None:
        return _number(value.value, digits)
    low, high = (_number(end, digits) for end in value.interval)
    return f"{_number(value.value, digits)} (95% interval {low} to {high})"
