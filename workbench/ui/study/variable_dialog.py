"""Defining one of a study's variables, with a look at its values."""

from enum import Enum
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.core.wording import shortened
from workbench.features.study.hits import Hits
from workbench.features.study.statistics.counts import frequencies
from workbench.features.study.variables.defining import defined, removed, suggested_name
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.variable import Kind
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.tasks.worker import Worker
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    choose,
    chosen,
    column,
    field,
    form,
    label,
    restyle,
)
from workbench.ui.widgets.dialog import Dialog

_PAUSE_MILLISECONDS = 250
_VALUES_SHOWN, _LETTERS = 8, 24


class Way(Enum):
    PROPERTY = "A property of a word, of the hit or of its text"
    BINS = "A number, in bins of one width"
    CUTS = "A number, cut at points of your own"
    WHETHER = "Whether a further pattern holds"
    EXPRESSION = "An expression"


class VariableDialog(Dialog):
    done_with = Signal(object, str)  # all the definitions, and this one's name, unless it is gone

    def __init__(self, parent: QWidget, hits: Hits, start: Definition | None = None) -> None:
        super().__init__(parent, "Edit variable" if start else "New variable")
        self._hits, self._old_name = hits, start.name if start else ""
        self.way = choice("Kind", {way.value: way for way in Way})
        self.source = VariableChoice("Property", allows_new=False)
        self.number = VariableChoice("Number", [Kind.NUMBER], allows_new=False)
        self.bin_width = field("10, for example; if empty, there are about ten bins")
        self.points = field("30 60, for example: under 30, 30–59, and 60 and over")
        example = next(iter(hits.parts), "V")
        self.pattern = field(f'{example} -[mark]-> T; T [lemma="that"]')
        self.written = field("O.length - V.length, order(V, O) or bins(age, 10)")
        self.name, self.preview = field("Name"), label(role="muted", wrap=True)
        self._looking = Worker(self)
        self._looking.failed.connect(partial(self._tell, role="warning"))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._look)
        self.finished.connect(self._pause.stop)
        self.finished.connect(self._looking.stop)
        self._lay_out()
        for box in self.source, self.number:
            box.offer_variables(hits)
        if start:
            choose(self.way, Way.EXPRESSION)
            self.written.setText(start.expression)
            self.name.setText(start.name)
            self.name.setFocus()
        for drop_down in self.way, self.source, self.number:
            drop_down.currentIndexChanged.connect(self._follow)
        for edit in self.bin_width, self.points, self.pattern, self.written:
            edit.textChanged.connect(self._follow)
        self._follow()

    @property
    def expression(self) -> str:
        number, pattern = chosen(self.number), self.pattern.text().strip()
        match chosen(self.way):
            case Way.PROPERTY:
                return str(chosen(self.source))
            case Way.BINS:
                width = _numbers(self.bin_width.text())
                return f"bins({number}, {width})" if width else f"bins({number})"
            case Way.CUTS:
                points = _numbers(self.points.text())
                return f"cut({number}, {points})" if points else ""
            case Way.WHETHER:
                return f"whether {{ {pattern} }}" if pattern else ""
        return self.written.text()

    def apply(self) -> None:
        made = defined(self._hits, self.expression, self.name.text(), self._old_name)
        kept = {each.name for each in self._hits.variables} - {self._old_name}
        self.done_with.emit(made, next(each.name for each in made if each.name not in kept))

    def _lay_out(self) -> None:
        self._form = form(
            {
                "Kind": self.way,
                "Property": self.source,
                "Number": self.number,
                "Width": self.bin_width,
                "Points": self.points,
                "Pattern": self.pattern,
                "Expression": self.written,
                "Name": self.name,
            }
        )
        body = column(self._form, self.preview, STRETCH)
        if self._old_name:
            self.remove_button = button(action(self, "Remove", self._remove))
            self.lay_out(body, "Save", self.remove_button)
        else:
            self.lay_out(body, "Add")
        self.resize(round(560 * theme().zoom), 300)

    def _follow(self) -> None:
        way = chosen(self.way)
        shown = {
            self.source: way is Way.PROPERTY,
            self.number: way in (Way.BINS, Way.CUTS),
            self.bin_width: way is Way.BINS,
            self.points: way is Way.CUTS,
            self.pattern: way is Way.WHETHER,
            self.written: way is Way.EXPRESSION,
        }
        for control, is_shown in shown.items():
            self._form.setRowVisible(control, is_shown)
        expression = self.expression
        self.name.setPlaceholderText(suggested_name(self._hits, expression) if expression else "")
        self.notice.clear()
        self._pause.start()

    def _look(self) -> None:
        if self.expression.strip():
            self._looking.run(partial(_values_in_words, self._hits, self.expression), self._tell)
        else:
            self._looking.stop()
            self._tell("")

    def _tell(self, text: str, role: str = "muted") -> None:
        self.preview.setText(text)
        restyle(self.preview, "role", role)

    def _remove(self) -> None:
        with self.notice.catching():
            self.done_with.emit(removed(self._hits, self._old_name), "")
            self.accept()


def _numbers(typed: str) -> str:
    """The numbers that are typed, with any separator, as the arguments of a function."""
    return ", ".join(typed.replace(",", " ").replace(";", " ").split())


def _values_in_words(hits: Hits, expression: str) -> str:
    table = frequencies(hits, expression).table(_VALUES_SHOWN + 1)
    values = [f"{shortened(str(row[0]), _LETTERS)}: {row[1]:,}" for row in table.rows]
    more = ["…"] if len(values) > _VALUES_SHOWN else []
    return "  ·  ".join(values[:_VALUES_SHOWN] + more)
