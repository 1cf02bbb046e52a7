"""Gets the next sentence ready while the user reads this one, so that moving on is instant."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QTimer

_START_MILLISECONDS = 30  # The sentence in hand is painted first.


class Lookahead(QTimer):
    """Does `work` on the GUI thread, a short step in each turn, so that keys come between them."""

    def __init__(self, parent: QObject, work: Callable[[], Iterator[object]]) -> None:
        super().__init__(parent, singleShot=True)
        self._work = work
        self._steps: Iterator[object] = iter(())
        self.timeout.connect(self._step)

    def restart(self) -> None:
        self._steps = self._work()
        self.start(_START_MILLISECONDS)

    def _step(self) -> None:
        for _ in self._steps:
            self.start(1)
            break
