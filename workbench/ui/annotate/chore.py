"""Work that nobody is waiting for, such as getting the next sentence ready."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

from workbench.store.database import Database

_START_MILLISECONDS = 60  # What the user asked for is painted first.
_ENDED = object()


class Chore(QTimer):
    """Done on the GUI thread, a short step in each turn, so that keys come between the steps."""

    def __init__(
        self, parent: QObject, database: Database, work: Callable[[], Iterator[object]]
    ) -> None:
        super().__init__(parent, singleShot=True)
        self._database, self._work = database, work
        self._steps: Iterator[object] = iter(())
        self.timeout.connect(self._step)

    def restart(self) -> None:
        self._steps = self._work()
        self.start(_START_MILLISECONDS)

    def _step(self) -> None:
        if not self._database.is_free():
            self.start(_START_MILLISECONDS)
        elif next(self._steps, _ENDED) is not _ENDED:
            self.start(1)
