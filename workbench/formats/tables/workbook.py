"""Workbooks of Excel and LibreOffice. Each sheet that has text is read as a table."""

import csv
import datetime
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats import archives
from workbench.formats.context import Context
from workbench.formats.interface import Format
from workbench.formats.limits import (
    MAX_CELLS,
    MAX_DOCUMENT_BYTES,
    MAX_WORKBOOK_BYTES,
    check_limit,
    check_size,
)
from workbench.formats.markup import LINE_BREAK, Element, attributes, parse_xml
from workbench.formats.records import NumberedLine
from workbench.formats.tables import spreadsheet
from workbench.formats.tables.cells import MERGED
from workbench.formats.tables.layout import has_text, has_titled_text
from workbench.formats.tables.rows import TableRow, table_rows

_OLDER_EXCEL = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SAMPLE = 50

CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell and of its last, counted from 0."""


def is_file(start: bytes, members: Sequence[str]) -> bool:
    is_ods = "content.xml" in members and b".spreadsheet" in start[:200]
    return is_ods or "xl/workbook.xml" in members or start.startswith(_OLDER_EXCEL)


def read_file(file: IO[bytes], context: Context) -> Iterator[Sentence]:
    sheets = _sheets(file, context)
    for name in (names := _wanted(sheets, context)):
        if len(names) > 1:
            context.file_document = f"{context.file_document.partition(': ')[0]}: {name}"
        yield from spreadsheet.read(sheets[name], context, "\t")


def sheet_rows(file: IO[bytes], context: Context) -> dict[str, list[TableRow]]:
    """The rows of the chosen sheets, or else of every visible one."""
    sheets = _sheets(file, context)
    names = context.chosen("sheet", "sheet", list(sheets)) or sheets
    return {name: table_rows(sheets[name], context, "\t") for name in names}


def _wanted(sheets: dict[str, list[NumberedLine]], context: Context) -> list[str]:
    """The chosen sheets, or else those with a column titled as text, or else the longest."""
    starts = {name: [text for _, text in lines[:_SAMPLE]] for name, lines in sheets.items()}
    with_text = [name for name in sheets if has_text(starts[name], "\t")]
    chosen = context.chosen("sheet", "sheet", list(sheets))
    titled = [name for name in sheets if has_titled_text(starts[name], "\t")]
    longest = sorted(with_text, key=lambda name: -len(sheets[name]))[:1]
    names = chosen or titled or longest or list(sheets)[:1]
    others = [] if chosen else [name for name in with_text if name not in names]
    doubt = f"the sheet “{', '.join(names)}” is read, and not “{', '.join(others)}”"
    context.guess("sheet", ", ".join(names), sheets, doubt if others else "")
    return names


def _sheets(file: IO[bytes], context: Context) -> dict[str, list[NumberedLine]]:
    """The rows of each visible sheet, as lines with tabs."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    parts = {} if file.read(4) == _OLDER_EXCEL else _checked_parts(file, context.file)
    # calamine does not know the merged cells of LibreOffice.
    tables = (
        parse_xml(parts["content.xml"], context.file).iter("{*}table")
        if "content.xml" in parts
        else ()
    )
    merged = {attributes(table).get("name"): list(_merged_ranges(table)) for table in tables}
    file.seek(0)
    sheets = {}
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            for each in book.sheets_metadata:
                if each.visible == SheetVisibleEnum.Visible or each.name == context.choices.sheet:
                    sheet = book.get_sheet_by_name(each.name, load_merged_cells=not merged)
                    ranges = merged.get(each.name, []) if merged else sheet.merged_cell_ranges
                    sheets[each.name] = list(_lines(sheet, ranges, context.file))
        return sheets
    except (CalamineError, ValueError, OverflowError) as error:
        raise WorkbenchError(
            f"{context.file}: not a workbook, or a damaged or locked one"
        ) from error


def _checked_parts(file: IO[bytes], name: str) -> dict[str, bytes]:
    """calamine makes room for every cell up to the last, so one far cell could fill the memory."""
    parts = archives.zip_parts(file, name, re.compile(r".*\.xml").fullmatch, MAX_WORKBOOK_BYTES)
    for part, xml in parts.items():
        rows = columns = 0
        if part == "content.xml":
            check_size(name, "unpacked, its text", len(xml), MAX_DOCUMENT_BYTES)
            for table in parse_xml(xml, name).iter("{*}table"):
                rows += _extent(table.iter("{*}table-row"), "number-rows-repeated")
                widths = (
                    _extent(row, "number-columns-repeated") for row in table.iter("{*}table-row")
                )
                columns = max(columns, *widths, 0)
        for cell in _FILLED_CELL.finditer(xml):
            letters = enumerate(reversed(cell[1].upper()))
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in letters))
            rows = max(rows, int(cell[2]))
        check_limit(name, "a sheet's rows times its columns", rows * columns, MAX_CELLS)
    return parts


def _extent(elements: Iterable[Element], repeats: str) -> int:
    """How many rows or cells these stand for, up to the last that is filled."""
    elements = list(elements)
    ends = itertools.accumulate(_count(each, repeats) for each in elements)
    filled = (
        each.xpath("descendant-or-self::*/@*[local-name()='value-type']") for each in elements
    )
    return max(itertools.compress(ends, filled), default=0)


def _count(element: Element, attribute: str) -> int:
    count = attributes(element).get(attribute, "1")[:12]
    return int(count) if count.isdecimal() else 1


def _merged_ranges(table: Element) -> Iterator[CellRange]:
    """The ranges of merged cells in a sheet of an OpenDocument spreadsheet."""
    top = 0
    for row in table.iter("{*}table-row"):
        left = 0
        for cell in row:
            rows, columns = (_count(cell, f"number-{way}-spanned") for way in ("rows", "columns"))
            if rows * columns > 1:
                yield (top, left), (top + rows - 1, left + columns - 1)
            left += _count(cell, "number-columns-repeated")
        top += _count(row, "number-rows-repeated")


def _lines(sheet: Any, merged: Sequence[CellRange], name: str) -> Iterator[NumberedLine]:
    rows = [list(map(_text, row)) for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    _fill(rows, [((a - top, b - left), (c - top, d - left)) for (a, b), (c, d) in merged], name)
    for number, row in enumerate(rows, top + 1):
        csv.writer(line := io.StringIO(), delimiter="\t", lineterminator="").writerow(row)
        yield number, line.getvalue().rstrip("\t")


def _fill(rows: list[list[str]], merged: Sequence[CellRange], name: str) -> None:
    """Give a merged cell's value to all that it covers. A title or heading keeps to one column."""
    in_table = [sum(map(bool, row)) > 1 for row in rows]
    header, covered = in_table.index(True) if any(in_table) else len(rows), 0
    for (top, left), (bottom, right) in merged:
        if not (header <= top < len(rows) and 0 <= left < len(rows[0]) and rows[top][left]):
            continue
        right = min(right, len(rows[0]) - 1) if top > header and in_table[top] else left
        down, across = range(top, min(bottom + 1, len(rows))), range(left, right + 1)
        covered += len(down) * len(across)
        check_limit(name, "the number of a sheet's merged cells", covered, MAX_CELLS)
        value = MERGED + rows[top][left]
        for row, column in itertools.product(down, across):
            rows[row][column] = rows[row][column] or value


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return LINE_BREAK.join(str(cell).replace("\t", " ").splitlines())


FORMAT = Format("Workbook", ".xlsx .xlsm .xls .ods", read_file=read_file, is_file=is_file)
