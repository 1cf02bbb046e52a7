"""`hypertag train`"""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import options
from workbench.cli.console import inform, run, warn
from workbench.core.errors import WorkbenchError
from workbench.core.files import replacing, unused_path
from workbench.core.steps import Epoch, recording
from workbench.core.wording import counted
from workbench.corpus.sentence import Sentence
from workbench.models.settings import Net, Settings, SpanChoice, Stage, Tuples

if TYPE_CHECKING:
    from workbench.models.model import Model

_FLAGS = {
    "conjugate_gradients": "--conjugate-gradients",
    "guided_start": "--random-start",
    "hidden": "--hidden",
}


def train(
    project: Annotated[Path, typer.Argument(help="A project, as `import` makes one.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="LANGUAGE|MODEL",
            help="Go on from this language's model, or this file. The default is from nothing.",
        ),
    ] = None,
    net: Annotated[
        Net | None,
        typer.Option(
            help="The default is hodyne, or structured for all spans, trees or another language."
        ),
    ] = None,
    spans: options.SpansOption = "main",
    trees: Annotated[
        bool, typer.Option("--trees", help="Learn all spans, and trees, lemmas, UPOS and features.")
    ] = False,
    tuples: Annotated[Tuples, typer.Option(help="The net's inputs.")] = Settings.tuples,
    threshold: options.Threshold = Settings.threshold,
    given_tags: options.GivenTagsOption = False,
    seed: options.Seed = 0,
    epochs: options.Epochs = None,
    stage: Annotated[Stage, typer.Option(help="The last stage to train.")] = Settings.stage,
    conjugate_gradients: Annotated[
        bool, typer.Option("--conjugate-gradients", help="LMS: use these, not gradient descent.")
    ] = False,
    guided_start: Annotated[
        bool, typer.Option("--guided-start/--random-start", help="MLP: its first weights.")
    ] = Settings.guided_start,
    hidden: Annotated[int, typer.Option(help="MLP: its hidden units.")] = Settings.hidden,
    label: options.LabelOption = "",
    subcorpus: options.SubcorpusOption = None,
) -> None:
    """Train a net on a project's annotated sentences, and write the model."""
    from workbench.models.one_label import checked_for
    from workbench.services.training import TrainingData
    from workbench.store.base_models import named_model
    from workbench.store.model_file import save_model
    from workbench.store.project import Project

    base = None if start is None else named_model(start)
    _check_output(output, project)
    with Project(project, writable=False) as opened:
        data = TrainingData.of_project(opened, base, subcorpus or "")
    as_in_paper = spans == "main" and not trees and data.lexicon.language.is_english
    net = data.net(net, Settings.net if as_in_paper else Net.STRUCTURED)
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
        SpanChoice(spans),
        label,
        trees,
    )
    data = data.with_start_for(settings)
    _warn_of_slips(settings, data.start)
    epochs_run: list[Epoch] = []
    try:
        model = run(recording(data.train(settings), epochs_run))
    except WorkbenchError as error:
        raise WorkbenchError(f"{project}: {error}") from error
    if start and Path(start).exists() and output.exists() and output.samefile(start):
        inform(f"The model that it went on from is kept as {_keep_copy(output)}")
    save_model(model, output)
    for last in {epoch.stage: epoch for epoch in epochs_run}.values():
        inform(_summary(last))
    sentences = checked_for(data.corpus, label)
    is_used = Sentence.in_scope_for if net.whole_sentence else Sentence.has_leading_span
    used = sum(is_used(sentence, label) for sentence in sentences)
    if model.labels and not as_in_paper:
        used = sum(s.spans_checked or (trees and s.has_checked_arcs) for s in sentences)
        inform(f"Labels: {', '.join(model.labels)}")
    if trees:
        with_arcs = counted(sum(sentence.has_checked_arcs for sentence in sentences), "sentence")
        inform(f"Trees: {counted(len(model.relations), 'relation')}, with the arcs of {with_arcs}")
    if not used and any(sentence.spans_checked for sentence in sentences):
        warn("no sentence has a main subject to learn; --spans all learns the other labels")
    start = start or data.lexicon.language.name.lower()
    origin = f"going on from {start} with" if data.start else "from nothing but"
    inform(
        f"Wrote {output}: {net.label}, {origin} {used:,} of {len(sentences):,} annotated sentences."
    )


def _keep_copy(model: Path) -> Path:
    copy = unused_path(model.with_stem(f"{model.stem} before"))
    with replacing(copy, model.stat()) as draft:
        shutil.copyfile(model, draft)
    return copy


def _check_output(output: Path, project: Path) -> None:
    """Refuse before the training, rather than after it."""
    from workbench.store.model_file import load_model

    if output.exists() and project.exists() and output.samefile(project):
        raise WorkbenchError(f"{output}: that is the project; give the model another name")
    if output.is_dir() or not output.parent.is_dir():
        cause = "it is a folder" if output.is_dir() else "its folder does not exist"
        raise WorkbenchError(f"{output}: cannot write it: {cause}")
    if output.suffix != ".npz" and output.is_file() and output.stat().st_size:
        try:
            load_model(output)
        except WorkbenchError as error:  # A slip of the hand must not cost a project or a corpus.
            raise WorkbenchError(
                f"{output}: it exists and is no model; give the model another name"
            ) from error


def _warn_of_slips(settings: Settings, base: "Model | None") -> None:
    from workbench.models.training import SHAPE

    for name in SHAPE if base else ():
        if getattr(settings, name) not in (
            getattr(Settings, name),
            getattr(base and base.settings, name),
        ):
            warn(f"{_FLAGS.get(name, '--' + name)} has no effect with --from")
    for name, flag in _FLAGS.items():
        if not settings.net.reads(name) and getattr(settings, name) != getattr(Settings, name):
            nets = " or ".join(net for net in Net if net.reads(name))
            warn(f"{flag} has no effect without --net {nets}")
    if settings.threshold <= 1:
        warn(f"the threshold is a percentage, so training stops at {settings.threshold:g}%")


def _summary(last: Epoch) -> str:
    scores = (
        f", {name.replace('correct_', 'correct-')} {score:.1f}%"
        for name, score in last.measures.items()
    )
    return f"{last.stage.capitalize()} stage: epoch {last.number} of {last.limit}{''.join(scores)}"
