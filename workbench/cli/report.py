"""A report from the command line. Qt draws its figures, with no window."""

from pathlib import Path

from workbench.cli import console
from workbench.core.steps import Steps
from workbench.reporting.figures import PAGE_MM, Sections
from workbench.ui.shell.system_libraries import require_libraries


def write(folder: Path, title: str, work: Steps[Sections], millimetres: int = PAGE_MM) -> Path:
    """Returns the report's page. What would keep it from being written is found before `work`."""
    require_libraries(window=False)
    from workbench.ui.runs.report import make_folder, write_report
    from workbench.ui.shell.application import application

    make_folder(folder)
    sections = console.run(work)
    application(offscreen=True)
    return console.run(write_report(folder, title, sections, millimetres))
