"""Every file format. The command line's choices and the dialogs' lists are made from it."""

from collections.abc import Iterable
from typing import Literal

from workbench.formats import brackets, cg3, conllu, jsonl, penn, plain, spreadsheet, tagged
from workbench.formats.interface import Format, Writer
from workbench.formats.sheet_layout import is_numbered

Output = Literal["corpus", "parses"]

# Detection tries them in this order, so the more distinctive stand first.
FORMATS = {
    "jsonl": jsonl.FORMAT,
    "cg3": cg3.FORMAT,
    "conllu": conllu.FORMAT,
    "penn": penn.FORMAT,
    "csv": spreadsheet.FORMAT,
    "brackets": brackets.FORMAT,
    "tagged": tagged.FORMAT,
    "text": plain.TEXT,
    "tokenized": plain.TOKENIZED,
    "docx": plain.WORD,
}
DEFAULT_WRITER: dict[Output, str] = {"corpus": "conllu", "parses": "text"}


def readers() -> dict[str, Format]:
    """The formats that a user may read an input as. A Word file is known by its content."""
    return {name: each for name, each in FORMATS.items() if each.read and each is not plain.WORD}


def readable_suffixes() -> dict[str, str]:
    """The name of the format that reads each suffix."""
    return {s: name for name, each in FORMATS.items() if each.read for s in each.suffixes.split()}


def writers(output: Output) -> dict[str, Writer]:
    """The writers of a corpus or of parses, by their format's name, with the default first."""
    names = (DEFAULT_WRITER[output], *FORMATS)
    return {name: writer for name in names if (writer := getattr(FORMATS[name], output))}


def format_for(suffix: str, output: Output) -> str:
    """The format that writes files with this suffix, or else the default."""
    named = (name for name in writers(output) if suffix.lower() in FORMATS[name].suffixes.split())
    return next(named, DEFAULT_WRITER[output])


def detect(suffix: str, start: Iterable[str]) -> str:
    """The format that the suffix names, unless the first lines are plainly of another."""
    named = readable_suffixes().get(suffix, "text")
    lines = [line for line in map(str.strip, start) if line and not line.startswith(("#", "*x*"))]
    fits = [
        name
        for name, each in FORMATS.items()
        if lines and each.looks_like and each.looks_like(lines)
    ]
    if {"brackets", "tagged"} <= {*fits} and any(line[0] + line[-1] == "[]" for line in lines):
        fits.remove("brackets")  # Those are the noun chunks of the Penn Treebank's tagged files.
    # A cell or a typed line can hold anything, so only a strict format overrules those suffixes.
    if named in ("csv", "brackets"):
        fits = [name for name in fits if name in ("jsonl", "cg3", "conllu")]
    if named == "text" and not fits and is_numbered(lines):
        return "csv"
    return named if named in fits or not fits else fits[0]
