"""A comparison of groups, and its correction, in words and as a table."""

import math
from functools import partial

import numpy as np

from workbench.core.direction import isolated
from workbench.core.wording import counted
from workbench.features.study.hits import HitSelection
from workbench.features.study.statistics.correction import Correction, CorrectionState
from workbench.features.study.statistics.estimator import (
    FEWEST_CHECKED,
    FEWEST_IN_A_GROUP,
    Corrected,
)
from workbench.features.study.statistics.groups import Comparison, Group
from workbench.features.study.statistics.observations import WHOLE, Level
from workbench.features.study.statistics.resampling import FEWEST_DOCUMENTS, IntervalEstimate
from workbench.features.study.summary import model_name
from workbench.features.study.variables.variable import NO, NO_VALUE, YES
from workbench.reporting.figures import Cell, Column, Estimate, Table
from workbench.services.numbers import written

CORRECTED = "Corrected for the parser"
_FEW_DOCUMENTS = 15
_OF_DOCUMENTS = "The 95% intervals come from resampling whole documents."
_OF_BOTH = (
    "A corrected 95% interval is for these texts, and allows for the parser's errors. "
    "An uncorrected one is for other texts of the kind, and takes the parses as right."
)


class _GroupEstimate(Estimate):
    wide = 1000  # so that the table gives the same numbers as the words above it


def finding(comparison: Comparison) -> str:
    """The difference of two groups or the trend over a number, or else the value of all hits."""
    title, digits = comparison.measure.title, comparison.measure.digits
    if contrast := comparison.contrast:
        means = (_in_group(comparison, g, g.mean.value) for g in (contrast.first, contrast.second))
        return (
            f"{title}: {' and '.join(means)}. "
            f"{_difference(comparison, contrast.difference)}, "
            f"and {contrast.effect_name} is {with_interval(contrast.effect, 2)}."
        )
    whole = f"{title}: {with_interval(comparison.whole.mean, digits)}."
    if (trend := comparison.trend) is None:
        return whole
    if comparison.measure.is_rate or comparison.measure.is_share:
        change = "the rate is" if comparison.measure.is_rate else "the odds are"
        change += " multiplied by"
    else:
        change = "the mean changes by"
    rise = f"{isolated(grouped_by(comparison))} rises by {written(trend.step)}"
    # The value of all the hits would pass for that of the ones on which the trend rests.
    opening = f"{title}: as" if comparison.trend_is_partial else f"{whole} As"
    return f"{opening} {rise}, {change} {with_interval(trend.change, 2)}."


def caution(comparison: Comparison) -> str:
    """Says if a group has too few documents, or if some hits could not be measured."""
    notes, contrast, trend = [], comparison.contrast, comparison.trend
    if contrast:
        group = min(contrast.first, contrast.second, key=lambda each: each.documents)
        count, subject = group.documents, f"the group “{group.name}” has"
    else:
        count, subject = (trend or comparison.whole).documents, "the estimate rests on"
    has = f"{subject} {counted(count, 'document')}"
    if count < FEWEST_DOCUMENTS:
        notes.append(f"Too few documents for an interval: {has}, and needs {FEWEST_DOCUMENTS}.")
        if contrast or trend:
            notes.append("The difference may hold only in these texts.")
    elif count < _FEW_DOCUMENTS:
        notes.append(f"The interval is rough: {has}.")
    if comparison.trend_is_partial:
        binned = sum(group.hits for group in comparison.groups if group.level.bin)
        notes.append(
            f"The trend leaves out what has no number for {isolated(grouped_by(comparison))} "
            f"({counted(comparison.whole.hits - binned, 'hit')}), but “{WHOLE.name}” includes it."
        )
    if unmeasured := int(np.count_nonzero(~comparison.observations.measured)):
        notes.append(f"Left out for lack of a value: {counted(unmeasured, 'hit')}.")
    return " ".join(notes)


def corrected_count(comparison: Comparison, correction: Correction) -> str:
    """The number of hits that there really are. It is empty until there is an estimate."""
    if correction.rate is None:
        return ""
    hits, count = comparison.hits, with_interval(scaled(correction.rate, correction.tokens), 0)
    now = f"{len(hits) / hits.share_drawn:,.0f} uncorrected"
    thinned = f" (scaled up from the {len(hits):,} kept)" if hits.share_drawn < 1 else ""
    return f"Corrected hits: {count}, against {now}{thinned}."


def corrected_finding(comparison: Comparison, correction: Correction) -> str:
    """The corrected difference of two groups, or else the corrected mean or share of all hits."""
    measure, contrast = comparison.measure, comparison.contrast
    if not (contrast and correction.difference):
        if measure.is_rate or (whole := correction.estimates.get(WHOLE)) is None:
            return ""
        value = with_interval(scaled(whole, measure.scale), measure.digits)
        return f"{CORRECTED}{', in all the hits' if comparison.groups else ''}: {value}."
    means = " and ".join(
        _in_group(comparison, g, measure.scale * correction.estimates[g.level].value)
        for g in (contrast.first, contrast.second)
    )
    difference = scaled(correction.difference, measure.scale)
    text = f"{CORRECTED}: {means}. {_difference(comparison, difference)}"
    if both := _with_both_errors(comparison, difference):
        low, high = (_number(end, measure.digits) for end in both)
        text += f". For other texts of these kinds, the interval is {low} to {high}"
    return f"{text}."


def progress(correction: Correction) -> str:
    """Says how far the checking has come, or why there is none."""
    if correction.state is CorrectionState.EXACT:
        return "Nothing here rests on an unchecked parse, so there is nothing to correct."
    if correction.state is CorrectionState.UNPARSED:
        return "The sentences that are not checked have no parse yet."
    if correction.checks is None:
        return "These figures include the parser's errors. Check a sample to correct for them."
    count, size = len(correction.standing.truths), len(correction.checks.lottery.order)
    advised = min(correction.checks.sample.size, size)
    if count == size:
        text = "Every sentence has been checked."
    elif count < FEWEST_CHECKED:
        text = f"{count} of the sample's {advised:,} sentences checked. "
        text += f"An estimate needs {min(FEWEST_CHECKED, size)}."
    else:
        of = f" of the sample's {advised:,}" if count < advised else ""
        text = f"{count:,}{of} sentences checked. "
        text += f"About {correction.to_halve:,} more would halve the corrected intervals."
    if correction.standing.begun > count + 1:
        text += " Your other answers stand, and count again once the open questions are answered."
    if passed_over := correction.standing.passed_over:
        text += f" {passed_over:,} passed over: leaving out hard sentences biases the estimate."
    if correction.left_out:
        text += f" Left out, as newer than the sample: {counted(correction.left_out)}."
    return text


def method(correction: Correction) -> str:
    """How the sample was drawn, for a report."""
    if (checks := correction.checks) is None:
        return ""
    design = "a simple random sample"
    if checks.sample.weights:
        design = "a priority sample, which favours likely errors and is spread over the groups"
    return (
        f"The sentences were drawn at random (seed {checks.sample.seed}) as {design}. Each was "
        f"checked for false and missed hits in the parses of “{model_name(checks.hits.index)}”. "
        "The errors, weighted by the inverse of each sentence's probability of being drawn, were "
        "added to the parser's counts (the difference estimator)."
    )


def group_table(comparison: Comparison, correction: Correction | None = None) -> Table:
    measure, groups = comparison.measure, [*comparison.groups, comparison.whole]
    title = "Per million" if measure.is_rate else "% of hits" if measure.is_share else "Mean"
    is_corrected = correction is not None and bool(correction.estimates)
    columns = [
        Column(grouped_by(comparison) or "Group"),
        Column("Documents", 0),
        Column("Hits", 0, "Those that could be measured"),
        Column(title, measure.digits, "Without any correction", strong=not is_corrected),
    ]
    rows: list[list[Cell]] = [[g.name, g.documents, g.hits, _cell(g.mean)] for g in groups]
    if correction is not None and is_corrected:
        needed = f"Sentences of the sample. A group needs {FEWEST_IN_A_GROUP}"
        columns.append(Column("Corrected", measure.digits, "For the parser's errors", strong=True))
        columns.append(Column("Checked", 0, needed))
        for row, group in zip(rows, groups, strict=True):
            own = correction.estimates.get(group.level)
            row.append(_cell(scaled(own, measure.scale)) if own else None)
            row.append(correction.checked[group.level])
    keys = [selection(comparison, group.level) for group in groups]
    return Table(heading(comparison), columns, rows, caption(comparison, is_corrected), keys)


def grouped_by(comparison: Comparison) -> str:
    return comparison.grouping.variable.title if comparison.grouping.variable else ""


def heading(comparison: Comparison) -> str:
    by = f" by {grouped_by(comparison)}" if comparison.groups else ""
    return comparison.measure.title + by


def caption(comparison: Comparison, is_corrected: bool) -> str:
    shown, every = len(comparison.groups), len(comparison.levels)
    largest = f" These are the {shown} largest of {every:,} groups." if shown < every else ""
    lacks_one = any(0 < group.documents < FEWEST_DOCUMENTS for group in shown_groups(comparison))
    few = f" It takes {FEWEST_DOCUMENTS} documents to give one." if lacks_one else ""
    return (_OF_BOTH if is_corrected else _OF_DOCUMENTS) + few + largest


def selection(comparison: Comparison, level: Level) -> HitSelection:
    if level == WHOLE:
        return HitSelection("All the hits", lambda hits: hits)
    title = f"{grouped_by(comparison)}: {level.name}"
    return HitSelection(title, partial(comparison.grouping.pick, level))


def scaled(estimate: Corrected, scale: float) -> IntervalEstimate:
    low, high = estimate.interval
    return IntervalEstimate(scale * estimate.value, (scale * low, scale * high))


def shown_groups(comparison: Comparison) -> list[Group]:
    return comparison.groups or [comparison.whole]


def with_interval(value: IntervalEstimate, digits: int, unit: str = "") -> str:
    if value.interval is None or value.interval[0] == value.interval[1]:
        return _number(value.value, digits) + unit
    low, high = (_number(end, digits) for end in value.interval)
    return f"{_number(value.value, digits)}{unit} (95% interval {low} to {high})"


def _with_both_errors(
    comparison: Comparison, corrected: IntervalEstimate
) -> tuple[float, float] | None:
    """The interval of the difference that allows for the parser and for the choice of documents."""
    read = comparison.contrast and comparison.contrast.difference
    if not read or read.interval is None or corrected.interval is None:
        return None
    down, up = (
        math.hypot(own - corrected.value, other - read.value)
        for own, other in zip(corrected.interval, read.interval, strict=True)
    )
    most = comparison.measure.scale if comparison.measure.is_share else math.inf
    return max(corrected.value - down, -most), min(corrected.value + up, most)


def _difference(comparison: Comparison, difference: IntervalEstimate) -> str:
    unit = " points" if comparison.measure.is_share else ""
    return f"The difference is {with_interval(difference, comparison.measure.digits, unit)}"


def _cell(estimate: IntervalEstimate) -> Cell:
    if math.isnan(estimate.value):
        return None
    ends = estimate.interval
    return _GroupEstimate(estimate.value, ends if ends and ends[0] < ends[1] else ())


def _in_group(comparison: Comparison, group: Group, value: float) -> str:
    """A value such as “yes” or “3” says nothing without the name of its variable."""
    number, name = _number(value, comparison.measure.digits), isolated(group.name)
    if group.name in (YES, NO, NO_VALUE) or not any(map(str.isalpha, group.name)):
        return f"{number} where {isolated(grouped_by(comparison))} = “{name}”"
    return f"{number} in {name}"


def _number(value: float, digits: int) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−") if math.isfinite(value) else "undefined"
