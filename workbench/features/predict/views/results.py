"""An experiment's results, for a script and for a terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from workbench.core.steps import Epoch
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.generalisation import (
    ARTIFICIAL,
    NOISE,
    NOISY,
    ORDER,
    SHUFFLED,
    proposed_tests,
)
from workbench.features.predict.views.data import overview
from workbench.features.predict.views.learning import phases
from workbench.models.sequence.curves import EPOCHS, TEST, TRAIN, UNITS
from workbench.models.sequence.settings import Holdout


def results(experiment: Experiment, epochs: Sequence[Epoch]) -> dict[str, Any]:
    """The results as JSON: scores in percent, and `None` or nothing for what does not apply."""
    measures, settings = experiment.measures, experiment.settings
    tests = proposed_tests(experiment.model, experiment.train_stream)
    return {
        "model": settings.learner,
        "train": measures[TRAIN],
        "test": measures.get(TEST),
        **{name: float(scores.mean()) for name, scores in tests.items()},
        "hidden": measures.get(UNITS),
        "sentences": len(experiment.text.lines),
        "left_out": experiment.text.left_out,
        "phases": phases([epoch for epoch in epochs if epoch.stage == EPOCHS]),
        "sizes": [
            {
                "hidden": epoch.number,
                "seed": settings.seed + epoch.repeat,
                "train": epoch.measures[TRAIN],
                "test": epoch.measures.get(TEST),
            }
            for epoch in epochs
            if epoch.stage == UNITS
        ],
    }


def results_as_text(experiment: Experiment, record: Mapping[str, Any]) -> str:
    settings = experiment.settings
    scores = {
        "train": "",
        "test": settings.holdout.label.lower(),
        SHUFFLED: "the training sentences in another order",
        NOISY: f"the training stream with {NOISE:.0%} of its targets changed",
        ARTIFICIAL: f"a stream with the same {ORDER}-gram statistics",
    }
    size = "" if record["hidden"] is None else f" ({record['hidden']} hidden units)"
    lines = [f"{experiment.text.name}: {overview(experiment.text)}", f"{settings.label}{size}", ""]
    lines += [
        f"{name:<11}{record[name]:5.1f}%  {about}".rstrip()
        for name, about in scores.items()
        if record[name] is not None
    ]
    if record["phases"]:
        firsts = ", ".join(f"{name} {epoch:,}" for name, epoch in record["phases"].items())
        lines += ["", f"First predicted at epoch: {firsts}"]
    if settings.holdout is Holdout.SWEEP:
        lines += ["", "hidden  train   test  seeds", *_mean_by_size(record["sizes"])]
    return "\n".join(lines)


def _mean_by_size(sizes: Sequence[Mapping[str, float]]) -> list[str]:
    groups = defaultdict(list)
    for size in sizes:
        groups[size["hidden"]].append((size["train"], size["test"]))
    return [
        "{:6}{:7.1f}{:7.1f}{:7}".format(hidden, *map(fmean, zip(*scores, strict=True)), len(scores))
        for hidden, scores in groups.items()
    ]
