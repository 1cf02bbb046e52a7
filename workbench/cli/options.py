"""Arguments and options that several commands take, and the choices of `--format`."""

import glob
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from workbench.formats.registry import readers, writers

InputFormat: Any = Literal[*readers()]
CorpusFormat: Any = Literal[*writers("corpus")]
ParseFormat: Any = Literal[*writers("parses")]


def expand_wildcards(paths: list[Path]) -> list[Path]:
    """Windows' shells leave `*.txt` as it is. typer would expand queries and rules as well."""
    expanded = []
    for path in paths:
        pattern = str(path).replace("[", "[[]")  # Brackets are common in the names of files.
        matches = [] if os.path.lexists(path) else glob.glob(pattern)  # noqa: PTH207
        expanded += sorted(map(Path, matches)) or [path]
    return expanded


Files = Annotated[
    list[Path],
    typer.Argument(help="Files or folders; - is standard input.", callback=expand_wildcards),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=61, help="How many cores to use. The default is all.")
]
ModelFile = Annotated[
    Path | None, typer.Option(help="A model file. The default is the language's model.")
]
ModelLanguage = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Use this added language's model. The default is English."),
]
OutputFile = Annotated[
    Path | None, typer.Option("--output", "-o", help="A file in place of standard output.")
]
_AMBIGUOUS = "Where a file is ambiguous"
TextIn = Annotated[
    str,
    typer.Option(
        help="The tier, column, key, marker or element that holds the text.",
        metavar="NAME",
        rich_help_panel=_AMBIGUOUS,
    ),
]
SheetOption = Annotated[
    str, typer.Option(help="A workbook's sheet.", metavar="NAME", rich_help_panel=_AMBIGUOUS)
]
Lines = Annotated[
    Literal["sentences", "wrapped"] | None,
    typer.Option(help="Whether a line end is a sentence's end.", rich_help_panel=_AMBIGUOUS),
]
Encoding = Annotated[
    str, typer.Option(help="Such as utf-8 or cp1250.", metavar="NAME", rich_help_panel=_AMBIGUOUS)
]
Threshold = Annotated[
    float, typer.Option(help="Stop once this percentage of strings is in the right class.")
]
GivenTagsOption = Annotated[
    bool, typer.Option("--given-tags", help="Read the annotated tags, not the candidates.")
]
Epochs = Annotated[int | None, typer.Option(help="The most epochs for each stage.")]
LabelOption = Annotated[
    str, typer.Option(help="Mark each sentence's first span of this label, not the main subject.")
]
SpansOption = Annotated[
    Literal["main", "all"],
    typer.Option(help="The main subject alone, or every span of every label."),
]
FigureWidth = Annotated[
    int, typer.Option(min=60, max=400, help="In millimetres; a journal's column is about 85.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same weights.")]
Thin = Annotated[
    int, typer.Option(min=0, help="Keep a random sample of so many hits, as a study does.")
]
SubcorpusOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Only a saved subcorpus, or one such as genre=news,fiction or age=20..39.",
    ),
]
