"""`hypertag export`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli import console


def export(
    project: Path,
    format: Annotated[
        Literal["conllu", "jsonl", "tagged", "brackets", "cg3", "csv"] | None,
        typer.Option(help="By default that of the output's suffix, or else conllu."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file in place of standard output.")
    ] = None,
) -> None:
    """Write a project's corpus."""
    from workbench.features.exporting import export_to
    from workbench.formats.writing import format_of, write_sentences
    from workbench.store.project import Project

    with Project(project, writable=False) as opened:
        if not len(opened.sentences):
            console.warn(f"{project}: it has no sentences")
        if output:
            console.run(export_to(opened, output, format or format_of(output)))
        else:
            texts = write_sentences(format or "conllu", opened.sentences)
            sys.stdout.buffer.writelines(text.encode() for text in texts)
            sys.stdout.buffer.flush()
