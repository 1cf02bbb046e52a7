"""The question whether a person or a parser made the analyses that are being imported."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from workbench.formats.inputs import PERSON
from workbench.services.import_report import Report
from workbench.services.importing import parser_name
from workbench.ui.widgets.controls import STRETCH, choice, choose, chosen, field, label, row

_ANSWERS = {"a person, and count as checked": False, "a parser, and are not checked": True}


class MakerChoice(QWidget):
    """It shows what the files say of themselves, until the user says otherwise."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.is_parsed = choice("Who made the analyses", _ANSWERS)
        self.name = field("The parser's name")
        self._is_said = False
        caption = label("The analyses are by", "muted")
        self.setLayout(row(caption, self.is_parsed, self.name, STRETCH))
        self.is_parsed.currentIndexChanged.connect(self._say)
        self.name.textEdited.connect(self._note_typing)
        self.hide()

    @property
    def made_by(self) -> str:
        """As `Choices` has it. It raises if the name will not do."""
        if not self._is_said:
            return ""
        return parser_name(self.name.text()) if chosen(self.is_parsed) else PERSON

    def show_report(self, report: Report) -> None:
        if not self._is_said:
            with QSignalBlocker(self.is_parsed):
                choose(self.is_parsed, bool(report.parsers))
            self.name.setText(", ".join(report.parsers) or "Another parser")
        self.name.setVisible(chosen(self.is_parsed))
        self.setVisible(bool(report.makers))

    def _say(self) -> None:
        self._is_said = True
        self.name.setVisible(chosen(self.is_parsed))
        self.changed.emit()

    def _note_typing(self) -> None:
        self._is_said = True
