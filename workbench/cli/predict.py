"""`hypertag predict`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from workbench.cli import console, options
from workbench.core.files import is_project
from workbench.core.steps import Epoch, recording
from workbench.models.sequence.settings import (
    TEN,
    Holdout,
    PredictionFilter,
    PredictionSettings,
    PredictorKind,
    Regime,
    read_schedule,
)
from workbench.reporting.figures import PAGE_MM

if TYPE_CHECKING:
    from workbench.models.sequence.text import Text


def _option(about: str, *names: str) -> Any:
    return typer.Option(*names, help=about, show_default=True)


def predict(
    file: Annotated[Path, typer.Argument(help="A project, a corpus, text, or a .cats file.")],
    model: Annotated[PredictorKind, _option("What predicts.")] = PredictionSettings.learner,
    order: Annotated[int, _option("The n of an n-gram, 1 to 5.")] = PredictionSettings.order,
    smoothed: Annotated[bool, _option("Let an n-gram back off.", "--smoothed")] = False,
    hidden: Annotated[
        int | None, _option("Elman's hidden units (9), or the most for RCC (45) or a sweep (50).")
    ] = None,
    regime: Annotated[str, _option("fast, slow, or as 200@0.01,200@0.001.")] = Regime.FAST.value,
    momentum: Annotated[float, _option("Of an Elman net.")] = PredictionSettings.momentum,
    reset: Annotated[bool, _option("Clear Elman's context at each /S.", "--reset")] = False,
    test: Annotated[Holdout, _option("What is kept back to test on.")] = PredictionSettings.holdout,
    seed: Annotated[int, _option("Fixes every random choice.")] = PredictionSettings.seed,
    seeds: Annotated[int, _option("How many a sweep tries.")] = PredictionSettings.seeds,
    categories: Annotated[str, _option("ten, tagset, or a TOML file.")] = TEN,
    min_words: Annotated[int | None, _option("3, or none for a .cats file.")] = None,
    max_words: Annotated[int | None, _option("8, or none for a .cats file; 0 is none.")] = None,
    relative_clauses: Annotated[bool, _option("Keep them.", "--relative-clauses")] = False,
    first: Annotated[int | None, _option("Keep only so many sentences.")] = None,
    output: Annotated[Literal["text", "json"], _option("Of the results.", "--format")] = "text",
    report: Annotated[Path | None, _option("A folder for every view.", "--report", "-o")] = None,
    figure_width: options.FigureWidth = PAGE_MM,
) -> None:
    """Predict each next lexical category with an n-gram, an Elman net or RCC."""
    schedule = read_schedule(regime)
    settings = PredictionSettings(
        model, test, order, smoothed, hidden, schedule, momentum, reset, seed, seeds
    )
    if ignored := _ignored_options(settings):
        console.warn(f"--model {model} with --test {test} takes no notice of {', '.join(ignored)}")
    usual = PredictionFilter.usual_for(file)
    shortest = usual.shortest if min_words is None else min_words
    longest = usual.longest if max_words is None else max_words or None
    text = _read(file, categories, PredictionFilter(shortest, longest, relative_clauses, first))
    if max_words is None and longest and (cut := sum(text.left_out.values())) > len(text.lines):
        console.warn(
            f"the paper's filter leaves out {cut:,} sentences and keeps {len(text.lines):,}; "
            "to keep long ones too, add --max-words 0 --relative-clauses"
        )

    from workbench.features.predict.experiment import run_experiment
    from workbench.features.predict.views.results import results, results_as_text

    epochs: list[Epoch] = []
    experiment = console.run(recording(run_experiment(text, settings), epochs))
    record = results(experiment, epochs)
    print(json.dumps(record) if output == "json" else results_as_text(experiment, record))
    if report is not None:
        from workbench.cli.report import write
        from workbench.features.predict.views.report import TITLE, report_sections
        from workbench.reporting.run_result import RunResult

        run = RunResult(
            settings.title,
            settings.learner,
            {},
            epochs,
            experiment.measures,
            counts=experiment.counts,
        )
        sections = report_sections([(run, experiment)])
        page = write(report, TITLE, sections, figure_width, inputs=[file])
        console.inform(f"The report is in {page}")


def _read(file: Path, categories: str, selection: PredictionFilter) -> "Text":
    from workbench.features.predict.source import PROJECT, TextSource
    from workbench.store.project import Project

    if not is_project(file):
        return console.run(TextSource(str(file), None, categories, selection).read(None))
    with Project(file, writable=False) as project:
        return console.run(TextSource(PROJECT, None, categories, selection).read(project))


def _ignored_options(given: PredictionSettings) -> list[str]:
    """The options that were given, but which this model and test do not read."""
    is_ngram, is_elman = given.learner is PredictorKind.NGRAM, given.learner is PredictorKind.ELMAN
    heeded = {
        "order": is_ngram,
        "smoothed": is_ngram,
        "hidden": not is_ngram,
        "schedule": is_elman,
        "momentum": is_elman,
        "reset": is_elman,
        "seeds": given.holdout is Holdout.SWEEP,
    }
    return [
        "--regime" if name == "schedule" else f"--{name}"
        for name, counts in heeded.items()
        if not counts and getattr(given, name) != getattr(PredictionSettings, name)
    ]
