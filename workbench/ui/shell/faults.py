"""An unexpected exception goes to a log and a dialog, and the window lives on."""

import contextlib
import logging
import logging.handlers
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.core.errors import WorkbenchError
from workbench.core.paths import user_folder
from workbench.ui.shell.application import NAME, application
from workbench.ui.widgets.cards import sentence_case


def log_path() -> Path:
    return user_folder() / "hypertag.log"


class FaultReporter(QObject):
    """Its `report` is the program's `sys.excepthook`, on any thread."""

    _occurred = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self.dialog = QMessageBox(QMessageBox.Icon.Warning, "Something went wrong", "")
        self.dialog.setTextFormat(Qt.TextFormat.PlainText)
        self._occurred.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.closeAllWindows()
        elif isinstance(error, WorkbenchError):
            self._occurred.emit(sentence_case(str(error)), "")
        else:
            details = "".join(traceback.format_exception(kind, error, trace))
            _log(details)
            self._occurred.emit(
                "A fault in the program stopped that action. Every edit that you have made is "
                f"on disk, and you can go on working.\n\nThe details are in {log_path()}",
                details,
            )

    def _show(self, text: str, details: str) -> None:
        # A fault in painting recurs, so there is only ever one dialog.
        self.dialog.setText(text)
        self.dialog.setDetailedText(details)
        self.dialog.show()


def show_refusal(message: str) -> None:
    """Why the window cannot open, for a program that has no console to say it on."""
    application()
    dialog = QMessageBox(QMessageBox.Icon.Critical, NAME, sentence_case(message))
    dialog.setTextFormat(Qt.TextFormat.PlainText)
    dialog.exec()


def _log(details: str) -> None:
    with contextlib.suppress(OSError):  # The dialog has the details too.
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(log_path(), "a", 2**20, 1, "utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        handler.emit(logging.makeLogRecord({"msg": details}))
        handler.close()
