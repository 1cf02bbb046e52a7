"""Writing a report from the window. Only the GUI thread may draw, so it draws a file at a time."""

from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from workbench.analysis.figures import Sections
from workbench.steps import Steps
from workbench.ui.panel import Panel
from workbench.ui.runs.report import write_report
from workbench.ui.widgets.controls import action
from workbench.ui.widgets.file_dialogs import ask_for_folder


class ReportWriter(QTimer):
    """Its progress, its end and its failures appear in the panel's notice."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel, singleShot=True, interval=10)
        self._panel = panel
        self._steps: Steps[Path] | None = None
        self._page = Path()
        self._open = action(panel, "Open", self._open_page, "", "open-in-new")
        self.timeout.connect(self._step)
        panel.session.closing.connect(self.stop)

    def ask_and_write(self, title: str, sections: Sections) -> None:
        if folder := ask_for_folder(self._panel, "Choose a folder for the report"):
            self._steps = write_report(folder, title, sections)
            self._panel.notice.say("writing the report…")
            self.start()

    def _step(self) -> None:
        assert self._steps is not None
        with self._panel.notice.catching():
            try:
                next(self._steps)
                self.start()
            except StopIteration as end:
                self._page = end.value
                self._panel.notice.say(f"the report is in {self._page}", "good", self._open)

    def _open_page(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._page))
