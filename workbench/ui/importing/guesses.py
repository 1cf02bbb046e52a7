"""What was guessed of an ambiguous file, as boxes in which the user may choose otherwise."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.formats.inputs import SENTENCES, WRAPPED, Choices
from workbench.services.import_report import Report
from workbench.ui.widgets.controls import STRETCH, choice, chosen, label, offer, row

_TITLES = {"sheet": "Sheet", "text_in": "Text is in", "lines": "Lines", "encoding": "Encoding"}
_LINES = {SENTENCES: "A sentence each", WRAPPED: "Running text"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_NAMES = {"lines": _LINES, "encoding": _ENCODINGS}


class Guesses(QWidget):
    """A box is there only while the files leave something to choose."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.boxes = {name: choice(title, {}) for name, title in _TITLES.items()}
        self._labels = {name: label(title, "muted") for name, title in _TITLES.items()}
        parts = [part for name in _TITLES for part in (self._labels[name], self.boxes[name])]
        self.setLayout(row(*parts, STRETCH))
        for box in self.boxes.values():
            box.currentIndexChanged.connect(self.changed)
        # Another sheet has other columns.
        self.boxes["sheet"].activated.connect(lambda: self.boxes["text_in"].setCurrentIndex(0))
        self.hide()

    @property
    def choices(self) -> Choices:
        return Choices(**{name: chosen(box) or "" for name, box in self.boxes.items()})

    def show_report(self, report: Report) -> None:
        for name, box in self.boxes.items():
            if not chosen(box):
                offer(box, _options(name, report))
            for part in (box, self._labels[name]):
                part.setVisible(box.count() > 2)
        self.setVisible(any(box.count() > 2 for box in self.boxes.values()))


def _options(name: str, report: Report) -> dict[str, str]:
    guess, names = report.guesses.get(name), _NAMES.get(name, {})
    # A file that could not be decoded has no guess, but its problem names the option.
    if guess is None and not any(f"--{name}" in problem.message for problem in report.problems):
        return {}
    first = f"{names.get(guess.taken, guess.taken)} (guessed)" if guess else "Not known"
    possible = names or (guess.possible if guess else ())
    return {first: ""} | {names.get(each, each): each for each in possible}
