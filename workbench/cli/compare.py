from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.models.settings import Settings


def compare(
    project: Annotated[Path, typer.Argument(help="The project whose corpus and rules are used.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")],
    sample: Annotated[
        int | None,
        typer.Option(min=20, help="Run the paper's analyses on at most so many declaratives."),
    ] = None,
    given_tags: options.GivenTags = False,
    threshold: options.Threshold = Settings.threshold,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
) -> None:
    """Compare every net, and write the paper's tables and figures with one HTML report."""
    from workbench.cli.report import write
    from workbench.corpus.splits import Split
    from workbench.features.train.comparison import compare_everything
    from workbench.features.train.lab import ParserLab, training_data
    from workbench.store.project import Project

    settings = Settings(threshold=threshold, given_tags=given_tags, seed=seed, epochs=epochs)
    with Project(project, writable=False) as opened:
        data, lab = training_data(opened), ParserLab()
        runs = opened.runs.all(lab.name)
        kept = [lab.stored_result(run, runs) for run in runs]
    data.folds(Split())  # A corpus that cannot be split leaves no empty folder behind.
    work = compare_everything(data, settings, kept, sample)
    print(write(output, f"{project.stem}: the nets compared", work))
