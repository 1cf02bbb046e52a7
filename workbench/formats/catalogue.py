"""The formats that are read, and how each is recognised."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from workbench.corpus.sentence import Sentence
from workbench.formats import (
    brackets,
    cg3,
    conllu,
    jsonl,
    penn,
    plain,
    sheet_layout,
    spreadsheet,
    tagged,
)
from workbench.formats.context import Context
from workbench.formats.records import Line


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Iterable[Line], Context], Iterator[Sentence]]
    suffixes: str = ""
    looks_like: Callable[[Sequence[str]], bool] | None = None
    # Cuts it into runs of lines that can be read apart, in other processes.
    cut: Callable[[Iterable[Line]], Iterator[list[Line]]] | None = None


# The more distinctive a format, the earlier it stands.
FORMATS = {
    "jsonl": Format("JSON Lines", jsonl.read, ".jsonl .ndjson", jsonl.looks_like),
    "cg3": Format("CG-3 stream", cg3.read, ".cg3 .cg .vislcg", cg3.looks_like),
    "conllu": Format(
        "CoNLL-U or CoNLL-X", conllu.read, ".conllu .conll .conllx .conllup", conllu.looks_like
    ),
    "penn": Format(
        "Penn Treebank", penn.read, ".mrg .ptb .penn .tree .trees .prd .psd", penn.looks_like
    ),
    "csv": Format("CSV or TSV", spreadsheet.read, ".csv .tsv", sheet_layout.looks_like),
    "brackets": Format("Bracketed subjects", brackets.read, ".brackets", brackets.looks_like),
    "tagged": Format("Tagged text", tagged.read, ".pos .tagged .tag .c5 .c7", tagged.looks_like),
    "text": Format("Plain text", plain.read_text, ".txt .text .md", cut=plain.text_pieces),
    "tokenized": Format("Tokens, a sentence a line", plain.read_tokenized, cut=plain.pieces),
    "docx": Format("Word document", plain.read_paragraphs, ".docx"),
}
BY_SUFFIX = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes.split()}


def detect(suffix: str, start: Iterable[str]) -> str:
    """The format that the suffix names, unless the first lines are plainly of another."""
    named = BY_SUFFIX.get(suffix, "text")
    lines = [line for line in map(str.strip, start) if line and not line.startswith(("#", "*x*"))]
    fits = [
        name
        for name, each in FORMATS.items()
        if lines and each.looks_like and each.looks_like(lines)
    ]
    if (
        "brackets" in fits
        and "tagged" in fits
        and any(line[0] + line[-1] == "[]" for line in lines)
    ):
        fits.remove("brackets")  # Those are the noun chunks of the Penn Treebank's tagged files.
    # A cell or a typed line can hold anything, so only a strict format overrules those suffixes.
    if named in ("csv", "brackets"):
        fits = [name for name in fits if name in ("jsonl", "cg3", "conllu")]
    if named == "text" and not fits and sheet_layout.is_numbered(lines):
        return "csv"
    return named if named in fits or not fits else fits[0]
