"""Starting the window."""

import sys
import threading
from pathlib import Path

from PySide6.QtCore import QTimer

from workbench.core.errors import WorkbenchError
from workbench.core.files import unused_path
from workbench.core.steps import Progress, Steps
from workbench.features.sample import create_sample, sample_path
from workbench.store.project import Project
from workbench.ui.preferences import recent_projects
from workbench.ui.shell.application import ThreadPolicy, application
from workbench.ui.shell.faults import FaultReporter
from workbench.ui.shell.window import MainWindow
from workbench.ui.shell.workspaces import WORKSPACES, workspace_class
from workbench.ui.tasks.worker import Worker

_PRELOAD_MILLISECONDS = 1500


def first_window(path: Path | None) -> MainWindow:
    """A window on `path`, or else on the latest project that opens, or else on a new sample."""
    project, refused = (_open(path), {}) if path else _latest_project()
    application()
    window = MainWindow(project)
    for other, error in refused.items():
        window.projects.report(other, error)
    window.show()
    return window


def run_window(path: Path | None) -> int:
    window = first_window(path)
    window.status.watch_compiler()
    preloader = Worker(window, background=True)
    QTimer.singleShot(_PRELOAD_MILLISECONDS, window, lambda: preloader.run(_import_workspaces))
    policy, faults = ThreadPolicy(), FaultReporter()
    sys.excepthook = faults.report
    threading.excepthook = lambda fault: faults.report(
        fault.exc_type, fault.exc_value or fault.exc_type(), fault.exc_traceback
    )
    status = application().exec()
    policy.stop()
    return status


def _import_workspaces() -> Steps[None]:
    """Importing the plots' library would otherwise stall the first visit to a workspace."""
    for name in WORKSPACES:
        yield Progress(name)
        workspace_class(name)


def _open(path: Path) -> Project:
    project = Project(path)
    try:
        len(project.sentences)  # Damage to the catalogue shows only when it is read.
    except WorkbenchError:
        project.close()
        raise
    return project


def _latest_project() -> tuple[Project, dict[Path, WorkbenchError]]:
    """A project that opens, and the error of the first one that did not."""
    refused: dict[Path, WorkbenchError] = {}
    for path in dict.fromkeys([*recent_projects()[:1], sample_path().resolve()]):
        try:
            if path.exists():
                return _open(path), refused
        except WorkbenchError as error:
            refused = refused or {path: error}
    return create_sample(unused_path(sample_path())), refused
