"""Which variables and coded columns stand beside the lines, and by which the lines are sorted."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton

from workbench.features.study.coding.columns import coded_columns
from workbench.features.study.variables.variable import Values
from workbench.ui.study.concordance import Concordance, LineColumn
from workbench.ui.study.line_coder import LineCoder
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.theme import icon
from workbench.ui.widgets.controls import literal

_MEASURED_ROWS = 200


class ColumnChoice(QPushButton):
    """Each of the study's variables has a column, unless it is hidden here."""

    def __init__(self, panel: ResultPanel, lines: Concordance, coder: LineCoder) -> None:
        super().__init__(icon("view-column-outline"), "Columns")
        self._panel, self._list, self._coder = panel, lines, coder
        self.values: Mapping[str, Values] = {}  # of the variables, for the lines in sight
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill_menu)
        lines.headings.clicked.connect(self._click_heading)

    def show_columns(self) -> None:
        coded, sorted_by = self._coder.column, self._panel.settings.sorted_by
        variables = [
            LineColumn(
                name,
                partial(_value, values),
                values[np.arange(len(values.codes))[:_MEASURED_ROWS]].texts(),
                is_sorted=name == sorted_by,
            )
            for name, values in self.values.items()
        ]
        codes = [
            LineColumn(
                own.name,
                partial(self._code, own.name),
                list(own.keys),
                is_coded=own == coded,
                is_sorted=own.name == sorted_by,
            )
            for own in self._coder.columns
        ]
        self._list.show_columns([*variables, *codes])

    def _code(self, name: str, row: int) -> str:
        return self._list.codes[row].values.get(name, "") if self._list.codes else ""

    def _fill_menu(self) -> None:
        menu, hits = self.menu(), self._panel.hits
        menu.clear()
        shown = [column.name for column in self._list.columns]
        variables = [own.name for own in hits.variables] if hits is not None else []
        for names in variables, coded_columns(self._panel.project):
            for name in names:
                entry = menu.addAction(literal(name), partial(self._show, name, name not in shown))
                entry.setCheckable(True)
                entry.setChecked(name in shown)
            menu.addSeparator()
        menu.addAction("New variable…", partial(self._panel.variable_wanted.emit, None))
        menu.addAction(self._coder.new_action)

    def _show(self, name: str, shown: bool) -> None:
        hidden = [other for other in self._panel.settings.hidden if other != name]
        self._panel.change(hidden=tuple(hidden if shown else [*hidden, name]))
        if shown and name in coded_columns(self._panel.project):
            self._coder.use(name)
        elif not shown:
            self._coder.leave(name)

    def _click_heading(self, name: str) -> None:
        others = [column.name for column in self._coder.columns if column != self._coder.column]
        if name in others:
            self._coder.use(name)
        else:
            self._panel.change(sorted_by="" if name == self._panel.settings.sorted_by else name)
        self._list.setFocus()


def _value(values: Values, row: int) -> str:
    return values.values[values.codes[row]]
