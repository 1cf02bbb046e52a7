"""Lines as rows of cells, for tables of sentences, tables of fields and word lists alike."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workbench.formats.context import Context
from workbench.formats.fields import as_stored
from workbench.formats.records import NumberedLine
from workbench.formats.tables.cells import unprotected

DELIMITERS = "\t,;|"
NO_DELIMITER = "\x1f"
_PROTECTED_QUOTE = re.compile(r'(?<!\\)\\++"')
_TABLE_RULE = re.compile(r"\|[-|: ]+\||```\w*")  # Markdown's, and its fence
_SAMPLE = 200
_LONGEST_ROW = 500  # lines


class TableRow(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def table_rows(
    lines: Sequence[NumberedLine], context: Context, delimiter: str = ""
) -> list[TableRow]:
    """The rows that are not empty, with their cells as fields are stored."""
    delimiter = delimiter or _delimiter([text for _, text in lines[:_SAMPLE] if text.strip()])
    rows = (
        TableRow(number, [as_stored(unprotected(cell)) for cell in cells])
        for (number, _), cells in split_rows(iter(lines), delimiter, context)
    )
    return [row for row in rows if row.filled]


def line_cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line, for a look at a table's start."""
    return next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])


def _delimiter(lines: Sequence[str]) -> str:
    """The one that most lines have. Of two that all have, a comma is likelier to be in a cell."""
    counts = Counter(
        {mark: sum(len(line_cells(line, mark)) > 1 for line in lines) for mark in "\t;,|"}
    )
    [(mark, count)] = counts.most_common(1)
    # Lines above the table, and the further lines of a cell, need not have it.
    is_usual = 2 * count > len(lines) or (count > 1 and mark in lines[-1] and mark in lines[-2])
    return mark if is_usual else NO_DELIMITER


def split_rows(
    lines: Iterator[NumberedLine], delimiter: str, context: Context
) -> Iterator[tuple[NumberedLine, list[str]]]:
    """Each row with its first line. A quote that is never closed costs only that line."""
    taken: list[NumberedLine] = []
    returned: list[NumberedLine] = []

    def texts() -> Iterator[str]:
        while len(taken) < _LONGEST_ROW and (
            line := returned.pop() if returned else next(lines, None)
        ):
            taken.append(line)
            yield line[1] + "\n"

    while True:
        try:
            for row in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
                if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error("a quote of speech has swallowed the next row")
                if not _TABLE_RULE.fullmatch(taken[0][1]):
                    yield taken[0], row
                taken.clear()
            return
        except csv.Error:
            (number, text), *rest = taken
            # Strict reading finds unclosed quotes, but objects to spaces after closed ones.
            mended = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', taken[-1][1])
            if mended != taken[-1][1]:
                rest = [*taken[:-1], (taken[-1][0], mended)]
            elif '\\"' in text:  # Databases protect a quote with a backslash.
                rest = [(number, _PROTECTED_QUOTE.sub('""', text)), *rest]
            elif (text.count('"') % 2 and delimiter != "\t") or len(text) > csv.field_size_limit():
                context.leave_out(number, "a quote is not closed, or the cell is too long")
            else:  # Its quotes are those of speech, in a file that quotes no cell.
                yield (number, text), text.split(delimiter)
            returned += reversed(rest)
            taken.clear()
