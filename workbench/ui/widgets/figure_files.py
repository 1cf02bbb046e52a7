"""A figure as SVG, PNG or CSV. It is drawn afresh on white, at one size, for print.

pyqtgraph's SVG exporter fails on Qt's paths and takes seconds over a scatter plot, so Qt writes
both kinds of image from a recording of the drawing.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.reporting.figures import Figure
from workbench.reporting.table_files import to_csv
from workbench.ui.theme import colours_of
from workbench.ui.widgets.figure_drawing import FigureCanvas

KINDS = {"SVG drawing": ".svg", "PNG image": ".png", "CSV data": ".csv"}
_SIZE, _GRID_SIZE = QSize(760, 460), QSize(820, 640)
_PNG_SCALE = 2.5


@dataclass(frozen=True)
class Drawing:
    """Only the GUI thread may make one, which is quick. Any thread may save it, which is not."""

    figure: Figure
    picture: QPicture
    size: QSize

    @classmethod
    def of(cls, figure: Figure) -> Self:
        canvas, picture, colours = FigureCanvas(), QPicture(), colours_of("light")
        size = _SIZE if figure.grid is None else _GRID_SIZE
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
        writers = {".svg": self._svg, ".png": self._png, ".csv": self._csv}
        if (write := writers.get(path.suffix.lower())) is None:
            raise WorkbenchError(f"{path.name}: a figure is saved as .svg, .png or .csv")
        data = write()
        with atomic_write(path) as file:
            file.write(data)

    def _csv(self) -> bytes:
        return to_csv(self.figure.data()).encode()

    def _svg(self) -> bytes:
        buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(self.picture.logicalDpiX())
        svg.setSize(self.size)
        svg.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        svg.setTitle(self.figure.title)
        svg.setDescription(self.figure.caption)
        with QPainter(svg) as painter:
            painter.drawPicture(0, 0, self.picture)
        # Qt writes a group for each change of pen, used or not, and names no font to fall back on.
        text = re.sub(rb"<g [^>]*>\s*</g>\s*", b"", bytes(buffer.data().data()))
        return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', text)

    def _png(self) -> bytes:
        buffer, image = QBuffer(), QImage(self.size * _PNG_SCALE, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(_PNG_SCALE, _PNG_SCALE)
            painter.drawPicture(0, 0, self.picture)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())
