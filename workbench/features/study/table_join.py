"""Joining a table to the corpus, by the names of documents or by the values of a field."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted, listed, some_of
from workbench.corpus.folding import fold
from workbench.features.study.field_edits import field_name
from workbench.features.study.join_keys import (
    JoinKey,
    Likelihood,
    ValueFinder,
    likeliest,
    possible_keys,
)
from workbench.formats.fields import as_stored, names_documents
from workbench.formats.inputs import GUESS_ALL, Choices, Input
from workbench.formats.reading import whole_tables_of
from workbench.formats.records import Problem
from workbench.formats.tables.rows import TableRow
from workbench.languages import get_language
from workbench.services.fields import DOCUMENT, NO_VALUE, Fields
from workbench.store.changes import Topic
from workbench.store.project import Project

MAX_COLUMNS = 200
_TITLE_ROWS = 20
_LABEL = "Join table"

Patches = dict[str, dict[str, str]]
"""The fields to set, by the value of the key's field."""


class UnclearKeyError(WorkbenchError):
    def __init__(self, path: Path, keys: Sequence[JoinKey]) -> None:
        options = " or ".join(f"--key '{key.option}'" for key in keys[:5])
        super().__init__(f"{path}: it is not clear which column is the key; choose with {options}")
        self.keys = keys


@dataclass(frozen=True)
class Joined:
    key: JoinKey
    fields: list[str]
    replaced: list[str]  # the fields of which an earlier value was changed
    without_row: list[str]
    other_sheets: list[JoinKey]  # the keys of the sheets that could be joined too
    problems: list[Problem]

    @property
    def is_complete(self) -> bool:
        return not (self.key.unknown or self.without_row or self.other_sheets or self.problems)

    def __str__(self) -> str:
        key, count = self.key, len(self.key.rows)
        bearers = (
            counted(count, DOCUMENT)
            if key.field == DOCUMENT
            else f"the sentences whose {key.field} is in the table"
        )
        sheet = f" of the sheet “{key.sheet}”" if key.sheet else ""
        fields = listed([f"“{name}”" for name in self.fields])
        were_set = f"field {fields} was" if len(self.fields) == 1 else f"fields {fields} were"
        notes = {
            "Earlier values were replaced in": self.replaced,
            f"These rows were not used, since they name no {key.field} or several:": key.unknown,
            "The table has no row for": self.without_row,
            "Other sheets can be joined too (--sheet):": [each.sheet for each in self.other_sheets],
        }
        return " ".join(
            [
                f"The {were_set} set for {bearers}.",
                f"Rows were matched by the column “{key.heading}”{sheet}.",
                *(f"{note} {some_of(names)}." for note, names in notes.items() if names),
                *(f"{problem}." for problem in self.problems[:3]),
            ]
        )


def join_table(project: Project, path: Path, choices: Choices = GUESS_ALL, key: str = "") -> Joined:
    """Give what each row names the row's fields. `key` is `COLUMN` or `COLUMN=FIELD`.

    An empty cell leaves the field as it is. It is one step of undo.
    """
    source = Input(str(path), path, choices=choices, language=get_language(project.language))
    sheets, problems = whole_tables_of(source)
    fields = Fields(project)
    keys = _keys(path, sheets, _finders(project, fields))
    chosen, other_sheets = _choose(path, keys, as_stored(key), fields)
    names = _field_names(path, chosen, fields)
    patches = _patches(path, chosen, names)
    replaced = [name for name in names.values() if _is_replaced(name, chosen, patches, fields)]
    _store(project, fields, chosen.field, patches)
    lacking = [
        value for value in fields.column(chosen.field).values if value and value not in patches
    ]
    return Joined(chosen, list(names.values()), replaced, lacking, other_sheets, problems)


def _finders(project: Project, fields: Fields) -> dict[str, ValueFinder]:
    finders = {name: ValueFinder(fields.column(name).values) for name in fields.names}
    paths = project.documents.source_paths()
    return finders | {DOCUMENT: ValueFinder(fields.documents.values, paths)}


def _keys(
    path: Path, sheets: Mapping[str, list[TableRow]], finders: Mapping[str, ValueFinder]
) -> list[JoinKey]:
    tables = {name: _headed(rows, finders) for name, rows in sheets.items() if len(rows) > 1}
    if not tables:
        raise WorkbenchError(f"{path}: it needs a row of headings, and a row for each document")
    keys = list[JoinKey]()
    for name, (header, body) in tables.items():
        if (width := len(header.cells)) > MAX_COLUMNS:
            raise WorkbenchError(f"{path}: it has {width:,} columns; the limit is {MAX_COLUMNS}")
        keys += possible_keys(name, header, body, finders)
    for key in keys:
        title = key.header.cell(key.column)
        is_heading = names_documents(title) or fold(title) == fold(key.field)
        names_most = key.likelihood > Likelihood.ROW_NUMBERS and len(key.rows) > len(key.unknown)
        if (
            key.field == DOCUMENT
            and names_most
            and not is_heading
            and finders[DOCUMENT].find(title)
        ):
            raise WorkbenchError(
                f"{path}: its first row must name the fields, but is about “{title}”"
            )
    return keys


def _headed(
    rows: Sequence[TableRow], finders: Mapping[str, ValueFinder]
) -> tuple[TableRow, list[TableRow]]:
    """The row of headings and the rows below it. A title or a note above it is narrower."""
    usual = sorted(row.filled for row in rows)[len(rows) // 2]
    wide = [
        place
        for place, row in enumerate(rows[: min(_TITLE_ROWS, len(rows) - 1)])
        if row.filled + (not row.cells[0]) >= max(2, usual - 1)
    ]
    names = set(map(fold, finders))
    known = (
        place
        for place in wide
        if any(names_documents(cell) or fold(cell) in names for cell in rows[place].cells)
        and rows[place].filled + 1 >= max(rows[each].filled for each in wide if each <= place)
        and not any(finders[DOCUMENT].find(cell) for row in rows[:place] for cell in row.cells)
    )
    place = next(known, wide[0] if wide else 0)
    header = rows[place]
    body = [row for row in rows[place + 1 :] if row.cells != header.cells]
    # R's write.table leaves out the heading of its row numbers, with its separator.
    if all(
        len(row.cells) == len(header.cells) + 1 and row.cells[0].isdecimal() and row.cells[-1]
        for row in body
    ):
        header = header._replace(cells=["", *header.cells])
    return header, body


def _choose(
    path: Path, keys: Sequence[JoinKey], option: str, fields: Fields
) -> tuple[JoinKey, list[JoinKey]]:
    """The key, and that of each other sheet that has as likely a one."""
    if not keys:
        raise WorkbenchError(
            f"{path}: no column holds the documents' names, such as "
            f"{some_of(fields.documents.values)}, or the values of a field"
        )
    named = [key for key in keys if fold(option) in (fold(key.heading), fold(key.option))]
    if option and not named:
        possible = some_of([key.option for key in keys], 10)
        raise WorkbenchError(f"{path}: “{option}” cannot be the key; these can: {possible}")
    by_sheet = [
        likeliest([key for key in named or keys if key.sheet == sheet])
        for sheet in dict.fromkeys(key.sheet for key in named or keys)
    ]
    rivals = max(by_sheet, key=lambda rivals: rivals[0].likelihood)
    first = rivals[0]
    if not option:
        # If the documents' names all fail to fit, a column that happens to fit is not the key.
        is_fallback = (
            first.field != DOCUMENT
            and not names_documents(first.heading)
            and any(map(names_documents, first.header.cells))
        )
        if is_fallback or first.likelihood == Likelihood.ROW_NUMBERS:
            raise UnclearKeyError(path, [key for key in keys if key.sheet == first.sheet])
    if any(not np.array_equal(_lines(first, fields), _lines(key, fields)) for key in rivals[1:]):
        raise UnclearKeyError(path, rivals)
    others = (each[0] for each in by_sheet if each is not rivals)
    return first, [key for key in others if key.likelihood >= Likelihood.POSSIBLE]


def _lines(key: JoinKey, fields: Fields) -> Ints:
    """For each sentence, the line of the row that the key gives it, or 0."""
    column = fields.column(key.field)
    lines = [key.rows[value][0].line if value in key.rows else 0 for value in column.values]
    return np.array(lines, np.int32)[column.codes]


def _field_names(path: Path, key: JoinKey, fields: Fields) -> dict[int, str]:
    """The name of each column's field. A column without a heading gives no field."""
    # “Genre” is the project's field “genre”, and not a second one.
    known = {fold(name): name for name in fields.names if name != DOCUMENT}
    headed = {
        column: title if title in fields.names else known.get(fold(title), title)
        for column, title in enumerate(key.header.cells)
        if title and column != key.column and title != key.field and title != "Unnamed: 0"
    }
    try:
        names = {column: field_name(title) for column, title in headed.items()}
    except WorkbenchError as error:
        raise WorkbenchError(f"{path}: {error}") from error
    if not names:
        raise WorkbenchError(f"{path}: it has no headed column beside “{key.heading}”")
    for name in names.values():
        if list(names.values()).count(name) > 1:
            raise WorkbenchError(f"{path}: two columns are headed “{name}”")
    return names


def _patches(path: Path, key: JoinKey, names: Mapping[int, str]) -> Patches:
    patches: Patches = {}
    for value, rows in key.rows.items():
        patch = patches[value] = {}
        for row in rows:
            if any(row.cells[len(key.header.cells) :]):
                raise WorkbenchError(
                    f"{path}, line {row.line}: the row has more cells than the headings"
                )
            for column, name in names.items():
                if (cell := row.cell(column)) and patch.setdefault(name, cell) != cell:
                    raise WorkbenchError(
                        f"{path}, line {row.line}: two rows give “{value}” a different {name}"
                    )
    return patches


def _is_replaced(name: str, key: JoinKey, patches: Patches, fields: Fields) -> bool:
    if name not in fields.names:
        return False
    bearers, earlier = fields.column(key.field), fields.column(name)
    pairs = np.unique(np.stack([bearers.codes, earlier.codes], 1), axis=0).tolist()
    values = ((patches.get(bearers.values[a], {}).get(name), earlier.values[b]) for a, b in pairs)
    return any(new and old not in (NO_VALUE, new) for new, old in values)


def _store(project: Project, fields: Fields, field: str, patches: Patches) -> None:
    """The fields go where the key's field is: to documents, or to sentences."""
    if field == DOCUMENT or field not in fields.of_sentences:
        names = fields.documents.values
        column = fields.of_documents.get(field) if field != DOCUMENT else None
        values = [column.values[code] for code in column.codes] if column else names
        pairs = zip(names, values, strict=True)
        project.documents.update({n: patches[v] for n, v in pairs if v in patches}, _LABEL)
        return
    column, ids = fields.column(field), defaultdict[str, list[int]](list)
    for number, code in zip(fields.catalogue.ids.tolist(), column.codes.tolist(), strict=True):
        ids[column.values[code]].append(number)
    with project.history.edit(_LABEL, Topic.METADATA, bulky=True):
        for value, patch in patches.items():
            project.sentences.update_metadata(ids[value], patch, _LABEL)
