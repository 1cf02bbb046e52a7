"""Hits as text for files: concordance lines, counts, and a tidy table for R or pandas."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, Literal

from workbench.features.study.hits import Hits
from workbench.features.study.lines import lines
from workbench.features.study.statistics.counts import Frequencies
from workbench.features.study.statistics.cross_table import CrossTable
from workbench.features.study.tidy import tidy_rows, variable_columns
from workbench.formats.tables.cells import inert
from workbench.reporting.table_files import to_text
from workbench.store.project import Project

TextFormat = Literal["text", "csv", "jsonl"]
_LINE_COLUMNS = ("document", "sentence", "analysis", "left", "hit", "right")
_COUNT_COLUMNS = ("hits", "words", "per_million")
_NEGATIVE = re.compile(r"-(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


def line_texts(project: Project, hits: Hits, format: TextFormat, start: int = 0) -> Iterator[str]:
    """A line of the file for each hit from `start` on. The first follows any header.

    CSV has the tidy table's columns for a concordance line, and those of the study's variables.
    """
    if format == "jsonl":
        return _json(line_records(project, hits, start))
    concordance = lines(project, hits, range(start, len(hits)))
    if format == "csv":
        columns = variable_columns(hits)
        cells = (
            [*line.record().values(), *(column[row] for column in columns.values())]
            for row, line in enumerate(concordance, start)
        )
        return csv_texts(cells if start else itertools.chain([[*_LINE_COLUMNS, *columns]], cells))
    rows = (
        (" ".join(line.place.split()), str(line.source), *line.parts(True)) for line in concordance
    )
    return ("\t".join(row) + "\n" for row in rows)


def line_records(project: Project, hits: Hits, start: int = 0) -> Iterator[dict[str, Any]]:
    """A record for each hit from `start` on, with the values of any variables of the study."""
    columns = variable_columns(hits)
    for row, line in enumerate(lines(project, hits, range(start, len(hits))), start):
        values = {name: column[row] for name, column in columns.items()}
        first = int(hits.index.starts[hits.sentences[row]])
        parts = {n: int(at[row]) - first if at[row] >= 0 else None for n, at in hits.parts.items()}
        yield line.full_record() | {"parts": parts} | ({"variables": values} if values else {})


def count_texts(counts: Frequencies | CrossTable, format: TextFormat) -> Iterator[str]:
    if format == "csv":
        values = ["value", "second_value"] if isinstance(counts, CrossTable) else ["value"]
        rows = (map(_as_number, record.values()) for record in counts.records())
        return csv_texts(itertools.chain([[*values, *_COUNT_COLUMNS]], rows))
    return _json(counts.records()) if format == "jsonl" else iter([to_text(counts.table(None))])


def tidy_texts(project: Project, hits: Hits) -> Iterator[str]:
    """The tidy table as CSV, a line at a time."""
    return csv_texts(tidy_rows(project, hits))


def csv_texts(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in rows:
        out.seek(0)
        out.truncate()
        writer.writerow([inert(cell) if isinstance(cell, str) else cell for cell in row])
        yield out.getvalue()


def _as_number(cell: object) -> object:
    """A value such as -2 is no formula, and an apostrophe would make it text in R."""
    is_negative = isinstance(cell, str) and _NEGATIVE.fullmatch(cell)
    return Decimal(str(cell)) if is_negative else cell


def _json(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
