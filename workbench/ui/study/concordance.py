"""A list of concordance lines, of any length. Only those in sight are fetched."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractListModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.corpus.spans import LabelledSpan
from workbench.features.study.hits import Hits
from workbench.features.study.lines import Line, lines
from workbench.store.project import Project
from workbench.ui.study.line_drawing import line_height, paint_line
from workbench.ui.theme import colour, theme
from workbench.ui.widgets.controls import tooltip
from workbench.ui.widgets.sentence_list import Index

_PAGE, _PAGES_KEPT = 40, 8


class Concordance(QTableView):
    line_chosen = Signal()
    line_opened = Signal()  # by Enter or a double click

    def __init__(self, project: Project, drawn: Callable[[LabelledSpan], bool]) -> None:
        """`drawn` says which spans are underlined."""
        super().__init__()
        self.lines = _Lines(self, project)
        self.setModel(self.lines)
        self.setItemDelegate(_Painter(self, drawn))
        self.setAccessibleName("Concordance")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.doubleClicked.connect(self.line_opened)
        self.selectionModel().currentChanged.connect(self.line_chosen)
        theme().changed.connect(self._fit_rows)
        self._fit_rows()

    @property
    def current(self) -> Line | None:
        return self.lines.at(self.currentIndex().row()) if self.currentIndex().isValid() else None

    def show_hits(self, hits: Hits, keep_place: bool) -> None:
        place, top = self.currentIndex().row(), self.verticalScrollBar().value()
        self.lines.replace(hits)
        place = min(max(place, 0), len(hits) - 1) if keep_place else 0
        self.setCurrentIndex(self.lines.index(place))
        self.updateGeometries()
        self.verticalScrollBar().setValue(top if keep_place else 0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.line_opened.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Does nothing: Qt's own would fetch every line."""

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(line_height())


class _Lines(QAbstractListModel):
    def __init__(self, view: Concordance, project: Project) -> None:
        super().__init__(view)
        self._project = project
        self.hits: Hits | None = None
        self._pages: dict[int, list[Line]] = {}

    def replace(self, hits: Hits) -> None:
        self.beginResetModel()
        self.hits, self._pages = hits, {}
        self.endResetModel()

    def at(self, place: int) -> Line:
        assert self.hits is not None
        page, rest = divmod(place, _PAGE)
        if page not in self._pages:
            if len(self._pages) > _PAGES_KEPT:
                self._pages.clear()
            rows = range(page * _PAGE, len(self.hits))[:_PAGE]
            self._pages[page] = list(lines(self._project, self.hits, rows))
        return self._pages[page][rest]

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if self.hits is None else len(self.hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            line = self.at(index.row())
            return ", ".join((line.place, str(line.source), " ".join(line.parts(marked=True))))
        if role == Qt.ItemDataRole.ToolTipRole:
            line = self.at(index.row())
            return tooltip(f"{line.place}, {line.source}")
        return None


class _Painter(QStyledItemDelegate):
    def __init__(self, view: Concordance, drawn: Callable[[LabelledSpan], bool]) -> None:
        super().__init__(view)
        self._lines, self._drawn = view.lines, drawn

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, colour("selection"))
        paint_line(painter, box, self._lines.at(index.row()), self._drawn)
        painter.restore()
