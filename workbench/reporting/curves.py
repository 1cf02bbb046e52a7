"""Scores as curves: by epoch for several runs, and by the amount of training data."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.core.wording import counted
from workbench.evaluation.learning_curve import LearningCurve
from workbench.reporting.figures import Axis, Figure, Series, Style
from workbench.reporting.run_result import RunResult, shades

_SIDES: dict[str, Style] = {"test": "line", "train": "dashed", "": "line"}


def recorded(runs: Sequence[RunResult]) -> list[tuple[str, str]]:
    """The stage and measure of each curve. `train x` and `test x` are the one measure `x`.

    The stage is empty unless some run records the measure at several.
    """
    stages = defaultdict[tuple[RunResult, str], dict[str, None]](dict)
    for run in runs:
        for stage, *names in {(epoch.stage, *epoch.measures): None for epoch in run.epochs}:
            for name in names:
                stages[run, name.removeprefix("train ").removeprefix("test ")][stage] = None
    staged = {measure for (_, measure), own in stages.items() if len(own) > 1}
    curves = (
        (stage if measure in staged else "", measure)
        for (_, measure), own in stages.items()
        for stage in own
    )
    return list(dict.fromkeys(curves))


def curves_figure(
    runs: Sequence[RunResult],
    measure: str,
    label: str,
    stage: str = "",
    training: bool = False,
) -> Figure:
    """A line for each run, named at its end. A run with no test has its training curve drawn."""
    series = [
        curve
        for run, colour in zip(runs, shades(t.colour for t in runs), strict=True)
        for curve in _curves(run, colour, measure, stage)[: None if training else 1]
    ]
    if series and len({run.test for run in runs}) == 1 and (baseline := runs[-1].baseline):
        series += _level(baseline, measure, [x for curve in series for x in curve.x])
    dashed = any(curve.style == "dashed" for curve in series)
    sizes = {run.counts.get(measure) for run in runs}
    notes = ["A band spans a run's folds and repeats."] if any(c.band for c in series) else []
    if len(sizes) == 1 and (size := sizes.pop()):
        notes.insert(0, f"The test has {size:,} sentences; a curve may use a sample of them.")
    return Figure(
        "Scores while training" if dashed else "Test scores by epoch",
        Axis("epoch", log=True),
        Axis(label),
        series,
        caption=" ".join(notes),
        styles={"line": "test", "dashed": "training"} if dashed else None,
        end_labels=True,
    )


def learning_series(
    curve: LearningCurve, measure: str, name: str, colour: str | int, keys: Sequence[object]
) -> Series:
    """The measure at each point of a learning curve, in a band of its 95% intervals."""
    points = curve.points.values()
    scores = [point.measures[measure] for point in points]
    low, high = zip(*(point.interval(measure) for point in points), strict=True)
    labels = [counted(point.counts[measure], "test sentence") for point in points]
    return Series(name, list(curve.points), scores, "line", colour, (low, high), labels, keys)


def _curves(run: RunResult, colour: str, measure: str, stage: str) -> list[Series]:
    curves: list[Series] = []
    for side, style in _SIDES.items():
        name, repeats = f"{side} {measure}".strip(), defaultdict[int, dict[int, float]](dict)
        for epoch in run.epochs:
            if name in epoch.measures and stage in ("", epoch.stage):
                repeats[epoch.repeat][epoch.number] = epoch.measures[name]
        if repeats:
            x, values = _aligned(list(repeats.values()), finished=bool(run.measures))
            band = (np.nanmin(values, 0), np.nanmax(values, 0)) if len(values) > 1 else None
            in_legend = "" if curves else run.name
            labels = [side if in_legend else f"{run.name}  ·  {side}"] * len(x)
            mean, keys = np.nanmean(values, 0) if band else values[0], [run.key] * len(x)
            curves.append(Series(in_legend, x, mean, style, colour, band, labels, keys))
    return curves


def _level(baseline: RunResult, measure: str, epochs: Sequence[float]) -> list[Series]:
    """The score to beat, as a level line."""
    if (score := baseline.measures.get(measure)) is None or baseline.flattered:
        return []
    return [Series(baseline.name, [min(epochs), max(epochs)], [score] * 2, colour=baseline.colour)]


def _aligned(repeats: list[dict[int, float]], finished: bool) -> tuple[list[int], np.ndarray]:
    """A repeat that ended early keeps its last score. One that is still running has none yet."""
    x = sorted(set[int]().union(*repeats))
    beyond = [None] * (len(repeats) - 1) + [None if finished else np.nan]
    rows = [
        np.interp(x, list(points), list(points.values()), right=right)
        for points, right in zip(repeats, beyond, strict=True)
    ]
    return x, np.array(rows)
