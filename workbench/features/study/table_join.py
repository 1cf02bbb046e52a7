"""Giving documents the fields of a table that has a row for each."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.folding import fold
from workbench.features.study.field_edits import field_name
from workbench.formats.inputs import Input
from workbench.formats.reading import table_lines
from workbench.services.fields import DOCUMENT
from workbench.store.project import Project

MAX_COLUMNS = 200
_NAMED = 3


@dataclass(frozen=True)
class Joined:
    key: str  # the heading of the column that names the documents
    fields: list[str]
    documents: int  # that were given fields
    unknown: list[str]  # names in the table that no document has
    without_row: list[str]

    def __str__(self) -> str:
        given = f"{counted(self.documents, 'document')} got {', '.join(self.fields)}"
        notes = {"No document is named": self.unknown, "The table has no row for": self.without_row}
        rest = (f" {note} {_some(names)}." for note, names in notes.items() if names)
        return f"{given}, by the column “{self.key}”.{''.join(rest)}"


def join_table(project: Project, path: Path) -> Joined:
    """Give each document the fields of its row. The column that names most documents is the key.

    An empty cell leaves the field as it is. It is one step of undo.
    """
    header, *rows = _read_table(path)
    documents = project.sentences.catalogue.documents
    finder = _DocumentFinder(documents)
    named = [{name for row in rows for name in finder.find(row[n])} for n in range(len(header))]
    key = max(range(len(header)), key=lambda column: len(named[column]))
    if not named[key]:
        raise WorkbenchError(
            f"{path}: no column holds the documents' names, such as {_some(documents)}"
        )
    if finder.find(header[key]) and fold(header[key]) != DOCUMENT:
        raise WorkbenchError(
            f"{path}: its first row must name the fields, but is about “{header[key]}”"
        )
    names = _field_names(path, header, key)
    fields = dict[str, dict[str, str | None]]()
    for row in rows:
        given = {name: row[column] or None for column, name in names.items() if row[column]}
        for document in finder.find(row[key]):
            if fields.setdefault(document, given) != given:
                raise WorkbenchError(f"{path}: two rows say different things of “{document}”")
    project.documents.update(fields, "Join table")
    unknown = [row[key] for row in rows if row[key] and not finder.find(row[key])]
    lacking = [document for document in documents if document not in fields]
    return Joined(header[key], list(names.values()), len(fields), unknown, lacking)


class _DocumentFinder:
    """A table may name a document as its file is named: with a folder, a suffix or another case."""

    def __init__(self, documents: Sequence[str]) -> None:
        self._by_spelling = [dict[str, list[str]]() for _ in _spellings("")]
        for document in documents:
            for known, spelling in zip(self._by_spelling, _spellings(document), strict=True):
                known.setdefault(spelling, []).append(document)

    def find(self, cell: str) -> list[str]:
        """The one document that it names, or none."""
        for known in self._by_spelling:
            for spelling in filter(None, _spellings(cell)):
                if len(found := known.get(spelling, [])) == 1:
                    return found
        return []


def _spellings(name: str) -> tuple[str, ...]:
    path = PurePosixPath(fold(name).replace("\\", "/"))
    bare = path.stem if path.suffix[1:2].isalpha() else path.name
    return name, fold(name), str(path.parent / bare) if name else "", path.name, bare


def _field_names(path: Path, header: list[str], key: int) -> dict[int, str]:
    """By column. One without a heading, such as R's row numbers, is no field."""
    try:
        names = {n: field_name(name) for n, name in enumerate(header) if n != key and name}
    except WorkbenchError as error:
        raise WorkbenchError(f"{path}: {error}") from error
    if not names:
        raise WorkbenchError(f"{path}: it has no headed column beside the documents' names")
    for name in names.values():
        if list(names.values()).count(name) > 1:
            raise WorkbenchError(f"{path}: two columns are headed “{name}”")
    return names


def _read_table(path: Path) -> list[list[str]]:
    """Its rows that are not empty, all as wide as the first."""
    rows = [[" ".join(cell.split()) for cell in row] for row in _rows(path)]
    rows = [row for row in rows if any(row)]
    # A title above the table fills one cell.
    del rows[: next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)]
    if len(rows) < 2:
        raise WorkbenchError(f"{path}: it needs a row of headings, and a row for each document")
    if (width := len(rows[0])) > MAX_COLUMNS:
        raise WorkbenchError(f"{path}: it has {width:,} columns; the limit is {MAX_COLUMNS}")
    for row in rows:
        if any(row[width:]):
            raise WorkbenchError(f"{path}: the row “{row[0]}” has more cells than the headings")
    return [(row + [""] * width)[:width] for row in rows]


def _rows(path: Path) -> list[list[str]]:
    texts = [f"{text}\n" for _, text in table_lines(Input(str(path), path)) if text.strip()]
    # The one that most lines have, and of those the likeliest.
    delimiter = max("\t;,", key=lambda sign: sum(sign in text for text in texts))
    try:
        return list(csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise WorkbenchError(f"{path}: it cannot be read as a table: {error}") from error


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(f"“{name}”" for name in names[:_NAMED]) + more
