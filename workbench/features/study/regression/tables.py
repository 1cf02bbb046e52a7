"""A model's columns from a table, as people and programs save one."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import counted, shortened, some_of
from workbench.features.study.regression.design import alike_but_for_case, make_design
from workbench.features.study.regression.fitting import Fit, fit
from workbench.features.study.regression.formula import Formula, Transform, parse_formula
from workbench.features.study.variables.variable import Values
from workbench.formats.inputs import Input
from workbench.formats.reading import whole_tables_of
from workbench.formats.tables.rows import TableRow, line_cells
from workbench.services.fields import NO_VALUE, Coded
from workbench.services.numbers import not_numbers, read_numbers

# Among categories, “none”, “null” and “unknown” are values like any other.
_MISSING = frozenset(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL", "#DIV/0!", "#VALUE!"])
_WITH_A_UNIT = re.compile(r"[$€£¥]? ?[-+−(]?\d[\d.,' ]*\)? ?[%$€£¥]?")
_MOST_CODES = 12  # distinct values, such as 01 to 12, that are still taken for categories
_TITLE_ROWS = 30


def regress(source: Input, text: str) -> Steps[tuple[Fit, list[str]]]:
    """The model of a formula, and warnings about how the table was read."""
    formula = parse_formula(text)
    yield Progress("Reading the table")
    sheets, problems = whole_tables_of(source)
    notes = list(map(str, problems))
    try:
        places, rows = _table(sheets, formula.names)
        columns = {name: _column(name, places[name], rows, formula, notes) for name in places}
    except WorkbenchError as error:
        raise WorkbenchError(f"{source.name}: {error}") from error
    return (yield from fit(make_design(formula, columns))), notes


def _table(
    sheets: Mapping[str, list[TableRow]], names: Sequence[str]
) -> tuple[dict[str, int], list[TableRow]]:
    """Each name's column, and the rows. The headings are the row that has most of the names."""
    sheets = {sheet: _split_at_spaces(rows, names) for sheet, rows in sheets.items()}
    best = {
        sheet: max(rows[:_TITLE_ROWS], key=lambda row: (_count(row, names), row.filled > 1))
        for sheet, rows in sheets.items()
        if rows
    }
    if not best:
        raise WorkbenchError("it is empty")
    if len(whole := [sheet for sheet in best if _count(best[sheet], names) == len(names)]) > 1:
        raise WorkbenchError(f"the sheets {some_of(whole)} have these columns; choose with --sheet")
    sheet = max(best, key=lambda sheet: _count(best[sheet], names))
    header = best[sheet]
    places = {name: _place(header, name) for name in names}
    rows = [row for row in sheets[sheet] if row.line > header.line and row.cells != header.cells]
    width = len(header.cells)
    # R's write.table gives its row names no heading.
    are_numbered = all(len(row.cells) == width + 1 and row.cells[0].isdecimal() for row in rows)
    is_distinct = len({row.cells[0] for row in rows}) == len(rows)
    if are_numbered and is_distinct and any(row.cells[-1] for row in rows):
        return {name: place + 1 for name, place in places.items()}, rows
    if wide := next((row for row in rows if any(row.cells[width:])), None):
        raise WorkbenchError(
            f"line {wide.line} has more cells than there are headings; "
            "put any cell that holds the separator between quotes"
        )
    return places, _without_footer(rows, width)


def _split_at_spaces(rows: list[TableRow], names: Sequence[str]) -> list[TableRow]:
    """R's write.table sets cells apart by spaces alone, so its rows have been read as one cell."""
    if not rows or len(rows[0].cells) > 1 or _count(rows[0], names):
        return rows
    split = [row._replace(cells=line_cells(",".join(row.cells), " ")) for row in rows]
    is_even = len({len(row.cells) for row in split[1:]}) == 1
    return split if is_even and _count(split[0], names) == len(names) else rows


def _without_footer(rows: list[TableRow], width: int) -> list[TableRow]:
    """A note or a row of totals below the table is no case."""
    end, firsts = len(rows), Counter(row.cells[0] for row in rows)
    while end and firsts[(last := rows[end - 1]).cells[0]] == 1:
        is_note = last.filled == 1 and width > 1 and " " in last.cells[0]
        if not (is_note or re.fullmatch(r"(grand )?totals?:?", last.cells[0], re.IGNORECASE)):
            break
        end -= 1
    return rows[:end]


def _key(name: str) -> str:
    """Headings are alike if they differ in case, or in the signs that R turns into full stops."""
    return re.sub(r"[\s._\-]+", ".", name.casefold())


def _count(row: TableRow, names: Sequence[str]) -> int:
    keys = set(map(_key, row.cells))
    return sum(_key(name) in keys for name in names)


def _place(header: TableRow, name: str) -> int:
    exact = [place for place, cell in enumerate(header.cells) if cell == name]
    places = exact or [place for place, cell in enumerate(header.cells) if _key(cell) == _key(name)]
    if len(places) > 1:
        raise WorkbenchError(f"{len(places)} columns are headed “{name}”; rename all but one")
    if not places:
        headings = [shortened(cell, 40) for cell in header.cells if cell]
        close = difflib.get_close_matches(name, headings, 1)
        hint = f"is “{close[0]}” meant?" if close else f"there are {some_of(headings, 40)}"
        raise WorkbenchError(f"no column is headed “{name}”; {hint}")
    return places[0]


def _column(
    name: str, place: int, rows: Sequence[TableRow], formula: Formula, notes: list[str]
) -> Values:
    cells = (row.cell(place) for row in rows)
    uses = [factor for factor in (formula.outcome, *formula.predictors) if factor.name == name]
    texts = Coded.of(NO_VALUE if cell in _MISSING else cell for cell in cells)
    if not uses:
        return _groups(name, texts, notes)
    is_measured = any(own.transform != Transform.FACTOR and own.level is None for own in uses)
    if (amounts := read_numbers(texts.values)) is None:
        if is_measured:
            _refuse_misread_numbers(name, texts, rows)
        return Values.of_categories(texts)
    if is_measured and (doubtful := _doubtful_comma(texts.values)):
        notes.append(
            f"In “{name}”, a comma is taken to set off thousands, as in {doubtful}. "
            "If it is a decimal comma, write a point."
        )
    return Values.of_numbers(amounts[texts.codes])


def _groups(name: str, texts: Coded, notes: list[str]) -> Values:
    """Groups are only named, so 1.1 is not 1.10, and “a” is not “A”."""
    # A table that was joined from two programs' files may have a speaker as both 3 and 3.0.
    known = set(texts.values)
    twice = ([v[:-2], v] for v in texts.values if v.endswith(".0") and v[:-2] in known)
    if alike := alike_but_for_case(texts.values) or next(twice, []):
        notes.append(f"The values {some_of(alike)} of “{name}” are taken to be different groups.")
    return Values.of_categories(texts)


def _refuse_misread_numbers(name: str, texts: Coded, rows: Sequence[TableRow]) -> None:
    """One slip of the hand would otherwise turn a column of numbers into categories."""
    words, counts = not_numbers(texts.values), dict(zip(texts.values, texts.counts(), strict=True))
    given, strays = len(rows) - counts.get(NO_VALUE, 0), sum(counts[word] for word in words)
    are_written_oddly = len(words) > _MOST_CODES and all(map(_WITH_A_UNIT.fullmatch, words))
    has_numbers = read_numbers(list(counts.keys() - words)) is not None
    if are_written_oddly or (words and has_numbers and 5 * strays < given):
        line = rows[int(np.argmax(texts.having(words[0])))].line
        raise WorkbenchError(
            f"“{name}” seems to hold numbers, but “{shortened(words[0], 30)}” in line {line} is "
            f"not a plain number ({counted(strays, 'such cell')}); correct it, or write "
            f"factor({name}) if the values are categories"
        )


def _doubtful_comma(texts: Sequence[str]) -> str:
    """A number such as 1,250, if no other number in its column shows what the comma is."""
    with_comma = [text for text in texts if "," in text]
    are_doubtful = all(re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text) for text in with_comma)
    return with_comma[0] if with_comma and are_doubtful and "." not in "".join(texts) else ""
