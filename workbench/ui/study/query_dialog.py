"""A form that writes a query, for those who do not know CQL."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from workbench.core.errors import WorkbenchError
from workbench.features.study.queries.form import Place, QueryForm, Times, WordForm
from workbench.store.project import Project
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import STRETCH, choice, chosen, column, field, label, row
from workbench.ui.widgets.dialog import Dialog

_WORDS = 4
_TIMES = {
    "once": Times.ONCE,
    "or nothing": Times.OPTIONAL,
    "once or more": Times.REPEATED,
    "up to three times": Times.UP_TO_THREE,
}
_PLACES = {
    "spans that contain these words": Place.CONTAINED,
    "these words inside such a span": Place.WITHIN,
    "these words outside any such span": Place.OUTSIDE,
    "these words just before such a span": Place.BEFORE,
    "these words just after such a span": Place.AFTER,
}


class _WordControls:
    def __init__(self, project: Project, name: str) -> None:
        tags = {tag.title: tag.name for tag in project.tagset.tags}
        self.kind = choice(f"{name}: word or lemma", {"word": False, "any form of": True})
        self.text = field("any, or such as: we, they, pump*")
        self.text.setAccessibleName(name)
        self.tag = choice(f"{name}: tag", {"any tag": ""} | tags)
        self.times = choice(f"{name}: how often", _TIMES)

    def read(self) -> WordForm:
        return WordForm(self.text.text(), chosen(self.kind), chosen(self.tag), chosen(self.times))


class QueryDialog(Dialog):
    written = Signal(str)

    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent, "Build a query")
        labels = {"no span: words alone": ""} | {own.name: own.name for own in project.labels.all}
        self.label, self.main = choice("Span", labels), QCheckBox("only that of the main clause")
        self.head = _WordControls(project, "Head")
        self.words = [_WordControls(project, f"Word {n + 1}") for n in range(_WORDS)]
        self.place, self.query = choice("Find", _PLACES), field("The query appears here")
        self.query.setReadOnly(True)
        self._lay_out()
        for box in self.findChildren(QComboBox):
            box.currentIndexChanged.connect(self._write)
        for edit in self.findChildren(QLineEdit):
            edit.textEdited.connect(self._write)
        self.main.toggled.connect(self._write)
        self._write()

    def apply(self) -> None:
        if not self.query.text():
            raise WorkbenchError("choose a span, or give a word or a tag")
        self.written.emit(self.query.text())

    def _lay_out(self) -> None:
        grid, head = QGridLayout(), self.head
        for place, word in enumerate(self.words):
            grid.addWidget(label("then" if place else "first", "muted"), place, 0)
            for number, part in enumerate((word.kind, word.text, word.tag, word.times), 1):
                grid.addWidget(part, place, number)
        grid.setColumnStretch(2, 1)
        span = column(
            row(self.label, self.main, STRETCH),
            row(label("its head", "muted"), head.kind, head.text, head.tag, grow=head.text),
        )
        both = row(label("Find", "muted"), self.place, STRETCH)
        self.lay_out(column(Card("A span", span), Card("Words", grid), both, self.query), "Search")
        self.setMinimumWidth(860)

    def _write(self) -> None:
        words, name = tuple(word.read() for word in self.words), chosen(self.label)
        form = QueryForm(words, name, self.main.isChecked(), self.head.read(), chosen(self.place))
        self.query.setText(str(form))
        for part in self.main, self.head.kind, self.head.text, self.head.tag:
            part.setEnabled(bool(name))
        self.place.setEnabled(bool(name and str(QueryForm(words))))
