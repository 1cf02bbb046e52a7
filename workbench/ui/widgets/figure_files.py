"""A figure as PDF, PNG, SVG or CSV. It is drawn afresh on white, at a journal's width.

pyqtgraph's SVG exporter fails on Qt's paths and takes seconds over a scatter plot, so Qt writes
every kind of image from a recording of the drawing.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from PySide6.QtCore import (
    QCoreApplication,
    QEvent,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QPainter, QPicture

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.reporting.figures import COLUMN_MM, Figure
from workbench.reporting.table_files import to_csv
from workbench.ui.theme import colours_of
from workbench.ui.widgets.figure_drawing import FigureCanvas
from workbench.ui.widgets.recording import PIXELS_PER_MM, Recording

KINDS = {"PDF drawing": ".pdf", "PNG, 300 dpi": ".png", "SVG drawing": ".svg", "CSV data": ".csv"}
_LETTER = 6  # pixels, on average
_END_LABELS_SHARE = 0.15  # of the width. Longer names go in a legend above the plot.


@dataclass(frozen=True)
class Drawing:
    """Only the GUI thread may make one, which is quick. Any thread may save it, which is not."""

    figure: Figure
    recording: Recording

    @classmethod
    def of(cls, figure: Figure, millimetres: int = COLUMN_MM) -> Self:
        canvas, picture, colours = FigureCanvas(printed=True), QPicture(), colours_of("light")
        width = round(millimetres * PIXELS_PER_MM)
        longest_name = max((len(series.name) for series in figure.series), default=0)
        if _LETTER * longest_name > _END_LABELS_SHARE * width:
            figure = replace(figure, end_labels=False)
        size = _size(figure, width)
        page = QRectF(0, 0, size.width(), size.height())
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.resize(size)
        canvas.show()
        canvas.draw(figure, colours)
        for _ in range(3):  # An axis learns its width only by being painted.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            canvas.scene().prepareForPaint()
            with QPainter(picture) as painter:
                painter.fillRect(page, colours["surface"])
                canvas.scene().render(painter, page, page)
        canvas.hide()
        canvas.deleteLater()
        return cls(figure, Recording(picture, size, figure.title, figure.caption))

    def save(self, path: Path) -> None:
        """The suffix of `path` chooses the format."""
        image = self.recording
        writers = {".pdf": image.pdf, ".png": image.png, ".svg": image.svg, ".csv": self._csv}
        if (write := writers.get(path.suffix.lower())) is None:
            raise WorkbenchError(f"{path.name}: a figure is saved as .pdf, .png, .svg or .csv")
        data = write()
        with atomic_write(path) as file:
            file.write(data)

    def _csv(self) -> bytes:
        return to_csv(self.figure.data()).encode()


def _size(figure: Figure, width: int) -> QSize:
    """Tall enough for each name along the side, and for the lines of a legend."""
    rows = len(figure.y.names) if figure.y else 0
    if figure.grid is not None:
        return QSize(width, max(round(0.78 * width), 13 * rows + 90))
    letters = 0 if figure.end_labels else sum(len(s.name) + 5 for s in figure.series if s.name)
    if any(series.style == "intervals" for series in figure.series):
        return QSize(width, 20 * rows + 70)
    return QSize(width, max(110 + width // 3, 14 * rows + 60) + 14 * (_LETTER * letters // width))
