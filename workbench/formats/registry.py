"""Every file format. The command line's choices and the dialogs' lists are made from it."""

from collections.abc import Sequence
from typing import Literal

from workbench.formats import archives, brackets, cg3, conllu, jsonl, penn, plain, tagged, tei
from workbench.formats.columns import ontonotes, vertical, webanno
from workbench.formats.documents import gutenberg, html, markdown, odt, pdf, rtf, word
from workbench.formats.interface import Format, Writer
from workbench.formats.speech import chat, elan, elan_table, flex, interview, subtitles, toolbox
from workbench.formats.tables import spreadsheet, workbook
from workbench.formats.tables.layout import is_numbered

Output = Literal["corpus", "parses"]

# Detection tries them in this order, so the more distinctive stand first.
FORMATS = {
    "jsonl": jsonl.FORMAT,
    "cg3": cg3.FORMAT,
    "webanno": webanno.FORMAT,
    "conll2012": ontonotes.FORMAT,
    "conllu": conllu.FORMAT,
    "penn": penn.FORMAT,
    "elan-table": elan_table.FORMAT,
    "vertical": vertical.FORMAT,
    "csv": spreadsheet.FORMAT,
    "brackets": brackets.FORMAT,
    "tagged": tagged.FORMAT,
    "elan": elan.FORMAT,
    "flex": flex.FORMAT,
    "toolbox": toolbox.FORMAT,
    "chat": chat.FORMAT,
    "subtitles": subtitles.FORMAT,
    "html": html.FORMAT,
    "xml": tei.FORMAT,
    "rtf": rtf.FORMAT,
    "gutenberg": gutenberg.FORMAT,
    "markdown": markdown.FORMAT,
    "interview": interview.FORMAT,
    "text": plain.TEXT,
    "tokenized": plain.TOKENIZED,
    "docx": word.FORMAT,
    "odt": odt.FORMAT,
    "workbook": workbook.FORMAT,
    "pdf": pdf.FORMAT,
}
DEFAULT_WRITER: dict[Output, str] = {"corpus": "conllu", "parses": "text"}
# A cell, a typed line or a document can quote anything, so only these formats overrule its suffix.
_OVERRULED_BY = {
    "csv": ("jsonl", "cg3", "conllu", "conll2012", "elan-table", "vertical"),
    "brackets": ("jsonl", "cg3", "conllu"),
    "markdown": ("interview",),
    "html": (),
    "vertical": ("conllu",),
    "xml": ("vertical",),
}


def readers() -> dict[str, Format]:
    """The formats that a user may read an input as. Those that are not text need no telling."""
    return {name: each for name, each in FORMATS.items() if each.read}


def readable_suffixes() -> dict[str, str]:
    """The name of the format that reads each suffix, or `archive`."""
    readable = {name: each for name, each in FORMATS.items() if each.read or each.read_file}
    suffixes = {s: name for name, each in readable.items() for s in each.suffixes.split()}
    return suffixes | dict.fromkeys(archives.SUFFIXES.split(), "archive")


def writers(output: Output) -> dict[str, Writer]:
    """The writers of a corpus or of parses, by their format's name, with the default first."""
    names = (DEFAULT_WRITER[output], *FORMATS)
    return {name: writer for name in names if (writer := getattr(FORMATS[name], output))}


def format_for(suffix: str, output: Output) -> str:
    """The format that writes files with this suffix, or else the default."""
    named = (name for name in writers(output) if suffix.lower() in FORMATS[name].suffixes.split())
    return next(named, DEFAULT_WRITER[output])


def detect_binary(start: bytes, members: Sequence[str]) -> str:
    """The format of a file that is not text, from its first bytes and a zip's members, or none."""
    found = (
        name for name, each in FORMATS.items() if each.is_file and each.is_file(start, members)
    )
    return next(found, "")


def detect(suffix: str, start: Sequence[str]) -> str:
    """The format that the suffix names, unless the first lines are plainly of another."""
    named = readable_suffixes().get(suffix, "")
    named = named if named in readers() else "text"
    opening = "\n".join(map(str.strip, start)).strip()
    signed = [name for name, f in FORMATS.items() if f.signature and f.signature.search(opening)]
    lines = [line for line in map(str.strip, start) if line and not line.startswith(("#", "*x*"))]
    fits = [
        name
        for name, each in FORMATS.items()
        if lines and each.looks_like and each.looks_like(lines)
    ]
    if {"brackets", "tagged"} <= {*fits} and any(line[0] + line[-1] == "[]" for line in lines):
        fits.remove("brackets")  # Those are the noun chunks of the Penn Treebank's tagged files.
    if named in signed or (named in ("csv", "jsonl") and named in fits):
        return named  # The suffix and the content agree.
    if signed and "jsonl" not in fits and named not in ("markdown", "brackets"):
        return signed[0]
    if named in _OVERRULED_BY:
        return next((name for name in fits if name in _OVERRULED_BY[named]), named)
    if suffix and "markdown" in fits:
        fits.remove("markdown")
    if named == "text" and not fits and is_numbered(lines):
        return "csv"
    return named if named in fits or not fits else fits[0]
