"""Several models under the three tests that the paper proposes."""

from collections.abc import Sequence

import numpy as np

from workbench.core.steps import Progress, Steps
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.generalisation import DRAWS, NOISE, ORDER, proposed_tests
from workbench.models.sequence.curves import TRAIN
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table
from workbench.reporting.run_result import RunResult, shades

_TITLE = "The paper's three proposed tests"


def compare_on_tests(
    runs: Sequence[tuple[RunResult, Experiment]], order: int = ORDER, noise: float = NOISE
) -> Steps[tuple[Figure, Table]]:
    names = ["Train", "Shuffled", "Noisy", "Artificial"]
    series, rows = [], list[tuple[Cell, ...]]()
    for (run, experiment), colour in zip(runs, shades(r.colour for r, _ in runs), strict=True):
        yield Progress(f"Testing {run.name}", len(rows), len(runs))
        tests = proposed_tests(experiment.model, experiment.train_stream, order, noise)
        scores = [np.array([experiment.measures[TRAIN]]), *tests.values()]
        means = [float(draws.mean()) for draws in scores]
        band = [draws.min() for draws in scores], [draws.max() for draws in scores]
        keys = [run.key] * len(names)
        series.append(Series(run.name, range(len(names)), means, "bars", colour, band, keys=keys))
        rows.append((run.name, *means))
    about = (
        "Shuffled: the training sentences in another order, which exposes a model that has "
        f"learned theirs. Noisy: {noise:.0%} of the targets are changed. Artificial: a stream "
        f"drawn from the {order}-gram probabilities."
    )
    caption = f"The mean and range of {DRAWS} draws. {about}"
    axes = Axis(names=names), Axis("% predicted", limits=(0, 100))
    columns = [Column("Run"), *(Column(name, 1) for name in names)]
    table = Table(_TITLE, columns, rows, about, keys=[run.key for run, _ in runs])
    return Figure(_TITLE, *axes, series, caption=caption), table
