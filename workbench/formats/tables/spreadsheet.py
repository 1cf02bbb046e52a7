"""CSV and TSV, with a column of sentences or a word a row."""

import itertools
import re
from collections.abc import Iterable, Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.records import NumberedLine
from workbench.formats.span_fields import checked_as_in_file
from workbench.formats.tables import csv_writing, word_table
from workbench.formats.tables.layout import (
    OWN_TITLES,
    Layout,
    find_layout,
    looks_like,
)
from workbench.formats.tables.rows import DELIMITERS, NO_DELIMITER, split_rows
from workbench.formats.tables.sentence_rows import row_sentences

_SAMPLE, _TITLE_LINES = 50, 3


def read(
    lines: Iterable[NumberedLine], context: Context, delimiters: str = DELIMITERS
) -> Iterator[Sentence]:
    lines = iter(lines)
    start = list(itertools.islice(lines, _SAMPLE))
    if (layout := find_layout([text for _, text in start], delimiters, context)) is None:
        context.leave_out(0, "no column holds sentences; head the right one “sentence”")
        return
    if (above := sum(" " in text for _, text in start[: layout.first_row][:-1])) > _TITLE_LINES:
        context.warn(layout.first_row, f"this is the header, so {above} lines above are not read")
    body: Iterator[NumberedLine] = itertools.chain(start[layout.first_row :], lines)
    if layout.delimiter == NO_DELIMITER:
        body = ((number, text.rstrip().rstrip(",;")) for number, text in body)
    header = start[layout.first_row - 1][1] if layout.titles else None
    rows = (
        (line, row)
        for line, row in split_rows(body, layout.delimiter, context)
        if line[1] != header  # Joined files repeat it.
    )
    if layout.word_columns:
        yield from word_table.sentences(rows, layout.word_columns, context)
    else:
        yield from checked_as_in_file(_sentences(rows, layout, context))


def _sentences(
    rows: Iterable[tuple[NumberedLine, list[str]]], layout: Layout, context: Context
) -> Iterator[Sentence]:
    width = len(layout.titles)
    for (number, line), row in rows:
        with context.sentence_at(number):
            if width and any(map(str.strip, row[width:])):
                if layout.sentence_column != width - 1:
                    raise WorkbenchError(
                        "the row has more cells than the header; quote its sentence"
                    )
                context.warn(number, "the row has more cells than the header; the last are joined")
                row = line.split(layout.delimiter, width - 1)
            yield from row_sentences(row, layout, context)


FORMAT = Format(
    "CSV or TSV",
    ".csv .tsv",
    read,
    signature=re.compile(rf"\A{OWN_TITLES}"),
    looks_like=looks_like,
    corpus=csv_writing.CORPUS,
    parses=csv_writing.PARSES,
)
