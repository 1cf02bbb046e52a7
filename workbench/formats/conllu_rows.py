"""A row of CoNLL-U, as programs write it and as web pages and spreadsheets pass it on."""

import contextlib
import csv
import functools
import re
from collections.abc import Sequence

from workbench.core.errors import WorkbenchError
from workbench.formats.conllu_comments import text_of
from workbench.formats.context import excerpt

_COLUMNS, _COLUMNS_OF_CONLL_X = 10, 8
_ID = re.compile(r"[0-9]{1,5}(?:[-.][0-9]{1,5})?")
is_id = functools.lru_cache(1_000)(_ID.fullmatch)  # Every row asks, of the same few numbers.
_SAVED_ROW = re.compile(rf'(?:"{_ID.pattern}"(?=[\t,;])|(?:{_ID.pattern}|ID)(?=[,;]))(.)')
_EMPTY_ROW = re.compile(r'(?:(?:"")?[\t,;])+(?:"")?')
# A word may have quotes of its own, as "Stop," does.
_QUOTED = re.compile(r'"(?=#|.*"".|[\d.]*+[,;][\d,.]*+"$|[^=]*=.*[,;]).+"')
_PADDING = re.compile(rf'([,;]|[\t,;]"")\1{{{_COLUMNS - 2}}}$')


def plain_line(line: str) -> str:
    """The line without stray spaces, and without the quotes and separators of a spreadsheet."""
    bare = line.strip()
    if bare.count("\t") == _COLUMNS - 1 and bare[0].isdigit():
        return bare
    if bare.startswith(("#", '"#')):
        comment = line.lstrip().rstrip("\t")
        if comment.endswith((",", ";", '"')):
            comment = _PADDING.sub("", comment)
        return comment if bare[0] == "#" else _unquoted(comment.rstrip()).removeprefix('"')
    if saved := _SAVED_ROW.match(bare):
        with contextlib.suppress(csv.Error):
            return "\t".join(next(csv.reader([bare], delimiter=saved[1])))
    if _EMPTY_ROW.fullmatch(bare):
        return ""
    # Tabs at the end stand before empty cells if they bring the row to its width.
    ends_empty = "\t" in bare and line.lstrip().count("\t") == _COLUMNS - 1
    return line.lstrip() if ends_empty else bare


def has_own_quotes(lines: Sequence[str]) -> bool:
    """Whether the sentence's text shows that the quotes round its words are no spreadsheet's."""
    if '\t"' not in "\n".join(lines) or not (text := text_of(lines)):
        return False
    last_in_token = 0  # The words of a multiword token need not stand in the text.
    for number, word, *_ in (line.split("\t") for line in lines if "\t" in line):
        if _ID.fullmatch(number) and "-" in number:
            last_in_token = int(number.partition("-")[2])
        elif not _ID.fullmatch(number) or float(number) <= last_in_token:
            continue
        if _QUOTED.fullmatch(word) and word not in text:
            return False
    return True


def cells(line: str, own_quotes: bool = False) -> list[str]:
    """The row's ten cells. With `own_quotes`, the word and its lemma keep any quotes round them."""
    row = line.split("\t")
    if len(row) != _COLUMNS or " " in line or '"' in line or "" in row:
        if len(row) not in (_COLUMNS, _COLUMNS_OF_CONLL_X):
            spaced = re.split(r"\s{2,}|\t", line)  # so that a word may hold one space
            row = spaced if len(spaced) == _COLUMNS else line.split()
        row = [
            (cell if own_quotes and at in (1, 2) else _unquoted(cell)) or "_"
            for at, cell in enumerate(map(str.strip, row))
        ]
        if len(row) == _COLUMNS_OF_CONLL_X:
            row += ["_", "_"]
    if len(row) != _COLUMNS:
        columns = f"{len(row)} column{'s' * (len(row) > 1)}"
        raise WorkbenchError(f"the row has {columns} instead of {_COLUMNS}")
    if not is_id(row[0]):
        raise WorkbenchError(f"“{excerpt(row[0])}” is not the number of a word")
    return row


def _unquoted(cell: str) -> str:
    """The cell without the quotes that a spreadsheet adds if it holds a quote or a separator."""
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
