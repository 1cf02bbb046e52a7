"""A figure as PDF, PNG, SVG or CSV. It is drawn afresh on white, at a journal's width.

pyqtgraph's SVG exporter fails on Qt's paths and takes seconds over a scatter plot, so Qt writes
every kind of image from a recording of the drawing.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from PySide6.QtCore import (
    QBuffer,
    QCoreApplication,
    QEvent,
    QMarginsF,
    QRect,
    QRectF,
    QSize,
    QSizeF,
    Qt,
)
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.reporting.figures import COLUMN_MM, Figure
from workbench.reporting.table_files import to_csv
from workbench.ui.theme import colours_of
from workbench.ui.widgets.figure_drawing import FigureCanvas

KINDS = {"PDF drawing": ".pdf", "PNG, 300 dpi": ".png", "SVG drawing": ".svg", "CSV data": ".csv"}
_DPI, _MM_PER_INCH = 300, 25.4
_PIXELS_PER_MM = 4.0  # It makes the smallest text 7 points high.


@dataclass(frozen=True)
class Drawing:
    """Only the GUI thread may make one, which is quick. Any thread may save it, which is not."""

    figure: Figure
    picture: QPicture
    size: QSize

    @classmethod
    def of(cls, figure: Figure, millimetres: int = COLUMN_MM) -> Self:
        canvas, picture, colours = FigureCanvas(printed=True), QPicture(), colours_of("light")
        size = _size(figure, round(millimetres * _PIXELS_PER_MM))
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
        return cls(figure, picture, size)

    def save(self, path: Path) -> None:
        """The suffix of `path` chooses the format."""
        writers = {".pdf": self._pdf, ".png": self._png, ".svg": self._svg, ".csv": self._csv}
        if (write := writers.get(path.suffix.lower())) is None:
            raise WorkbenchError(f"{path.name}: a figure is saved as .pdf, .png, .svg or .csv")
        data = write()
        with atomic_write(path) as file:
            file.write(data)

    def _csv(self) -> bytes:
        return to_csv(self.figure.data()).encode()

    def _svg(self) -> bytes:
        buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(self.picture.logicalDpiX())
        svg.setSize((self._millimetres * (svg.resolution() / _MM_PER_INCH)).toSize())
        svg.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        svg.setTitle(self.figure.title)
        svg.setDescription(self.figure.caption)
        with QPainter(svg) as painter:
            painter.drawPicture(0, 0, self.picture)
        # Qt writes a group for each change of pen, used or not, and names no font to fall back on.
        text = re.sub(rb"<g [^>]*>\s*</g>\s*", b"", bytes(buffer.data().data()))
        return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', text)

    def _pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(self.figure.title)
        pdf.setResolution(self.picture.logicalDpiX())
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(self._millimetres, QPageSize.Unit.Millimeter, "", exact))
        pdf.setPageMargins(QMarginsF())
        self._paint(pdf, pdf.resolution())
        return bytes(buffer.data().data())

    def _png(self) -> bytes:
        pixels = (self._millimetres * (_DPI / _MM_PER_INCH)).toSize()
        buffer, image = QBuffer(), QImage(pixels, QImage.Format.Format_RGB32)
        image.fill("white")
        self._paint(image, _DPI)
        # Set only now, since Qt scales a recording by the resolution of what it is painted on.
        image.setDotsPerMeterX(per_metre := round(1000 * _DPI / _MM_PER_INCH))
        image.setDotsPerMeterY(per_metre)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    @property
    def _millimetres(self) -> QSizeF:
        return QSizeF(self.size) / _PIXELS_PER_MM

    def _paint(self, device: QPaintDevice, dpi: int) -> None:
        scale = dpi / _MM_PER_INCH / _PIXELS_PER_MM
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.drawPicture(0, 0, self.picture)


def _size(figure: Figure, width: int) -> QSize:
    """Tall enough for each name along the side, and for the lines of a legend."""
    rows = len(figure.y.names) if figure.y else 0
    if figure.grid is not None:
        return QSize(width, max(round(0.78 * width), 13 * rows + 90))
    letters = 0 if figure.end_labels else sum(len(s.name) + 5 for s in figure.series if s.name)
    if any(series.style == "intervals" for series in figure.series):
        return QSize(width, 20 * rows + 70)
    return QSize(width, max(110 + width // 3, 14 * rows + 60) + 14 * (6 * letters // width))
