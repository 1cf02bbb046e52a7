"""Writing a report from the window. The GUI thread draws a figure at a time, and a worker saves."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from workbench.core.steps import Steps
from workbench.core.tasks import Work
from workbench.reporting.figures import Sections
from workbench.reporting.report_folder import ReportFolder
from workbench.ui.panel import Panel
from workbench.ui.runs.report import Attachments, Drawings, draw_figures, write_drawn
from workbench.ui.widgets.controls import action, confirmed
from workbench.ui.widgets.file_dialogs import ask_for_folder


class ReportWriter(QTimer):
    """Its progress, its end and its failures appear in the panel's notice."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, singleShot=True, interval=10)
        self._panel = panel
        self._drawing: Steps[Drawings] | None = None
        self._write: Callable[[Drawings], Steps[tuple[Path, list[str]]]]
        self._preparing = panel.worker("Preparing the report")
        self._writing, self._page = panel.worker("Writing the report"), Path()
        self._open = action(panel, "Open", self._open_page, "", "open-in-new")
        self.timeout.connect(self._draw_next)
        panel.session.closing.connect(self.stop)

    def prepare(self, title: str, work: Work) -> None:
        """Make the sections on a worker, and then ask where to write them."""
        self._preparing.run(work, partial(self.ask_and_write, title))

    def ask_and_write(
        self, title: str, sections: Sections, attachments: Attachments | None = None
    ) -> None:
        if (path := ask_for_folder(self._panel, "Choose a folder for the report")) is None:
            return
        holds_report = bool(ReportFolder(path).earlier_files())
        question = f"{path} holds a report. Replace it? Files that you added or changed are kept."
        if not holds_report or confirmed(self._panel, "Replace the report", question):
            self._drawing = draw_figures(sections)
            self._write = partial(_write, path, title, sections, attachments)
            self._panel.notice.say("writing the report…")
            self.start()

    def _draw_next(self) -> None:
        assert self._drawing is not None
        try:
            next(self._drawing)
            self.start()
        except StopIteration as end:
            self._writing.run(partial(self._write, end.value), self._announce)

    def _announce(self, written: tuple[Path, list[str]]) -> None:
        self._page, remarks = written
        message = "; ".join([f"the report is in {self._page}", *remarks])
        self._panel.notice.say(message, "warning" if remarks else "good", self._open)

    def _open_page(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._page))


def _write(
    path: Path, title: str, sections: Sections, attachments: Attachments | None, drawings: Drawings
) -> Steps[tuple[Path, list[str]]]:
    """Returns the page, and the remarks on files that were in the way."""
    folder = ReportFolder(path)
    page = yield from write_drawn(folder, title, sections, drawings, attachments)
    return page, folder.remarks
