"""The status bar: brief messages at the left, and the work in the background at the right."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

from workbench.core import compiling
from workbench.ui.tasks.worker import workers
from workbench.ui.widgets.controls import label

_MESSAGE_MILLISECONDS = 6000
_COMPILING = "Compiling for this computer, which happens only once"


class StatusBar(QStatusBar):
    _compiling_changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.activity = label(role="caption")
        self._bar = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._bar.setFixedWidth(70)
        self._bar.setAccessibleName("Work in the background")
        self._compiling = 0
        self.addPermanentWidget(self.activity)
        self.addPermanentWidget(self._bar)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 8, 0)
        workers().changed.connect(self._show_activity)
        self._compiling_changed.connect(self._note_compiling)
        self._show_activity()

    def say(self, message: str) -> None:
        self.showMessage(message, _MESSAGE_MILLISECONDS)

    def watch_compiler(self) -> None:
        compiling.watch(self._compiling_changed.emit)

    def _note_compiling(self, step: int) -> None:
        self._compiling = step
        self._show_activity()

    def _show_activity(self) -> None:
        labels = list(dict.fromkeys(worker.label for worker in workers().busy if worker.label))
        shown = [f"{_COMPILING} (step {self._compiling})"] if self._compiling else labels[:2]
        self.activity.setText(" · ".join(shown) + "…" if shown else "")
        self._bar.setVisible(bool(shown))
