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
from workbench.formats.records import Line
from workbench.formats.tables import spreadsheet
from workbench.formats.tables.layout import has_text, has_titled_text

_OLDER_EXCEL = b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SAMPLE = 50


def is_file(start: bytes, members: Sequence[str]) -> bool:
    is_ods = "content.xml" in members and b".spreadsheet" in start[:200]
    return is_ods or "xl/workbook.xml" in members or start.startswith(_OLDER_EXCEL)


def read_file(file: IO[bytes], context: Context) -> Iterator[Sentence]:
    sheets = _sheets(file, context)
    for name in (names := _wanted(sheets, context)):
        if len(names) > 1:
            context.file_document = f"{context.file_document.partition(': ')[0]}: {name}"
        yield from spreadsheet.read(sheets[name], context, "\t")


def first_sheet(file: IO[bytes], context: Context) -> list[Line]:
    """The rows of the first visible sheet that has any, as lines with tabs."""
    return next(filter(None, _sheets(file, context).values()), [])


def _wanted(sheets: dict[str, list[Line]], context: Context) -> list[str]:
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


def _sheets(file: IO[bytes], context: Context) -> dict[str, list[Line]]:
    """The rows of each visible sheet, as lines with tabs."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if file.read(4) != _OLDER_EXCEL:
        _check_cells(file, context.file)
    file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            return {
                each.name: list(_lines(book.get_sheet_by_name(each.name, load_merged_cells=False)))
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible or each.name == context.choices.sheet
            }
    except (CalamineError, ValueError, OverflowError) as error:
        raise WorkbenchError(
            f"{context.file}: not a workbook, or a damaged or locked one"
        ) from error


def _check_cells(file: IO[bytes], name: str) -> None:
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


def _extent(elements: Iterable[Element], repeats: str) -> int:
    """How many rows or cells these stand for, up to the last that is filled."""
    elements = list(elements)
    counts = (attributes(each).get(repeats, "1")[:12] for each in elements)
    ends = itertools.accumulate(int(count) if count.isdecimal() else 1 for count in counts)
    filled = (
        each.xpath("descendant-or-self::*/@*[local-name()='value-type']") for each in elements
    )
    return max(itertools.compress(ends, filled), default=0)


def _lines(sheet: Any) -> Iterator[Line]:
    first = sheet.start[0] + 1 if sheet.start else 1
    for number, row in enumerate(sheet.to_python(), first):
        csv.writer(line := io.StringIO(), delimiter="\t", lineterminator="").writerow(
            map(_text, row)
        )
        yield number, line.getvalue().rstrip("\t")


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return LINE_BREAK.join(str(cell).replace("\t", " ").splitlines())


FORMAT = Format("Workbook", ".xlsx .xlsm .xls .ods", read_file=read_file, is_file=is_file)
