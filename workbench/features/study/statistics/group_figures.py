"""A comparison as a figure, in which every point opens its lines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.wording import counted
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.statistics.correction import Correction
from workbench.features.study.statistics.group_views import (
    CORRECTED,
    caption,
    grouped_by,
    heading,
    scaled,
    selection,
    shown_groups,
    with_interval,
)
from workbench.features.study.statistics.groups import Comparison, Group, View
from workbench.features.study.statistics.observations import SIZE, TOTAL, Measure
from workbench.features.study.statistics.resampling import IntervalEstimate
from workbench.features.study.variables.bins import round_width
from workbench.reporting.figures import Axis, Figure, Series
from workbench.services.fields import DOCUMENT
from workbench.services.numbers import written

UNCORRECTED = "Uncorrected"
_APART = 0.14  # of the step between two groups: how far each of a pair of points stands aside
_LAST_BAR = 12  # It holds the larger values too.
_MOST_POINTS = 500  # of a group


def group_figure(comparison: Comparison, correction: Correction | None = None) -> Figure:
    if comparison.settings.view == View.DISTRIBUTION:
        return distribution_figure(comparison)
    # The window has little room for a title, and an axis names the measure.
    title = f"By {grouped_by(comparison)}" if comparison.groups else "All the hits"
    return replace(estimates_figure(comparison, correction), title=title)


def estimates_figure(comparison: Comparison, correction: Correction | None = None) -> Figure:
    """Each group's value with its interval, and beside it any corrected one."""
    groups, measure = shown_groups(comparison), comparison.measure
    estimates = {UNCORRECTED: [group.mean for group in groups]}
    if correction is not None and correction.estimates:
        found = (correction.estimates.get(group.level) for group in groups)
        lacking = IntervalEstimate(np.nan)
        estimates[CORRECTED] = [scaled(own, measure.scale) if own else lacking for own in found]
    is_corrected, over_numbers = len(estimates) > 1, comparison.is_over_numbers
    places = _centres(comparison) if over_numbers else np.arange(len(groups), dtype=np.float64)
    aside = _APART * is_corrected * (np.diff(places).min() if len(places) > 1 else 1)
    series = []
    # As in the table, the best estimate has the colour.
    colours: dict[str, str | int] = {UNCORRECTED: "muted" if is_corrected else 0, CORRECTED: 0}
    for name, own in estimates.items():
        at, colour = places + (aside if name == CORRECTED else -aside), colours[name]
        points = _points(comparison, at, own, name if is_corrected else "", colour)
        if not over_numbers:  # An axis names such a series, so an empty one stands in the legend.
            series.append(Series(points.name, (), (), "points", colour))
            points = replace(points, x=points.y, y=points.x, style="intervals")
        series.append(points)
    title, text = heading(comparison), caption(comparison, is_corrected)
    if not over_numbers:
        names = Axis(names=[group.name for group in groups])
        return Figure(title, Axis(measure.title), names, series, caption=text)
    if trend := comparison.trend:
        heights = [each.value for each in trend.line]
        series.append(Series("", trend.x, heights, "line", colours[UNCORRECTED], _band(trend.line)))
        text += " The line is fitted to the uncorrected hits." if is_corrected else ""
    return Figure(title, Axis(grouped_by(comparison)), Axis(measure.title), series, caption=text)


def distribution_figure(comparison: Comparison) -> Figure:
    """A histogram of the hits' numbers or, for a rate or a share, a point for each document."""
    measure, contrast = comparison.measure, comparison.contrast
    groups = [contrast.first, contrast.second] if contrast else [comparison.whole]
    if measure.is_rate or measure.is_share:
        series = [s for n, group in enumerate(groups) for s in _documents(comparison, group, n)]
        x = Axis(names=[group.name for group in groups], limits=(-0.6, len(groups) - 0.4))
        text = "A point is a document. Beside them stands the group's value, with its interval."
        return Figure("Each document", x, Axis(measure.title), series, caption=text)
    numbers = comparison.observations.numbers[comparison.observations.measured]
    are_counts = (numbers == np.floor(numbers)).all() and np.median(np.abs(numbers)) < _LAST_BAR
    width = None if are_counts else round_width(numbers)
    bars = range(int(_bars_of(numbers, width).min()), int(_bars_of(numbers, width).max()) + 1)
    ends = {} if width else {_LAST_BAR: f"{_LAST_BAR}+", -_LAST_BAR: f"≤ −{_LAST_BAR}"}
    names = {bar: ends.get(bar) or written(bar * (width or 1)) for bar in bars}
    series = [_bars(comparison, group, n, names, width) for n, group in enumerate(groups)]
    x = Axis(measure.title, names=[*names.values()])
    return Figure("Distribution", x, Axis("% of hits"), series)


def _points(
    comparison: Comparison,
    places: Floats,
    estimates: Sequence[IntervalEstimate],
    name: str,
    colour: str | int,
) -> Series:
    groups, digits = shown_groups(comparison), comparison.measure.digits
    pairs = zip(groups, estimates, strict=True)
    labels = [f"{group.name}: {with_interval(own, digits)}" for group, own in pairs]
    keys = [selection(comparison, group.level) for group in groups]
    values = [own.value for own in estimates]
    return Series(name, places, values, "points", colour, _band(estimates), labels, keys)


def _band(estimates: Sequence[IntervalEstimate]) -> tuple[Floats, Floats]:
    """One that has no interval gets none drawn."""
    low, high = np.array([own.interval or (np.nan, np.nan) for own in estimates]).T
    return low, high


def _centres(comparison: Comparison) -> Floats:
    """The mean of the grouping number in each group."""
    grouped = comparison.observations.grouped()
    assert grouped is not None
    values, sizes = grouped
    members = (group.level.holds(values) for group in comparison.groups)
    return np.array([np.average(values.numbers[own], weights=sizes[own]) for own in members])


def _bars_of(numbers: Floats, width: float | None) -> Floats:
    return np.floor(numbers / width) if width else numbers.clip(-_LAST_BAR, _LAST_BAR)


def _bars(
    comparison: Comparison, group: Group, colour: int, names: dict[int, str], width: float | None
) -> Series:
    observations, measure = comparison.observations, comparison.measure
    own = _bars_of(observations.numbers[observations.hits_in(group.level)], width) - min(names)
    counts = np.bincount(own.astype(np.int64), minlength=len(names))
    whole = selection(comparison, group.level)
    return Series(
        group.name,
        np.arange(len(names)),
        100 * counts / max(counts.sum(), 1),
        "bars",
        colour,
        labels=[f"{group.name}: {counted(count, 'hit')}" for count in counts],
        keys=[
            HitSelection(
                f"{whole.title}, {measure.title}: {name}",
                partial(_in_bar, whole, measure, width, bar),
            )
            for bar, name in names.items()
        ],
    )


def _documents(comparison: Comparison, group: Group, place: int) -> list[Series]:
    measure, documents = comparison.measure, comparison.hits.index.fields.documents
    present, whole = np.flatnonzero(group.sums[:, SIZE]), selection(comparison, group.level)
    shown = present[:: len(present) // _MOST_POINTS + 1]
    values = measure.scale * group.sums[shown, TOTAL] / group.sums[shown, SIZE]
    names = [documents.values[code] for code in shown]
    points = Series(
        "",
        place + np.linspace(-0.3, 0.1, len(shown) + 2)[1:-1],
        values,
        "points",
        place,
        labels=[f"{n}: {v:,.{measure.digits}f}" for n, v in zip(names, values, strict=True)],
        keys=[HitSelection(f"{whole.title}, {n}", partial(_in_document, whole, n)) for n in names],
    )
    label = f"{group.name}: {with_interval(group.mean, measure.digits)}"
    band = _band([group.mean])
    mean = Series("", [place + 0.25], [group.mean.value], "points", "text", band, [label], [whole])
    return [points, mean] if len(present) else []


def _in_bar(
    group: HitSelection, measure: Measure, width: float | None, bar: int, hits: Hits
) -> Hits:
    own = group.pick(hits)
    return own[_bars_of(measure.of(own), width) == bar]


def _in_document(group: HitSelection, name: str, hits: Hits) -> Hits:
    return group.pick(hits).where(DOCUMENT, [name])
