"""Reading codes from a spreadsheet, by the ids of its hits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted, shortened, some_of
from workbench.corpus.anchors import Place
from workbench.features.study.coding.coded_words import coded_words
from workbench.features.study.coding.columns import DISCARD_COLUMN, CodedColumn, coded_columns
from workbench.features.study.coding.discards import DISCARDED, KEPT, decisions
from workbench.features.study.coding.edits import MANY, set_discarded
from workbench.features.study.coding.places import ID_COLUMN, homes, place_in_id
from workbench.formats.fields import as_stored
from workbench.formats.inputs import GUESS_ALL, Choices, Input
from workbench.formats.reading import whole_tables_of
from workbench.formats.tables.rows import TableRow
from workbench.languages import get_language
from workbench.services.numbers import read_number
from workbench.store.changes import Topic
from workbench.store.codes import Code
from workbench.store.project import Project
from workbench.store.schema import OWN

# What R, pandas, SPSS and spreadsheets write, or people type, for no value.
_BLANKS = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", ".", "-", "–", "?"])
_MARKS = dict.fromkeys(["yes", "y", "x", "1", "true", DISCARD_COLUMN, DISCARDED], DISCARDED)
_MARKS |= dict.fromkeys(["no", "n", "0", "false", "keep", KEPT], KEPT)


class UnclearSheetError(WorkbenchError):
    def __init__(self, path: Path, sheets: Sequence[str]) -> None:
        super().__init__(f"{path}: the sheets {some_of(sheets)} have hits; choose one with --sheet")
        self.sheets = sheets


class SheetCell(NamedTuple):
    line: int
    id: str
    column: str
    value: str


@dataclass(frozen=True)
class ImportedCodes:
    coder: str
    codes: Mapping[str, int]  # how many were read, by column
    replaced: int  # of those, how many took the place of another value
    discarded: int
    brought_back: int
    warnings: Sequence[str]

    def __str__(self) -> str:
        read = [f"{counted(count, 'code')} of {name}" for name, count in self.codes.items()]
        by = f" by {self.coder}" if self.coder else ""
        changes = {
            "Earlier codes that were changed": self.replaced,
            "Hits discarded": self.discarded,
            "Hits brought back": self.brought_back,
        }
        counts = [f"{what}: {count:,}." for what, count in changes.items() if count]
        return " ".join([f"Read {', '.join(read) or 'no codes'}{by}.", *counts])


def import_codes(
    project: Project,
    path: Path,
    coder: str = OWN,
    lists: Sequence[str] = (),
    choices: Choices = GUESS_ALL,
) -> ImportedCodes:
    """Store a sheet's codes as one step of undo or, if a cell cannot be understood, none of them.

    An empty cell changes nothing. `lists` are those of the study in which its discards are made.
    """
    if coder and not (coder := as_stored(coder)):
        raise WorkbenchError("give the second coder a name")
    source = Input(str(path), path, choices=choices, language=get_language(project.language))
    sheets, problems = whole_tables_of(source)
    cells = _without_repeats(path, list(_cells(path, sheets, coded_columns(project))))
    if not cells:
        raise WorkbenchError(f"{path}: no row has a code yet")
    warnings = list(map(str, problems))
    if coder and any(cell.column == DISCARD_COLUMN for cell in cells):
        warnings.append("A second coder discards no hits, so the column “discard” was not read")
        cells = [cell for cell in cells if cell.column != DISCARD_COLUMN]
    with project.history.edit("Import codes", Topic.CODES, bulky=len(cells) > MANY):
        known = _known_ids(project, {cell.id for cell in cells})
        if unknown := {cell.id: cell.line for cell in cells if cell.id not in known}:
            if not known:
                raise WorkbenchError(f"{path}: its ids are not those of hits in this project")
            warnings.append(
                f"{counted(len(unknown), 'row')} could not be used, from line "
                f"{min(unknown.values())} on: {some_of(list(unknown))}. The id is mistyped, or the "
                "hit's own words have been changed or deleted since"
            )
        codes = [Code(*known[c.id], c.column, coder, c.value) for c in cells if c.id in known]
        marks = [code for code in codes if code.variable == DISCARD_COLUMN]
        codes = [code for code in codes if code.variable != DISCARD_COLUMN]
        counts = Counter(code.variable for code in codes)
        before = {code[:4]: code.value for code in project.codes.of(counts, coder)}
        changed = [code for code in codes if before.get(code[:4]) != code.value]
        project.codes.put(changed)
        discarded, brought_back = _discard(path, project, marks, lists)
    replaced = sum(code[:4] in before for code in changed)
    return ImportedCodes(
        coder, dict(sorted(counts.items())), replaced, discarded, brought_back, warnings
    )


def places_of_ids(project: Project, ids: Sequence[str]) -> list[Place]:
    typed = [each.strip().lower() for each in ids]
    known = _known_ids(project, set(typed))
    if unknown := [each for each in typed if each not in known]:
        raise WorkbenchError(f"the project has no hit with the id {some_of(unknown)}")
    return list(filter(None, map(place_in_id, typed)))


def _known_ids(project: Project, ids: set[str]) -> dict[str, tuple[int, str]]:
    """The sentence and the place of each id whose words are there as they were."""
    sentences = homes(project, filter(None, map(place_in_id, ids)))
    found = coded_words(project, sentences).items()
    return {words.id: (sentences[place], str(place)) for place, words in found if words.id in ids}


def _discard(
    path: Path, project: Project, marks: Sequence[Code], lists: Sequence[str]
) -> tuple[int, int]:
    """How many hits were discarded, and how many were brought back."""
    if not lists and any(mark.value == DISCARDED for mark in marks):
        raise WorkbenchError(f"{path}: it discards hits, so name the study or query that it is of")
    before = {key: code.value for key, code in decisions(project, lists).items()}
    new = [mark for mark in marks if before.get((mark.sentence, mark.words), KEPT) != mark.value]
    for value in {mark.value for mark in new}:
        places = filter(None, (Place.read(mark.words) for mark in new if mark.value == value))
        set_discarded(project, list(places), lists, value == DISCARDED)
    counts = Counter(mark.value for mark in new)
    return counts[DISCARDED], counts[KEPT]


def _cells(
    path: Path, sheets: Mapping[str, list[TableRow]], columns: Mapping[str, CodedColumn]
) -> Iterator[SheetCell]:
    """The cells that say something, with their values as the project spells them."""
    header, body, id_column = _table(path, sheets)
    read = _columns_in(path, header, columns)
    for row in body:
        for place, name in read.items():
            typed, column = row.cell(place), columns.get(name)
            value = _value(typed, column)
            if value and not row.cell(id_column):
                raise WorkbenchError(f"{path}, line {row.line}: it has a code but no {ID_COLUMN}")
            if value:
                yield SheetCell(row.line, row.cell(id_column).lower(), name, value)
            # A row without an id may be a note, a total, or the headings over again.
            elif typed.casefold() not in _BLANKS and place_in_id(row.cell(id_column)):
                values = ", ".join(column.keys) if column else "yes or no"
                raise WorkbenchError(
                    f"{path}, line {row.line}: “{shortened(typed, 40)}” is no value of {name}, "
                    f"which takes {values}; correct the cell"
                    + (", or add that value to the column" if column else "")
                )


def _table(
    path: Path, sheets: Mapping[str, list[TableRow]]
) -> tuple[TableRow, list[TableRow], int]:
    """The headings, the rows below them, and the column of ids, which is known by its cells."""
    ids = {
        name: [
            (r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if _is_id(cell)
        ]
        for name, rows in sheets.items()
    }
    if not (having := [name for name in ids if ids[name]]):
        raise WorkbenchError(
            f"{path}: no column holds ids such as “s12w4n3-kqfa”; export the hits for coding, "
            f"and keep the column {ID_COLUMN}"
        )
    if len(having) > 1:
        raise UnclearSheetError(path, having)
    rows, found = sheets[having[0]], ids[having[0]]
    [(column, _)] = Counter(column for _, column in found).most_common(1)
    first = next(row for row, own in found if own == column)
    if not first:
        raise WorkbenchError(f"{path}: it needs a row of headings above the first hit")
    named = (row for row in rows[:first] if _plain(ID_COLUMN) in map(_plain, row.cells))
    header = next(named, rows[first - 1])
    body = rows[rows.index(header) + 1 :]
    # R's write.table leaves out the heading of its row numbers, with its separator.
    if column and _plain(header.cell(column - 1)) == _plain(ID_COLUMN) != _plain(
        header.cell(column)
    ):
        header = header._replace(cells=["", *header.cells])
    return header, body, column


def _columns_in(path: Path, header: TableRow, columns: Mapping[str, CodedColumn]) -> dict[int, str]:
    names = {_plain(name): name for name in (*columns, DISCARD_COLUMN)}
    read = {
        place: heading if heading in columns else names[_plain(heading)]
        for place, heading in enumerate(header.cells)
        if _plain(heading) in names
    }
    if not read:
        remedy = f"head one {' or '.join(columns)}" if columns else "add a column to code first"
        raise WorkbenchError(f"{path}: none of its headings is that of a coded column; {remedy}")
    [(name, times)] = Counter(read.values()).most_common(1)
    if times > 1:
        raise WorkbenchError(f"{path}: {times} of its columns are headed {name}; keep one")
    return read


def _value(typed: str, column: CodedColumn | None) -> str:
    """A value may be in any case, be given by its key, or be a number that is written otherwise."""
    text = _folded(typed)
    if column is None:
        return _MARKS.get(text.removesuffix(".0"), "")
    if typed in column.keys:
        return typed
    for value in column.keys:
        if _folded(value) == text:
            return value
    if (number := _number(typed)) is not None:
        same = [value for value in column.keys if _number(value) == number]
        if len(same) == 1:
            return same[0]
    return column.value_of(text.removesuffix(".0")) or ""


def _without_repeats(path: Path, cells: Sequence[SheetCell]) -> list[SheetCell]:
    first: dict[tuple[str, str], SheetCell] = {}
    for cell in cells:
        if (earlier := first.setdefault((cell.id, cell.column), cell)).value != cell.value:
            raise WorkbenchError(
                f"{path}, lines {earlier.line} and {cell.line}: the hit {cell.id} is both "
                f"“{earlier.value}” and “{cell.value}”; keep one"
            )
    return list(first.values())


def _is_id(cell: str) -> bool:
    return cell[-5:-4] == "-" and place_in_id(cell) is not None


def _number(text: str) -> float | None:
    """A spreadsheet takes even “01” for a number, and saves it as 1."""
    return read_number(re.sub(r"^0+(?=\d)", "", text))


def _folded(text: str) -> str:
    """Without its case, and with full-width letters and digits as plain ones."""
    return unicodedata.normalize("NFKC", text).casefold()


def _plain(heading: str) -> str:
    """“Hit ID”, “hit.id” and “hit_id” are one heading."""
    return re.sub(r"[\W_]+", "", heading).casefold()
