"""The controls that thin a study's hits to a random sample."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from workbench.ui.study.study_coding import StudyCoding
from workbench.ui.widgets.controls import choice, choose, chosen, number, row, tooltip

_USUAL_SIZE, _LARGEST = 100, 999_999
_ABOUT = "Every tab and export then uses the sample. A larger one keeps the hits of a smaller."


class Thinning(QWidget):
    def __init__(self, coding: StudyCoding) -> None:
        super().__init__()
        self._coding = coding
        self.thinned = choice("Sample", {"All hits": False, "A random sample": True})
        self.thinned.setToolTip(tooltip(_ABOUT))
        self.count = number("Size of the sample", _USUAL_SIZE, 1, _LARGEST)
        self.seed = number("Seed", 1, 0, _LARGEST)
        self.thinned.currentIndexChanged.connect(self._change)
        for box, prefix in (self.count, "of "), (self.seed, "seed "):
            box.setPrefix(prefix)
            box.setMinimumWidth(box.fontMetrics().horizontalAdvance("seed 0000"))
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._change)
        self.setLayout(row(self.thinned, self.count, self.seed, gap=4))
        self.show_settings()

    def show_settings(self) -> None:
        settings = self._coding.settings
        with QSignalBlocker(self.thinned):
            choose(self.thinned, bool(settings.sample))
        for box, value in (
            (self.count, settings.sample or self.count.value()),
            (self.seed, settings.seed),
        ):
            box.setVisible(bool(settings.sample))
            if box.value() != value:  # Setting it would end any typing in it.
                with QSignalBlocker(box):
                    box.setValue(value)

    def _change(self) -> None:
        size = self.count.value() if chosen(self.thinned) else 0
        self._coding.change(sample=size, seed=self.seed.value())
        self.show_settings()
