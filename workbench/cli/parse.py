"""`hypertag parse`"""

import contextlib
import gc
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli import console, options
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, finish

if TYPE_CHECKING:
    from workbench.features.parse.stream import OutputChunk
    from workbench.models.model import Model

_TREE_FORMATS = ("conllu", "jsonl")


def parse(
    files: options.Files,
    model: options.ModelFile = None,
    language: options.ModelLanguage = None,
    project: Annotated[
        Path | None, typer.Option(help="Use this project's model in use, lexicon and rules.")
    ] = None,
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="A sentence a line, with spaces between tokens.")
    ] = False,
    format: Annotated[
        options.ParseFormat | None,
        typer.Option(help="How to write the parses. The default is text, or conllu for trees."),
    ] = None,
    spans: options.SpansOption = "main",
    trees: Annotated[
        bool, typer.Option("--trees", help="Every span, and the tree, lemmas, UPOS and features.")
    ] = False,
    jobs: options.Jobs = None,
    text_in: options.TextIn = "",
    sheet: options.SheetOption = "",
    lines: options.Lines = None,
    encoding: options.Encoding = "",
) -> None:
    """Find each sentence's tags, subject and head, the spans of every clause, or its tree."""
    from workbench.core.processes import usable_cores
    from workbench.features.parse.stream import parse_stream
    from workbench.formats.inputs import Choices, find_inputs
    from workbench.formats.writing import parse_header
    from workbench.models.model import Level

    inputs = find_inputs(
        files, "tokenized" if tokenized else "", Choices(text_in, sheet, lines or "", encoding)
    )
    parser = _parser(model, language, project, trees)
    gc.freeze()
    format = format or ("conllu" if trees else "text")
    every_label = (trees or spans == "all") and bool(parser.labels)
    until = Level.needed_for(every_label)
    if trees:
        parser.require_trees()
        if format in _TREE_FORMATS:
            until = Level.TREES
        else:
            console.warn(f"{format} has no place for trees; use {' or '.join(_TREE_FORMATS)}")
    elif spans == "all" and not every_label:
        console.warn("the model finds only the main subject; train one with --spans all")
    pieces = parse_stream(inputs, parser, format, jobs or usable_cores(), until)
    # A progress bar would be drawn over parses that go to the same screen.
    run = finish if sys.stdout.isatty() else console.run
    with contextlib.closing(pieces):
        if not run(_write(parse_header(format, every_label), pieces)):
            where = inputs[0].name if len(inputs) == 1 else f"{len(inputs)} files"
            console.warn(f"{where}: there are no sentences to parse")
    gc.freeze()  # On exit, Python would search all that numba has loaded for cycles.


def _parser(model: Path | None, language: str | None, project: Path | None, trees: bool) -> "Model":
    from workbench.store.base_models import chosen_model

    if project is None:
        return chosen_model(model, language, trees)
    from workbench.services.in_use import project_model
    from workbench.services.language import require_language
    from workbench.store.project import Project

    with Project(project, writable=False) as opened:
        require_language(opened, language)
        return project_model(opened, model or opened.parsing_run)


def _write(header: str, pieces: Iterable["OutputChunk"]) -> Steps[int]:
    """Print the parses, and return their number. If no sentence was readable, raise one error."""
    from workbench.models.checks import foreign_summary

    done, foreign, held = 0, 0, []
    for piece in pieces:
        held += piece.problems
        foreign += piece.foreign
        if piece.sentences and not done:
            _put(header.encode())
        if done := done + piece.sentences:
            for problem in held:
                console.warn(problem.with_outcome)
            held.clear()
            _put(piece.text)
        yield Progress(f"Parsed {done:,} sentences", done)
    if cause := next((problem for problem in held if problem.lost), None):
        raise WorkbenchError(f"{cause}; no sentence could be read")
    if warning := foreign_summary(foreign, done):
        console.warn(warning)
    return done


def _put(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WorkbenchError(f"cannot write the parses: {error.strerror or error}") from error
