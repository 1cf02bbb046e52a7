"""`hypertag train`"""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.console import inform, run
from workbench.errors import WorkbenchError
from workbench.nets.settings import Net, Settings, Stage, Tuples


def train(
    project: Path,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    net: Annotated[Net, typer.Option(help="The net to train.")] = Settings.net,
    tuples: Annotated[Tuples, typer.Option(help="The net's inputs.")] = Settings.tuples,
    threshold: Annotated[
        float, typer.Option(help="Stop once this percentage of strings is in the right class.")
    ] = Settings.threshold,
    given_tags: Annotated[
        bool, typer.Option("--given-tags", help="Read the annotated tags, not the candidates.")
    ] = False,
    seed: Annotated[int, typer.Option(help="The same seed gives the same weights.")] = 0,
    epochs: Annotated[int | None, typer.Option(help="The most epochs for each stage.")] = None,
    stage: Annotated[Stage, typer.Option(help="The last stage to train.")] = Settings.stage,
    conjugate_gradients: Annotated[
        bool, typer.Option("--conjugate-gradients", help="LMS: use these, not gradient descent.")
    ] = False,
    guided_start: Annotated[
        bool, typer.Option("--guided-start/--random-start", help="MLP: its first weights.")
    ] = Settings.guided_start,
    hidden: Annotated[int, typer.Option(help="MLP: its hidden units.")] = Settings.hidden,
) -> None:
    """Train a net on a project's annotated sentences, and write the model."""
    from workbench.parsing import training
    from workbench.project.model_file import save_model
    from workbench.project.project import Project

    settings = Settings(
        net,
        tuples,
        threshold,
        given_tags,
        seed,
        stage,
        epochs,
        conjugate_gradients,
        guided_start,
        hidden,
    )
    with Project(project, writable=False) as opened:
        _check_output(output, project)
        sentences, lexicon, rules = opened.sentences.annotated(), opened.lexicon(), opened.rules
    try:
        model = run(training.train(sentences, settings, lexicon, rules))
    except WorkbenchError as error:
        raise WorkbenchError(f"{project}: {error}") from error
    save_model(model, output)
    inform(f"Wrote {output}: {net.label}, from {len(sentences):,} annotated sentences.")


def _check_output(output: Path, project: Path) -> None:
    """Refuse before the training, rather than after it."""
    if output.exists() and output.samefile(project):
        raise WorkbenchError(f"{output}: that is the project; give the model another name")
    if output.is_dir() or not output.parent.is_dir():
        cause = "it is a folder" if output.is_dir() else "its folder does not exist"
        raise WorkbenchError(f"{output}: cannot write it: {cause}")
