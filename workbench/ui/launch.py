"""Starting the window."""

import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.errors import WorkbenchError
from workbench.project.backups import unused_path
from workbench.project.project import Project
from workbench.project.sample import create_sample, sample_path
from workbench.ui.application import ThreadPolicy, application
from workbench.ui.desk import WORKSPACES, workspace_class
from workbench.ui.faults import FaultReporter
from workbench.ui.jobs import Job
from workbench.ui.preferences import recent_projects
from workbench.ui.window import MainWindow

_QUIET_MILLISECONDS = 1500


def first_window(path: Path | None) -> MainWindow:
    """On `path`, or else on the latest project that opens, or else on a new sample."""
    project, refused = (Project(path), {}) if path else _latest_project()
    application()
    window = MainWindow(project)
    for other, error in refused.items():
        window.projects.report(other, error)
    window.show()
    return window


def run_window(path: Path | None) -> int:
    window = first_window(path)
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


def _latest_project() -> tuple[Project, dict[Path, WorkbenchError]]:
    """With the reason, if that is not the one that the user last had open."""
    refused: dict[Path, WorkbenchError] = {}
    for path in dict.fromkeys([*recent_projects()[:1], sample_path().resolve()]):
        try:
            if path.exists():
                return Project(path), refused
        except WorkbenchError as error:
            refused = refused or {path: error}
    return create_sample(unused_path(sample_path())), refused
