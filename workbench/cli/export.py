"""`hypertag export`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli import console, options
from workbench.formats.registry import format_for


def export(
    project: Path,
    format: Annotated[
        options.CorpusFormat | None,
        typer.Option(help="By default that of the output's suffix, or else conllu."),
    ] = None,
    output: options.OutputFile = None,
    subcorpus: options.SubcorpusOption = None,
) -> None:
    """Write a project's corpus."""
    from workbench.services.exporting import export_to, exported
    from workbench.services.subcorpora import find_subcorpus
    from workbench.store.project import Project

    format = format or format_for(output.suffix if output else "", "corpus")
    with Project(project, writable=False) as opened:
        part = None if subcorpus is None else find_subcorpus(opened, subcorpus)
        count, texts = exported(opened, format, part)
        if not count:
            console.warn(f"{subcorpus or project}: it has no sentences")
        if output:
            console.run(export_to(opened, output, format, part))
        else:
            sys.stdout.buffer.writelines(text.encode() for text in texts)
            sys.stdout.buffer.flush()
