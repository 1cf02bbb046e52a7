"""The tidy table, arranged for coding in a spreadsheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.features.study.coding.columns import DISCARD_COLUMN
from workbench.features.study.coding.places import ID_COLUMN
from workbench.features.study.coding.sifting import codes_of
from workbench.features.study.exports import csv_texts
from workbench.features.study.hits import Hits
from workbench.features.study.tidy import tidy_rows
from workbench.formats.writing import save
from workbench.reporting.figures import Cell
from workbench.services.fields import NO_VALUE, Coded
from workbench.store.project import Project

_TO_READ = (ID_COLUMN, "left", "hit", "right")
_CONTEXT = ("previous_sentence", "next_sentence")


def save_sheet(path: Path, project: Project, hits: Hits, blind: bool = False) -> Steps[None]:
    if path.suffix.lower() != ".csv":
        raise WorkbenchError(f"{path}: a sheet is written as CSV, so end its name with .csv")
    return save(path, sheet_texts(project, hits, blind), len(hits))


def sheet_texts(project: Project, hits: Hits, blind: bool = False) -> Iterator[str]:
    """What a coder reads and fills in comes first. A `blind` sheet shows nobody's codes."""
    return csv_texts(_rows(project, hits, blind))


def _rows(project: Project, hits: Hits, blind: bool) -> Iterator[Sequence[Cell]]:
    coding = codes_of(hits)
    names = tuple(dict.fromkeys([*coding.in_use, *coding.columns]))
    if blind:
        blank = Coded([NO_VALUE], np.zeros(len(hits), np.int32))
        coding = replace(coding, columns=dict.fromkeys(names, blank))
    rows = tidy_rows(project, replace(hits, coding=replace(coding, in_use=names)))
    headings = list(next(rows))
    first = [headings.index(name) for name in (*_TO_READ, *names)]
    rest = [headings.index(name) for name in _CONTEXT]
    rest += [place for place in range(len(headings)) if place not in (*first, *rest)]
    discard = [] if blind else [DISCARD_COLUMN]

    def arranged(row: Sequence[Cell], between: Sequence[Cell]) -> list[Cell]:
        return [*(row[place] for place in first), *between, *(row[place] for place in rest)]

    yield arranged(headings, discard)
    for row in rows:
        yield arranged(row, [None] * len(discard))
