"""The views that follow training. They read only a run's epochs, so they can be drawn live."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.steps import Epoch
from workbench.core.wording import listed
from workbench.models.sequence.curves import (
    BASELINE,
    ENTROPY,
    EPOCHS,
    HITS,
    NGRAM_ERRORS,
    PREDICTED,
    SUM,
    SUM_DEVIATION,
    TARGET_ERROR,
    TRAIN,
    UNITS,
)
from workbench.reporting.curves import curves_figure
from workbench.reporting.figures import Axis, Figure, Note, Series
from workbench.reporting.run_result import RunResult

_SHARE = "% predicted"


def stage_of(run: RunResult) -> str:
    """What the run's curves are drawn against; empty if it has none."""
    return run.epochs[0].stage if run.epochs else ""


def phases(epochs: Sequence[Epoch]) -> dict[str, int]:
    """The measured epoch at which each category is first predicted rightly.

    While a net does no better than always guessing the commonest category, a hit may be the luck
    of its random start, and is forgotten if it does not last.
    """
    firsts: dict[str, int] = {}
    for epoch in epochs:
        hit = [name.removeprefix(HITS) for name in epoch.measures if name.startswith(HITS)]
        if epoch.measures[TRAIN] <= epoch.measures[BASELINE]:
            firsts = {name: first for name, first in firsts.items() if name in hit}
        firsts |= {name: epoch.number for name in hit if name not in firsts}
    return firsts


def share_predicted(runs: Sequence[RunResult], lead: RunResult) -> Figure:
    """The runs whose curves go by the same as `lead`'s: by epoch, or by hidden units."""
    stage = stage_of(lead)
    figure = curves_figure(runs, PREDICTED, _SHARE, stage, training=True)
    firsts = phases(lead.epochs) if stage == EPOCHS else {}
    groups = itertools.groupby(firsts, firsts.__getitem__)
    notes = [Note(" ".join(names), epoch) for epoch, names in groups]
    marks = f" Dotted: when “{lead.name}” first gets a category right." if notes else ""
    if stage == UNITS:
        marks = " A size that is chosen by its test score has that score inflated."
    caption = f"Solid: test. Dashed: training.{marks}"
    axes = _axis(lead), Axis(_SHARE, limits=(0, 100))
    return Figure("Share predicted", *axes, figure.series, notes=notes, caption=caption)


def errors(run: RunResult) -> Figure:
    series = [_curve(run, TARGET_ERROR, "answers", "text")]
    series += [_curve(run, name, f"{n}-gram", n - 2) for n, name in NGRAM_ERRORS.items()]
    nearest = [f"the {s.name} at {s.x[int(np.argmin(s.y))]:,}" for s in series[1:]]
    caption = f"By {stage_of(run)}, “{run.name}” is nearest to {listed(nearest)}."
    return Figure("Error", _axis(run), Axis("rms error"), series, caption=caption)


def output_sum(run: RunResult) -> Figure:
    mean = _curve(run, SUM, "mean", run.colour)
    deviation = _curve(run, SUM_DEVIATION, "standard deviation", "muted")
    band = np.subtract(mean.y, deviation.y), np.add(mean.y, deviation.y)
    series = [replace(mean, band=band), replace(deviation, style="dashed")]
    caption = f"{run.name}. Outputs that sum to 1 can be read as probabilities."
    return Figure("Sum of the outputs", _axis(run), Axis("sum"), series, caption=caption)


def output_entropy(run: RunResult) -> Figure:
    series = [_curve(run, ENTROPY, "", run.colour)]
    caption = (
        f"{run.name}. The mean over the training stream, with each step's outputs scaled to sum "
        "to 1. Fewer bits mean surer guesses."
    )
    return Figure("Entropy of the outputs", _axis(run), Axis("bits"), series, caption=caption)


def _axis(run: RunResult) -> Axis:
    return Axis(stage_of(run), log=stage_of(run) == EPOCHS)


def _curve(run: RunResult, measure: str, name: str, colour: str | int) -> Series:
    [series] = curves_figure([run], measure, "", stage_of(run)).series
    return replace(series, name=name, colour=colour, labels=())
