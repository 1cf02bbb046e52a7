"""A report from the command line. Qt draws its figures, with no window."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import console
from workbench.core.steps import Steps
from workbench.reporting.figures import PAGE_MM, Sections
from workbench.reporting.report_folder import ReportFolder
from workbench.ui.shell.system_libraries import require_libraries

if TYPE_CHECKING:
    from workbench.ui.runs.report import Attachments


def write(
    path: Path,
    title: str,
    work: Steps[Sections],
    millimetres: int = PAGE_MM,
    inputs: Collection[Path] = (),
    attachments: "Attachments | None" = None,
) -> Path:
    """Returns the report's page. What would keep it from being written is found before `work`."""
    require_libraries(window=False)
    from workbench.ui.runs.report import write_report
    from workbench.ui.shell.application import application

    folder = ReportFolder(path, inputs)
    folder.make()
    sections = console.run(work)
    application(offscreen=True)
    page = console.run(write_report(folder, title, sections, millimetres, attachments))
    for remark in folder.remarks:
        console.warn(remark)
    return page
