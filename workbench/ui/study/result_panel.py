"""What the tabs that show something of the hits have in common."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QLayout, QSpinBox, QWidget

from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.statistics.cross_table import RowSelection
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import LayoutPart, choose, chosen, column, label, row
from workbench.ui.widgets.table_view import TableView

Control = TypeVar("Control", bound=QComboBox | QSpinBox)


class ResultPanel(Panel):
    """A tab that works out its result on a worker, and only while it is in sight.

    `settings` is a frozen dataclass, whose fields are tied to controls by `bind`.
    """

    opened = Signal(object)  # the `HitSelection` behind a number
    variable_wanted = Signal(object)  # the `VariableChoice` in which a new one was asked for

    def __init__(self, session: Session, settings: Any) -> None:
        super().__init__(session)
        self.settings = settings
        self.hits: Hits | None = None
        self._controls: dict[str, QComboBox | QSpinBox] = {}
        self._working = self.worker("Counting")
        self._working.failed.disconnect()
        self._working.failed.connect(
            lambda cause: self.content.say("Nothing to show", cause, False)
        )

    def work(self, hits: Hits, settings: Any) -> Any:
        """The result, or steps that lead to it. This runs on a worker, so it touches no widget."""
        raise NotImplementedError

    def show_result(self, result: Any) -> None:
        raise NotImplementedError

    def offer_options(self, hits: Hits) -> None:
        """Fill the drop-downs whose options depend on the corpus."""

    def lay_out(
        self, controls: Sequence[LayoutPart], body: QWidget | QLayout, icon_name: str
    ) -> None:
        self.content = OrEmpty(body, icon_name)
        self.content.fill()
        parts = column(row(*controls), self.notice, self.content, grow=self.content)
        self.setLayout(column(Card("", parts)))

    def bind(self, name: str, control: Control) -> Control:
        """A `VariableChoice` is also kept filled with the variables of the hits."""
        self._controls[name] = control
        if isinstance(control, VariableChoice):
            control.new_wanted.connect(partial(self.variable_wanted.emit, control))
        if isinstance(control, QSpinBox):
            control.setKeyboardTracking(False)
            control.valueChanged.connect(lambda value: self.change(**{name: value}))
        else:
            control.currentIndexChanged.connect(lambda: self.change(**{name: chosen(control)}))
        return control

    def table_view(self, name: str) -> TableView:
        """A table whose rows open their concordance lines."""
        view = TableView(name, wide_column=None)  # A word stays near its numbers.
        view.cell_opened.connect(partial(self._open_cell, view))
        return view

    def change(self, **settings: object) -> None:
        self.settings = replace(self.settings, **settings)
        self._working.stop()  # The result under way would bring its old settings back.
        self.invalidate()

    def show_hits(self, hits: Hits | None) -> None:
        self.hits = hits
        self._working.stop()
        self.invalidate()

    def refresh(self) -> None:
        if self.hits is not None:
            for name, control in self._controls.items():
                if isinstance(control, VariableChoice):
                    control.offer_variables(self.hits, getattr(self.settings, name))
            self.offer_options(self.hits)
            self.show_settings()
            self._working.run(partial(self.work, self.hits, self.settings), self._show)

    def show_settings(self) -> None:
        for name, control in self._controls.items():
            with QSignalBlocker(control):
                if isinstance(control, QSpinBox):
                    control.setValue(getattr(self.settings, name))
                else:
                    control.setCurrentIndex(-1)  # It stays blank if the value is gone.
                    choose(control, getattr(self.settings, name))

    def _show(self, result: Any) -> None:
        self.content.fill()
        self.show_result(result)

    def _open_cell(self, view: TableView, place: int, column: int) -> None:
        if isinstance(selection := view.table.keys[place], RowSelection):
            self.opened.emit(selection.cell(column))
        elif isinstance(selection, HitSelection):
            self.opened.emit(selection)


def word(text: str) -> QWidget:
    """A word between controls, which makes a sentence of them."""
    return label(text, "muted")
