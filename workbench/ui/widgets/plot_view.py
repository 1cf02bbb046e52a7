"""The one widget for a `Figure`: a read-out under the pointer, clicks, and export."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from workbench.reporting.figures import COLUMN_MM, PAGE_MM, Axis, Figure
from workbench.ui.tasks.worker import Worker
from workbench.ui.theme import icon, theme
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, column, label, row
from workbench.ui.widgets.figure_drawing import FigureCanvas
from workbench.ui.widgets.figure_series import placed, points_of
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.showing import reporting_faults

_REACH = 24  # pixels
_REDRAW_MILLISECONDS = 50


class Hit(NamedTuple):
    text: str
    key: object  # the point's key, or a cell's row and column


class PlotView(QWidget):
    opened = Signal(object)  # a clicked point's key, or a clicked cell's (row, column)

    def __init__(self, *tools: QWidget) -> None:
        super().__init__()
        self.figure = Figure("", None, None)
        self.canvas: FigureCanvas | None = None
        self.title, self.readout = label(role="title", elide=True), label(role="caption")
        self.readout.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._caption, self._notice = label(role="caption", wrap=True), Notice()
        export = self._build_export_button()
        header = row(self.title, self.readout, *tools, export, grow=self.readout)
        self._column = column(header, self._notice, self._caption, gap=2)
        self.setLayout(self._column)
        self._stale = False
        self._redraw = QTimer(self, singleShot=True, interval=_REDRAW_MILLISECONDS)
        self._redraw.timeout.connect(self._draw)
        theme().changed.connect(self._invalidate)
        self._saving = Worker(self, "Exporting the figure")
        self._saving.failed.connect(self._notice.fail)

    def show_figure(self, figure: Figure) -> None:
        """It is drawn shortly afterwards, and only while it is in sight."""
        self.figure = figure
        self.title.setText(figure.title)
        self.setAccessibleName(figure.title)
        self._caption.setText(figure.caption)
        self._caption.setVisible(bool(figure.caption))
        self._invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        with reporting_faults():
            if self._stale:
                self._invalidate()

    def position_of(self, x: float, y: float) -> QPoint:
        """Where a point of the figure lies in the canvas's viewport."""
        assert self.canvas is not None
        point = QPointF(placed(self.figure.x, [x])[0], placed(self.figure.y, [y])[0])
        return QPoint(self.canvas.mapFromScene(self.canvas.view.mapViewToScene(point)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.readout.clear()
        elif isinstance(event, QMouseEvent) and isinstance(watched, QWidget):
            hit = self._hit(event.position().toPoint())
            self.readout.setText(hit.text if hit else "")
            opens = hit is not None and hit.key is not None
            shapes = Qt.CursorShape
            watched.setCursor(shapes.PointingHandCursor if opens else shapes.ArrowCursor)
            if hit and opens and event.type() == QEvent.Type.MouseButtonRelease:
                self.opened.emit(hit.key)
        return False

    def _invalidate(self) -> None:
        self._stale = True
        if not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        if not (self._stale and self.isVisible()):
            return
        if self.canvas is None:
            self.canvas = FigureCanvas()
            self.canvas.setMinimumSize(160, 110)
            self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.canvas.viewport().installEventFilter(self)
            self._column.insertWidget(2, self.canvas, 1)
        self._stale = False
        self.canvas.draw(self.figure, theme().colours)

    def _hit(self, position: QPoint) -> Hit | None:
        assert self.canvas is not None
        figure, view = self.canvas.figure, self.canvas.view
        point = view.mapSceneToView(self.canvas.mapToScene(position))
        if figure.grid is not None:
            return _cell_at(figure, round(point.y()), round(point.x()))
        (across, up), nearest, hit = view.viewPixelSize(), float(_REACH), None
        for series in figure.series:
            x, y = points_of(figure, series)
            if series.style == "intervals" and series.band:
                x = np.clip(point.x(), *(placed(figure.x, edge) for edge in series.band))
            elif series.style == "hbars":
                x = np.clip(point.x(), np.minimum(x, 0), np.maximum(x, 0))
            elif series.style == "bars":
                y = np.clip(point.y(), np.minimum(y, 0), np.maximum(y, 0))
            distances = np.hypot((x - point.x()) / across, (y - point.y()) / up)
            distances = np.append(np.nan_to_num(distances, nan=np.inf), np.inf)
            if distances[index := int(distances.argmin())] < nearest:
                nearest = distances[index]
                name = "" if series.style == "intervals" else series.name  # Its axis names it.
                parts = [name, series.labels[index] if series.labels else ""]
                parts += [_reading(figure.x, series.x[index]), _reading(figure.y, series.y[index])]
                key = series.keys[index] if series.keys else None
                hit = Hit("  ·  ".join(filter(None, parts)), key)
        return hit

    def _build_export_button(self) -> QToolButton:
        narrow, wide = (
            action(self, f"Export {name} ({width} mm)…", partial(self._export, width))
            for name, width in (("for one column", COLUMN_MM), ("for two columns", PAGE_MM))
        )
        self.export_action, tool = narrow, QToolButton()
        tool.setIcon(icon("tray-arrow-down"))
        tool.setIconSize(QSize(18, 18))
        tool.setToolTip("Export figure")
        tool.setAccessibleName("Export figure")
        tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        tool.addActions([narrow, wide])
        return tool

    def _export(self, millimetres: int) -> None:
        from workbench.ui.widgets.figure_files import KINDS, Drawing

        if path := ask_to_save(self, "Export figure", KINDS, self.figure.title):
            drawing = Drawing.of(self.figure, millimetres)
            self._saving.run(lambda: drawing.save(path), lambda _: self._notice.clear())


def _reading(axis: Axis | None, value: float) -> str:
    if axis is None:
        return ""
    if value in range(len(axis.names)):
        return axis.names[int(value)]
    return f"{axis.label} " + (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}")


def _cell_at(figure: Figure, row: int, column: int) -> Hit | None:
    assert figure.grid is not None
    values = figure.grid.values
    if row not in range(values.shape[0]) or column not in range(values.shape[1]):
        return None
    names = f"{_reading(figure.y, row)}  {_reading(figure.x, column)}"
    if not np.isfinite(values[row, column]):
        return Hit(names, None)
    key = figure.grid.keys.get((row, column)) if figure.grid.keys else (row, column)
    return Hit(f"{names}  ·  {_reading(Axis(figure.grid.label), values[row, column])}", key)
