"""Next-category experiments as runs that a project keeps."""

import io
import zipfile
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.steps import Epoch, Steps
from workbench.features.predict.experiment import Experiment, run_experiment
from workbench.features.predict.source import PROJECT, TextSource
from workbench.features.predict.views.report import COLUMNS
from workbench.models.sequence.curves import TEST, TRAIN
from workbench.models.sequence.settings import (
    Holdout,
    PredictionSettings,
    PredictorKind,
    write_schedule,
)
from workbench.models.sequence.text import Text
from workbench.reporting.figures import Column
from workbench.reporting.run_result import RunResult
from workbench.services.runs.lab import Lab, RunOutcome, RunSettings
from workbench.store.project import Project
from workbench.store.runs import MODEL_FILE, Run


class PredictionLab(Lab):
    name = "prediction"
    listed = (TEST, TRAIN)

    def work(self, project: Project, settings: RunSettings) -> Steps[RunOutcome]:
        source, chosen = _unpack(settings)
        text = yield from source.read(project)
        return (yield from _outcome(text, chosen))

    def repeat(self, project: Project, run: Run) -> Steps[RunOutcome]:
        """Run it on the stored text, since its file may have gone or the project changed."""
        earlier = stored_experiment(project, run.id)
        outcome = yield from _outcome(earlier.text, earlier.settings)
        return replace(outcome, stamp=run.stamp)

    def columns(self, runs: Sequence[RunResult]) -> Mapping[str, Column]:
        return COLUMNS

    def test_of(self, settings: RunSettings) -> Hashable:
        source, chosen = _unpack(settings)
        return source, Holdout.FOURTH if chosen.holdout is Holdout.SWEEP else chosen.holdout

    def describe(self, settings: RunSettings) -> dict[str, str]:
        source, chosen = _unpack(settings)
        described = {"Text": source.name, "Categories": Path(source.categories).name}
        described |= {"Sentences": str(source.selection), "Test": chosen.holdout.label.lower()}
        if chosen.learner is PredictorKind.ELMAN:
            described["Training"] = write_schedule(chosen.schedule)
            described["Momentum"] = f"{chosen.momentum:g}"
        if chosen.learner is not PredictorKind.NGRAM:
            described["Random seed"] = str(chosen.seed)
        if chosen.holdout is Holdout.SWEEP:
            described["Repeats"] = str(chosen.seeds)
        return described

    def colour(self, settings: RunSettings) -> str:
        return _unpack(settings)[1].learner

    def depends_on(self, settings: RunSettings) -> Collection[str]:
        return ("corpus", "tagset") if _unpack(settings)[0].path == PROJECT else ()

    def position(self, epoch: Epoch) -> str:
        return f"{epoch.stage.capitalize()} {epoch.number:,} of {epoch.limit:,}"


def run_settings(source: TextSource, settings: PredictionSettings) -> RunSettings:
    return {"source": source.to_dict(), "settings": settings.to_dict()}


def stored_experiment(project: Project, run: int) -> Experiment:
    try:
        with (
            project.database.decoding(),
            np.load(io.BytesIO(project.runs.file(run, MODEL_FILE))) as arrays,
        ):
            return Experiment.from_arrays(arrays)
    except (zipfile.BadZipFile, EOFError) as error:
        raise project.database.damaged() from error


def _unpack(settings: RunSettings) -> tuple[TextSource, PredictionSettings]:
    return TextSource.from_dict(settings["source"]), PredictionSettings.from_dict(
        settings["settings"]
    )


def _outcome(text: Text, settings: PredictionSettings) -> Steps[RunOutcome]:
    experiment = yield from run_experiment(text, settings)
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **experiment.to_arrays())
    return RunOutcome(
        {"measures": experiment.measures, "counts": experiment.counts},
        {MODEL_FILE: file.getvalue()},
        remarks=[text.omissions] if text.left_out else [],
    )
