"""The one widget for a `Table`: it sorts, copies and exports."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from workbench.core.files import atomic_write
from workbench.formats.tables.cells import inert
from workbench.languages.alphabet import alphabetical
from workbench.reporting.figures import Table
from workbench.reporting.table_files import to_csv, to_latex
from workbench.ui.glossary import meaning
from workbench.ui.theme import colour, icon, theme
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, column, label, tooltip
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.lazy_list import ModelIndex

Badge = tuple[str, str | int]
"""An icon's name and colour."""

LANGUAGE = "language"
"""The property of a window that names the language by whose alphabet its tables are sorted."""

_Role = Qt.ItemDataRole
_MEASURED_ROWS = 40
_NARROWEST, _WIDEST = 150, 420
_BADGE = 22  # its width


class TableView(QWidget):
    """Rows are numbered as in the `Table`, however they are sorted. Sorting happens on the GUI
    thread, so a table should stay under some 50,000 rows."""

    selection_changed = Signal()
    cell_opened = Signal(int, int)  # row and column, by Enter or a double click
    badge_clicked = Signal(int)  # the row

    def __init__(
        self, name: str, several: bool = False, wide_column: int | None = 0, lines: int = 1
    ) -> None:
        """`wide_column` takes the spare width, which all the columns share if it is None.

        A cell's text wraps onto as many `lines`.
        """
        super().__init__()
        self._cells = _Cells(self)
        self.grid = _Grid(self._cells, wide_column, lines)
        self.grid.setAccessibleName(name)
        modes = QTableView.SelectionMode
        self.grid.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.grid.opened.connect(self._open)
        self.grid.badge_clicked.connect(lambda at: self.badge_clicked.emit(self._cells.order[at]))
        self.grid.selectionModel().selectionChanged.connect(self.selection_changed)
        self.grid.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self._caption, self._notice = label(role="caption", wrap=True), Notice()
        self._caption.hide()
        self.export_action = action(self, "Export table…", self._export, "", "tray-arrow-down")
        action(self, "Copy", self._copy, QKeySequence.StandardKey.Copy, "content-copy", local=True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFocusProxy(self.grid)
        self.setLayout(column(self._notice, self.grid, self._caption, grow=self.grid, gap=4))

    @property
    def table(self) -> Table:
        return self._cells.table

    @property
    def selected(self) -> list[int]:
        """The selected rows, from the top."""
        selection = self.grid.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        places = sorted({p for part in ranges for p in range(part.top(), part.bottom() + 1)})
        return [self._cells.order[place] for place in places]

    @property
    def selected_keys(self) -> list[Any]:
        return [self.table.keys[row] for row in self.selected] if self.table.keys else []

    def show_table(self, table: Table, badge: Callable[[int], Badge | None] | None = None) -> None:
        """The sort stays, and so does the selection of rows whose keys are still there."""
        kept, top = self.selected_keys, self.grid.verticalScrollBar().value()
        self._cells.replace(table, badge)
        self.grid.fit_columns()
        self._caption.setText(table.caption)
        self._caption.setVisible(bool(table.caption))
        rows = [row for row, key in enumerate(table.keys) if key in kept] if kept else []
        self.select(rows, quietly=True)
        if rows:
            self.grid.verticalScrollBar().setValue(top)
        if len(rows) != len(kept):
            self.selection_changed.emit()

    def select(self, rows: list[int], quietly: bool = False) -> None:
        blocked, flags = self.blockSignals(True), QItemSelectionModel.SelectionFlag
        selection, wanted = self.grid.selectionModel(), set(rows)
        places = [p for p, row in enumerate(self._cells.order) if row in wanted] if rows else []
        selection.clear()
        for place in reversed(places):
            selection.setCurrentIndex(self._cells.index(place, 0), flags.Select | flags.Rows)
        self.blockSignals(blocked)
        if not quietly:
            self.selection_changed.emit()

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        rows = self.selected
        self._cells.sorting = column, order == Qt.SortOrder.DescendingOrder
        self._cells.replace(self.table, self._cells.badge)
        self.select(rows, quietly=True)

    def _open(self, place: int, column: int) -> None:
        self.cell_opened.emit(self._cells.order[place], column)

    def _copy(self) -> None:
        def cell(row: int, column: int) -> str:
            text = " ".join(self.table.text(row, column).split())
            return inert(text) if isinstance(self.table.rows[row][column], str) else text

        columns = range(len(self.table.columns))
        lines = ("\t".join(cell(row, column) for column in columns) for row in self.selected)
        QApplication.clipboard().setText("\n".join(lines))

    def _export(self) -> None:
        kinds = {"CSV": ".csv", "LaTeX": ".tex"}
        if path := ask_to_save(self, "Export table", kinds, self.table.title):
            write = to_latex if path.suffix.lower() == ".tex" else to_csv
            with self._notice.catching(), atomic_write(path) as file:
                file.write(write(self.table).encode())


class _Grid(QTableView):
    opened = Signal(int, int)
    badge_clicked = Signal(int)

    def __init__(self, cells: "_Cells", wide_column: int | None, lines: int) -> None:
        super().__init__()
        self._cells, self._wide_column, self._lines = cells, wide_column, lines
        self._widths: list[int] = []
        self.setModel(cells)
        self.setShowGrid(False)
        self.setWordWrap(lines > 1)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setIconSize(QSize(14, 14))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(1)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        self.doubleClicked.connect(lambda index: self.opened.emit(index.row(), index.column()))
        theme().changed.connect(self.fit_columns)

    def fit_columns(self) -> None:
        """Measures a sample of the rows here, since Qt's own fitting asks Python for each cell."""
        table, metrics = self._cells.table, self.fontMetrics()
        spread = range(0, len(table.rows), max(len(table.rows) // _MEASURED_ROWS, 1))
        rows = {*spread, *range(len(table.rows))[:_MEASURED_ROWS]}  # The largest often come first.
        titles = self.horizontalHeader().fontMetrics()
        self._widths = [
            max(
                titles.horizontalAdvance(heading.title) + 20,
                *(min(metrics.horizontalAdvance(table.text(r, c)), _WIDEST) + 18 for r in rows),
                0,
            )
            for c, heading in enumerate(table.columns)
        ]
        if self._widths and self._cells.badge:
            self._widths[0] += _BADGE
        self.verticalHeader().setDefaultSectionSize(self._lines * metrics.height() + 8)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(point := event.position().toPoint())
        on_badge = index.column() == 0 and point.x() - self.visualRect(index).left() < _BADGE
        if on_badge and self._cells.badge and event.button() == Qt.MouseButton.LeftButton:
            self.badge_clicked.emit(index.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid():
            self.opened.emit(index.row(), index.column())
        else:
            super().keyPressEvent(event)

    def _share_width(self) -> None:
        """Where room is short, long texts share what the other columns leave, if that is enough."""
        if not (widths := list(self._widths)):
            return
        columns, wide = self._cells.table.columns, (self._wide_column or 0) % len(widths)
        long = [n for n, w in enumerate(widths) if w > _NARROWEST and columns[n].digits is None]
        spare = self.viewport().width() - sum(widths)
        room = spare + sum(widths[n] for n in long)
        if spare < 0 and room >= _NARROWEST * len(long) > 0:
            for done, number in enumerate(sorted(long, key=widths.__getitem__)):
                widths[number] = min(widths[number], room // (len(long) - done))
                room -= widths[number]
        elif spare > 0 and self._wide_column is None:
            widths = [width + spare // len(widths) for width in widths]
        else:
            widths[wide] = max(widths[wide] + spare, min(widths[wide], _NARROWEST))
        for number, width in enumerate(widths):
            self.setColumnWidth(number, width)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._view, self.sorting = parent, (-1, False)
        self.replace(Table("", (), ()), None)

    def replace(self, table: Table, badge: Callable[[int], Badge | None] | None) -> None:
        self.beginResetModel()
        self.table, self.badge, self.order = table, badge, list(range(len(table.rows)))
        column, descending = self.sorting
        if 0 <= column < len(table.columns):
            cells: list[Any] = [row[column] for row in table.rows]
            numbers = [r for r in self.order if isinstance(cells[r], int | float)]
            texts = [r for r in self.order if isinstance(cells[r], str)]
            numbers.sort(key=cells.__getitem__, reverse=descending)
            if texts:
                key = alphabetical(self._view.window().property(LANGUAGE) or "")
                texts.sort(key=lambda row: key(cells[row]), reverse=descending)
            self.order = numbers + texts + [r for r in self.order if cells[r] is None]
        self.endResetModel()

    def rowCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.order)

    def columnCount(self, parent: ModelIndex | None = None) -> int:
        return len(self.table.columns)

    def data(self, index: ModelIndex, role: int = _Role.DisplayRole) -> Any:
        row, column = self.order[index.row()], index.column()
        if role == _Role.DisplayRole:
            return self.table.text(row, column)
        if role == _Role.UserRole and self.table.keys:
            return self.table.keys[row]
        if role == _Role.TextAlignmentRole:
            return self._alignment(column)
        if role == _Role.ForegroundRole and self.table.rows[row][column] is None:
            return colour("faint")
        if role == _Role.ForegroundRole and self.table.columns[column].strong:
            return colour("accent")
        if role == _Role.DecorationRole and not column and self.badge:
            return icon(*badge) if (badge := self.badge(row)) else None
        if role == _Role.ToolTipRole and len(text := self.table.text(row, column)) > 18:
            return tooltip(text)
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if side == Qt.Orientation.Vertical or section >= len(self.table.columns):
            return None
        heading = self.table.columns[section]
        if role == _Role.DisplayRole:
            return heading.title
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        if role == _Role.ToolTipRole:
            return tooltip(heading.about or meaning(heading.title))
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        flags = Qt.AlignmentFlag
        is_text = self.table.columns[column].digits is None
        return flags.AlignVCenter | (flags.AlignLeft if is_text else flags.AlignRight)
