"""A list of concordance lines, of any length."""

import functools
from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from workbench.corpus.spans import LabelledSpan
from workbench.features.study.hits import Hits
from workbench.features.study.lines import ConcordanceLine, lines
from workbench.store.project import Project
from workbench.ui.study.line_drawing import line_height, paint_line
from workbench.ui.theme import colour, theme
from workbench.ui.widgets.controls import tooltip
from workbench.ui.widgets.lazy_list import LazyList

_PAGE, _PAGES_KEPT = 40, 8


class Concordance(LazyList):
    def __init__(self, project: Project, is_underlined: Callable[[LabelledSpan], bool]) -> None:
        super().__init__("Concordance")
        self._project, self._is_underlined = project, is_underlined
        self.hits: Hits | None = None
        theme().changed.connect(self.fit_rows)

    @property
    def current_line(self) -> ConcordanceLine | None:
        return None if self.current is None else self._line(self.current)

    def show_hits(self, hits: Hits, keep_place: bool) -> None:
        project = self._project

        @functools.lru_cache(_PAGES_KEPT)
        def page(number: int) -> list[ConcordanceLine]:
            return list(lines(project, hits, range(number * _PAGE, len(hits))[:_PAGE]))

        self.hits, self._page = hits, page
        self.set_count(len(hits), keep_place)
        if self.current is None:
            self.select(0)

    def fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(line_height())

    def paint_row(self, painter: QPainter, rect: QRect, number: int, selected: bool) -> None:
        if selected:
            painter.fillRect(rect, colour("selection"))
        paint_line(painter, QRectF(rect), self._line(number), self._is_underlined)

    def describe_row(self, number: int, role: int) -> str | None:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        line = self._line(number)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{line.place}, {line.source}")
        return f"{line.place}, {line.source}, {' '.join(line.parts(marked=True))}"

    def _line(self, number: int) -> ConcordanceLine:
        return self._page(number // _PAGE)[number % _PAGE]
