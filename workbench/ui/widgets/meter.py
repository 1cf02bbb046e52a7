"""The progress of a panel's long work, with a way to stop it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.core.steps import Progress
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.controls import action, button, label, row


class Meter(QWidget):
    """A progress bar and a button, shown only while the worker is busy."""

    def __init__(self, worker: Worker, stop: str = "Stop") -> None:
        super().__init__()
        self._label, self._bar = label(role="muted", elide=True), QProgressBar(textVisible=False)
        self._bar.setMinimumWidth(24)  # It gives way before the label does.
        self.stop = button(action(self, stop, worker.stop, "", "stop"))
        self.setLayout(row(self._label, self._bar, self.stop, grow=self._bar))
        self.hide()
        worker.busy_changed.connect(self._begin_or_end)
        worker.progressed.connect(lambda records: self._show(records[-1]))

    def _begin_or_end(self, busy: bool) -> None:
        self._show(Progress("Reading the corpus"))
        self.setVisible(busy)

    def _show(self, progress: Progress) -> None:
        self._label.setText(progress.label)
        self._bar.setRange(0, progress.total or 1)
        self._bar.setValue(progress.done)
