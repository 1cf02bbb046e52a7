"""The files beside a study's report: its tidy table, and the R script of its model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.features.study.exports import tidy_texts
from workbench.features.study.hits import Hits
from workbench.features.study.regression.checks import refuse_unsound
from workbench.features.study.regression.of_hits import RegressionSettings, column_of, design_of
from workbench.features.study.regression.r_script import TableColumn, r_script
from workbench.features.study.tidy import FIXED_COLUMNS, cells, heading_of
from workbench.features.study.variables.defining import defined
from workbench.features.study.variables.finding import find_variable
from workbench.formats.tables.cells import inert
from workbench.formats.writing import save
from workbench.store.project import Project

TIDY_FILE, SCRIPT_FILE = "hits.csv", "model.R"


def report_files(
    project: Project, hits: Hits, settings: RegressionSettings
) -> dict[str, Callable[[Path], Steps[None]]]:
    """How to write each file, by its name. The table has all of the model's variables."""
    try:
        refuse_unsound(design := design_of(hits, settings))
    except WorkbenchError:  # There is no model, and the report's page says why.
        return {TIDY_FILE: lambda path: save(path, tidy_texts(project, hits), len(hits))}
    table, columns, file = hits, {}, TIDY_FILE
    for name in design.formula.names:
        if (heading := heading_of(table, name)) is None:
            table = replace(table, variables=defined(table, name))
            heading = table.variables[-1].name
        columns[name] = TableColumn(inert(heading), _written(hits, name))

    def write_table(path: Path) -> Steps[None]:
        nonlocal file  # It gets another name if the user has a file of the usual one.
        file = path.name
        return save(path, tidy_texts(project, table), len(table))

    def write_script(path: Path) -> Steps[None]:
        return save(path, [r_script(design, file, FIXED_COLUMNS[0], columns)])

    return {TIDY_FILE: write_table, SCRIPT_FILE: write_script}


def _written(hits: Hits, name: str) -> dict[str, str]:
    """The cell that the tidy table has for each value, such as 1 for “yes”."""
    values, own = column_of(hits, name), cells(hits, find_variable(hits, name))
    codes, rows = np.unique(values.codes, return_index=True)
    return {
        values.values[code]: inert(cell) if isinstance(cell := own[row], str) else str(cell)
        for code, row in zip(codes, rows, strict=True)
    }
