"""Which column of a table says whom each row is about: a document, or a value of a field."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import PurePosixPath

from workbench.corpus.folding import fold
from workbench.formats.fields import as_stored, names_documents
from workbench.formats.tables.rows import TableRow
from workbench.services.fields import DOCUMENT

_NUMBER = re.compile(r"(\d+)(?:[.,]0+)?")
_ROW_NUMBER_HEADING = re.compile(r"|#|x|n|no\.?|nr\.?|row|index|unnamed: 0|\.\.\.1")
_SUFFIX = re.compile(r"(?<=.)\.[^\W\d]\w{0,7}$")


class ValueFinder:
    """Finds a field's value as a table spells it: in another case, or without leading zeros.

    A document may also be named as its file is, with folders or a suffix.
    """

    def __init__(self, values: Iterable[str], paths: Mapping[str, str] | None = None) -> None:
        self._are_files = paths is not None
        self._values = defaultdict[tuple[bool, str], set[str]](set)
        for value in filter(None, values):
            spellings = self._spellings(value)
            path = (paths or {}).get(value, "")
            if path and fold(PurePosixPath(path).stem) in fold(value):
                spellings += self._spellings(path)[1:]
            for spelling in spellings:
                self._values[spelling].add(value)

    def find(self, cell: str) -> tuple[str, int] | None:
        """The one value that it names, and how many of the cell's spellings were tried first."""
        for tried, spelling in enumerate(self._spellings(cell)):
            if values := self._values.get(spelling):
                return (next(iter(values)), tried) if len(values) == 1 else None
        return None

    def _spellings(self, name: str) -> list[tuple[bool, str]]:
        """The closest first, each with whether it is the exact one."""
        loose = [fold(as_stored(name))]
        if self._are_files:
            parts = loose[0].replace("\\", "/").split("/")
            tails = ["/".join(parts[first:]) for first in range(len(parts))]
            loose = [each for tail in tails for each in (tail, _SUFFIX.sub("", tail))]
        if number := _NUMBER.fullmatch(loose[-1]):
            loose.append(number[1].lstrip("0") or "0")
        return [(True, as_stored(name)), *((False, each) for each in loose if each)]


class Likelihood(IntEnum):
    """How strongly a column's heading and cells suggest that it is the key."""

    ROW_NUMBERS = 0
    OTHER_HEADING = 1  # it has values of a field, under another heading
    POSSIBLE = 2  # it is headed as a field, or has numbers that are documents' names
    DOCUMENT_NAMES = 3
    HEADED_AS_DOCUMENTS = 4


@dataclass(frozen=True)
class JoinKey:
    sheet: str
    header: TableRow
    column: int
    field: str  # whose values the column holds; it may be `DOCUMENT`
    rows: dict[str, list[TableRow]]  # by the value that they name
    unknown: list[str]  # cells that name no value
    likelihood: Likelihood

    @property
    def heading(self) -> str:
        return heading(self.header, self.column)

    @property
    def option(self) -> str:
        """As `--key` takes it."""
        return f"{self.heading}={self.field}"

    @property
    def is_repeated(self) -> bool:
        return any(row.cells != rows[0].cells for rows in self.rows.values() for row in rows)


def heading(header: TableRow, column: int) -> str:
    return header.cell(column) or f"column_{column + 1}"


def possible_keys(
    sheet: str, header: TableRow, body: Sequence[TableRow], finders: Mapping[str, ValueFinder]
) -> Iterator[JoinKey]:
    """Each pair of a column and a field that have values in common."""
    for column in range(len(header.cells)):
        cells = [row.cell(column) for row in body]
        for field, finder in finders.items():
            matches = {cell: match for cell in set(cells) - {""} if (match := finder.find(cell))}
            if not matches:
                continue
            # Of “anna/a.txt” and “carl/a.txt”, only the closer names a document “anna/a”.
            closest = dict(sorted(matches.values(), reverse=True))
            rows, unknown = defaultdict[str, list[TableRow]](list), []
            for row, cell in zip(body, cells, strict=True):
                match = matches.get(cell)
                if match and (match[1] == closest[match[0]] or not re.search(r"[/\\]", cell)):
                    rows[match[0]].append(row)
                elif cell:
                    unknown.append(cell)
            likelihood = _likelihood(header.cell(column), field, list(filter(None, cells)))
            yield JoinKey(sheet, header, column, field, dict(rows), unknown, likelihood)


def _likelihood(title: str, field: str, cells: Sequence[str]) -> Likelihood:
    are_numbers = all(map(_NUMBER.fullmatch, cells))
    if names_documents(title):
        return Likelihood.HEADED_AS_DOCUMENTS if field == DOCUMENT else Likelihood.OTHER_HEADING
    if fold(title) == fold(field):
        return Likelihood.POSSIBLE
    if are_numbers and (field != DOCUMENT or _ROW_NUMBER_HEADING.fullmatch(fold(title))):
        return Likelihood.ROW_NUMBERS
    if field != DOCUMENT:
        return Likelihood.OTHER_HEADING
    return Likelihood.POSSIBLE if are_numbers else Likelihood.DOCUMENT_NAMES


def likeliest(keys: Sequence[JoinKey]) -> list[JoinKey]:
    """One key if the table's headings and cells settle it, or else the rivals."""
    by_heading = {
        (key.sheet, key.column): key
        for key in keys
        if fold(key.heading) == fold(key.field) and not names_documents(key.heading)
    }
    # A column “speaker” is about speakers, even if the documents are named after them.
    keys = [key for key in keys if by_heading.get((key.sheet, key.column), key) is key]
    most = max((len(key.rows) for key in keys if key.likelihood), default=0)
    keys = [key for key in keys if 2 * len(key.rows) >= most or key.likelihood == max(Likelihood)]

    def rank(key: JoinKey) -> tuple[int, bool, int]:
        # Numbers fit by chance, so that more of them fit proves nothing.
        named = 0 if key.likelihood == Likelihood.POSSIBLE else len(key.rows)
        return key.likelihood, not key.is_repeated, named

    best = max(map(rank, keys))
    return [key for key in keys if rank(key) == best]
