from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import options
from workbench.models.settings import Settings
from workbench.reporting.figures import PAGE_MM


def compare(
    project: Annotated[Path, typer.Argument(help="The project whose corpus and rules are used.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")],
    sample: Annotated[
        int | None,
        typer.Option(min=20, help="Run the paper's analyses on at most so many declaratives."),
    ] = None,
    given_tags: options.GivenTagsOption = False,
    threshold: options.Threshold = Settings.threshold,
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    label: options.LabelOption = "",
    subcorpus: options.SubcorpusOption = None,
    figure_width: options.FigureWidth = PAGE_MM,
) -> None:
    """Compare every net, and write the paper's tables and figures with one HTML report."""
    from workbench.cli.report import write
    from workbench.features.train.comparison import compare_everything
    from workbench.services.runs.parser_lab import ParserLab, data_for
    from workbench.services.runs.plan import Plan
    from workbench.store.project import Project

    settings = Settings(
        threshold=threshold, given_tags=given_tags, seed=seed, epochs=epochs, label=label
    )
    plan = Plan(settings, subcorpus=subcorpus or "")
    with Project(project, writable=False) as opened:
        data, lab = data_for(opened, plan), ParserLab()
        kept = lab.results([(run.name, run.record, run.stamp) for run in opened.runs.all(lab.name)])
    data.folds(plan)  # A corpus that cannot be split leaves no empty folder behind.
    work = compare_everything(data, plan, kept, sample)
    print(write(output, f"{project.stem}: the nets compared", work, figure_width))
