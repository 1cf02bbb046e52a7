"""Coding in the real window: the CPU time of a key, and a sheet's way out and back."""

import csv
import time
from functools import partial

import numpy as np

from benchmarks.common import report, treebank
from benchmarks.study_speed import cpu
from benchmarks.window import pause, press, project_of, wait_until, window_on
from workbench.core.steps import finish
from workbench.features.study.coding.columns import CodedColumn, save_column
from workbench.features.study.coding.sheet_writing import save_sheet
from workbench.features.study.coding.sheets import import_codes
from workbench.features.study.coding.sifting import codes_of, sift
from workbench.features.study.running import run_study
from workbench.features.study.studies import Study
from workbench.store.project import Project
from workbench.ui.study.workspace import StudyWorkspace

QUERY = "pattern { V -[obj]-> O }"
VALUES = ("human", "animal", "thing")
KEYS = 100


def through_a_sheet(project: Project) -> None:
    """Every second hit is coded there, and the rows come back in the opposite order."""
    save_column(project, CodedColumn.of("animacy", [(value, "") for value in VALUES]))
    hits, path = finish(run_study(project, Study(QUERY))).kept, project.path.with_suffix(".csv")
    export = cpu(lambda: finish(save_sheet(path, project, hits)))
    report(f"Exporting {len(hits):,} hits", export, "s")
    given = ["" if row % 2 else VALUES[row % 3] for row in range(len(hits))]
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"animacy": v} for row, v in zip(csv.DictReader(file), given, strict=True)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(rows))
    report("Importing them", cpu(partial(import_codes, project, path)), "s")
    column = codes_of(sift(project, hits).kept).columns["animacy"]
    wrong = sum(column.values[code] != v for code, v in zip(column.codes, given, strict=True))
    report("Hits that came back with another code", wrong, "", at_most=0)


def key_times(key: str) -> list[float]:
    """The milliseconds of the window's own thread, from each press until it has been drawn."""
    times = []
    for _ in range(KEYS):
        start = time.thread_time()
        press(key)
        times.append(1000 * (time.thread_time() - start))
        pause(10)
    return times


def main() -> None:
    with project_of(treebank("ewt-ud-train")) as path:
        with Project(path) as project:
            through_a_sheet(project)
        with window_on(path) as window:
            press("Ctrl+5")
            study = window.workspace("Study")
            assert isinstance(study, StudyWorkspace)
            study.search(QUERY)
            wait_until(lambda: study.lines.list.current_line)
            wait_until()
            study.lines.list.setFocus()
            moving, coding = key_times("Down"), key_times("H")
            report("A key that codes, median", float(np.median(coding)), "ms")
            report("  its 95th percentile", float(np.percentile(coding, 95)), "ms", at_most=100)
            report("  beside the Down key", float(np.median(coding) / np.median(moving)), "×")
            rows = study.lines.list.viewport().height() // study.lines.list.rowHeight(0)
            report("Whole lines in sight at 1280×720, while coding", rows, "", at_least=13)


if __name__ == "__main__":
    main()
