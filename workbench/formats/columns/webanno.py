"""WebAnno TSV 3, as INCEpTION exports it. Its header names the columns after the word."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.formats.columns import word_rows
from workbench.formats.context import Context
from workbench.formats.fields import SENTENCE_ID, one_line, tidy
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine

_LAYER = re.compile(r"#T_(?:SP|CH|RL)=(.*)")
_ROW = re.compile(r"\d+-\d+(\.\d+)?\s+(\d{1,10})-(\d{1,10})\s")
_OPENING = re.compile(r"#|\d+-1\s")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnr])")
_SPAN_NUMBER = re.compile(r"(?<!\\)\[\d+(?:_\d+)?\]")
_COLUMNS = {
    "POS.PosValue": "XPOS",
    "POS.coarseValue": "UPOS",
    "Lemma.value": "LEMMA",
    "Dependency.DependencyType": "DEPREL",
    "Dependency.BT": "HEAD",
    "Dependency.flavor": "DEPS",
}


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    names: list[str] = []
    block: list[NumberedLine] = []
    for number, line in lines:
        line = line.strip()
        if block and block[-1][1][0] != "#" and _OPENING.match(line):
            yield from _sentence(block, names, context)
            block = []
        if line.startswith("#FORMAT"):
            names = []
        elif layer := _LAYER.match(line):
            names += _column_names(layer[1])
        elif (line[:1] == "#" or _ROW.match(f"{line} ")) and len(block) <= 2 * MAX_WORDS:
            block.append((number, line))
        elif line:
            context.leave_out(number, "a row must begin with its number and offsets, and tabs")
    yield from _sentence(block, names, context)


def _column_names(layer: str) -> list[str]:
    """A layer has a column for each feature, or one if it has none."""
    kind, *features = layer.rstrip("|").split("|")
    kind = kind.rpartition(".")[2]
    names = [f"{kind}.{'BT' if each.startswith('BT_') else each}" for each in features] or [kind]
    return [_COLUMNS.get(name, name.removesuffix(".value")) for name in names]


def _sentence(
    block: Sequence[NumberedLine], names: Sequence[str], context: Context
) -> Iterator[Sentence]:
    notes = [line[1:].partition("=")[::2] for _, line in block if line[0] == "#"]
    text = "\n".join(_unescaped(value) for name, value in notes if name == "Text")
    # A row such as 1-2.1 is a part of a word.
    found = [(m, line) for _, line in block if (m := _ROW.match(f"{line} ")) and not m[1]]
    if not found:
        return
    with context.sentence_at(block[0][0]):
        cells = [re.split(r"\s*\t\s*" if "\t" in line else r"\s+", line) for _, line in found]
        if text and 2 * sum(len(r) > 2 and _unescaped(r[2]) in text for r in cells) <= len(cells):
            _insert_words(cells, [int(m[3]) - int(m[2]) for m, _ in found], text)
        rows = [_row(row, names) for row in cells]
        if not all("HEAD" in row for row in rows):  # Only a whole tree tells the clauses.
            rows = [{n: cell for n, cell in row.items() if n != "DEPREL"} for row in rows]
        metadata = tidy([(SENTENCE_ID, dict(notes).get("Sentence.id"))])
        yield word_rows.sentence(rows, context, metadata, one_line(text))


def _insert_words(rows: Sequence[list[str]], lengths: Sequence[int], text: str) -> None:
    """Where the word's column is missing, its length in units of UTF-16 finds it in the text."""
    units = io.BytesIO("".join(text.split()).encode("utf-16-le"))
    if 2 * sum(lengths) != len(units.getvalue()):
        raise WorkbenchError("the rows have no words, and their offsets do not fit the text")
    for row, length in zip(rows, lengths, strict=True):
        row.insert(2, units.read(2 * length).decode("utf-16-le", "replace"))


def _row(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    row = {"ID": cells[0], "FORM": _unescaped("".join(cells[2:3]))}
    for name, cell in zip(names, cells[3:], strict=False):
        if (cell := _SPAN_NUMBER.sub("", cell)) not in ("_", "*", ""):
            row[name] = _unescaped(re.split(r"(?<!\\)\|", cell)[0] if name.isupper() else cell)
    return row


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda found: " " if found[1] in "tnr" else found[1], cell)


FORMAT = Format("WebAnno TSV", ".tsv3", read, re.compile(r"^#FORMAT=WebAnno", re.MULTILINE))
