"""The rows of CoNLL-U Plus, CoNLL-2008 and CoNLL-2009, as the ten columns of CoNLL-U."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from workbench.formats.records import NumberedLine

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DECLARATION = re.compile(r"^\s*#\s*global\.columns\s*=(.*)", re.IGNORECASE | re.MULTILINE)
# A name that recurs is a parser's column, which stands in where the first is empty.
_CONLL_2009 = "ID FORM LEMMA LEMMA XPOS XPOS FEATS FEATS HEAD HEAD DEPREL DEPREL - PRED"
_CONLL_2008 = "ID - - XPOS XPOS FORM LEMMA XPOS HEAD DEPREL PRED"
_SAMPLE = 50


def wide_layout(lines: Iterable[str]) -> list[str]:
    """The names of the columns if most rows have more than ten, or else none."""
    rows = [_cells(line) for line in lines if line.strip() and not line.lstrip().startswith("#")]
    for names, width in ((_CONLL_2009, 12), (_CONLL_2008, 11), (" ".join(COLUMNS), 11)):
        layout = names.split()
        heads = [at for at, name in enumerate(layout) if name == "HEAD"]
        fitting = sum(
            len(row) >= width
            and row[0].isdecimal()
            and all(row[at].isdecimal() or row[at] == "_" for at in heads)
            and any(row[at].isdecimal() for at in heads)
            for row in rows
        )
        if 2 * fitting > len(rows):
            return layout
    return []


def in_ten_columns(lines: Iterable[NumberedLine]) -> Iterator[NumberedLine]:
    """The lines, with rows rearranged if the file has other columns."""
    lines = iter(lines)
    start = list(itertools.islice(lines, _SAMPLE))
    layout, declared, word = wide_layout(text for _, text in start), False, 0
    for numbered in itertools.chain(start, lines):
        number, line = numbered
        if "#" in line and (found := DECLARATION.match(line)):
            layout, declared = found[1].upper().split(), True
        elif not layout:
            yield numbered
        elif not line.strip():
            word = 0
            yield number, line
        elif line.lstrip()[0] == "#" and not (layout[0] == "FORM" and line.startswith("#\t")):
            yield number, line
        else:
            row, word = _cells(line), word + 1
            fits = len(row) == len(layout) if declared else len(row) > len(COLUMNS)
            yield number, "\t".join(ten_columns(_named(row, layout), word) if fits else row)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split("\t" if "\t" in line.strip() else None)]


def _named(row: Sequence[str], layout: Sequence[str]) -> dict[str, str]:
    spare = (f"Column{at}" for at in itertools.count(len(layout) + 1))
    named: dict[str, str] = {}
    for name, cell in zip(itertools.chain(layout, spare), row, strict=False):
        if name != "-" and cell not in ("", "_"):
            named.setdefault(name, cell)
    return named


def ten_columns(named: Mapping[str, str], number: int) -> list[str]:
    """The row of a word with these cells. Those of other columns go into MISC."""
    spare = [
        f"{name}={cell.replace('|', '%7C')}" for name, cell in named.items() if name not in COLUMNS
    ]
    misc = "|".join(filter(None, [named.get("MISC"), *spare]))
    return [({"ID": str(number), **named, "MISC": misc}).get(name) or "_" for name in COLUMNS]
