"""Starting the window. Most of it is imported late, while another thread opens the project."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from workbench.core.errors import WorkbenchError
from workbench.features.sample import create_sample, sample_path
from workbench.store.backups import unused_path
from workbench.store.project import Project
from workbench.ui.preferences import recent_projects

if TYPE_CHECKING:
    from workbench.ui.shell.window import MainWindow

_QUIET_MILLISECONDS = 1500


def first_window(path: Path | None) -> "MainWindow":
    """On `path`, or else on the latest project that opens, or else on a new sample."""
    known = [] if path else [*recent_projects()[:1], sample_path().resolve()]
    with ThreadPoolExecutor(1) as pool:
        opening = pool.submit(lambda: (_open(path), {}) if path else _first_that_opens(known))
        from workbench.ui.shell.application import application
        from workbench.ui.shell.window import MainWindow
        from workbench.ui.shell.workspaces import workspace_class
        from workbench.ui.theme import icon

        if opening.done():
            opening.result()  # A wrong path is named before Qt can find faults of its own.
        application()
        workspace_class("Annotate")
        icon("pencil-outline").pixmap(16)  # The first icon loads the font of them all.
        project, refused = opening.result()
    project = project or create_sample(unused_path(sample_path()))
    window = MainWindow(project)
    for other, error in refused.items():
        window.projects.report(other, error)
    window.show()
    return window


def run_window(path: Path | None) -> int:
    window = first_window(path)
    from workbench.ui.shell.application import ThreadPolicy, application
    from workbench.ui.shell.faults import FaultReporter
    from workbench.ui.shell.workspaces import WORKSPACES, workspace_class
    from workbench.ui.tasks.jobs import Job

    window.status.watch_compiler()
    # Importing the plots' library would stall the first visit to a workspace that has them.
    preload = Job(lambda: [workspace_class(name) for name in WORKSPACES])
    QTimer.singleShot(_QUIET_MILLISECONDS, preload.start)
    policy, faults = ThreadPolicy(), FaultReporter()
    sys.excepthook = faults.report
    threading.excepthook = lambda fault: faults.report(
        fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback
    )
    status = application().exec()
    policy.stop()
    return status


def _open(path: Path) -> Project:
    project = Project(path)
    try:
        len(project.sentences)  # It reads the catalogue, which takes as long as opening.
    except WorkbenchError:
        project.close()
        raise
    return project


def _first_that_opens(paths: list[Path]) -> tuple[Project | None, dict[Path, WorkbenchError]]:
    """With the reason, if that is not the one that the user last had open."""
    refused: dict[Path, WorkbenchError] = {}
    for path in dict.fromkeys(paths):
        try:
            if path.exists():
                return _open(path), refused
        except WorkbenchError as error:
            refused = refused or {path: error}
    return None, refused
