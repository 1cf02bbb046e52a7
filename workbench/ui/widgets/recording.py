"""A recording of what was painted, and the files of images that Qt writes from it."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator

_DPI, _MM_PER_INCH = 300, 25.4
PIXELS_PER_MM = 4.0  # It makes the smallest text 7 points high.


@dataclass(frozen=True)
class Recording:
    picture: QPicture
    size: QSize
    title: str
    caption: str

    def svg(self) -> bytes:
        buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(self.picture.logicalDpiX())
        svg.setSize((self._millimetres * (svg.resolution() / _MM_PER_INCH)).toSize())
        svg.setViewBox(QRect(0, 0, self.size.width(), self.size.height()))
        svg.setTitle(self.title)
        svg.setDescription(self.caption)
        with QPainter(svg) as painter:
            painter.drawPicture(0, 0, self.picture)
        # Qt writes a group for each change of pen, used or not, and names no font to fall back on.
        text = re.sub(rb"<g [^>]*>\s*</g>\s*", b"", bytes(buffer.data().data()))
        return re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, sans-serif"', text)

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        pdf = QPdfWriter(buffer)
        pdf.setTitle(self.title)
        pdf.setResolution(self.picture.logicalDpiX())
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        pdf.setPageSize(QPageSize(self._millimetres, QPageSize.Unit.Millimeter, "", exact))
        pdf.setPageMargins(QMarginsF())
        self._paint(pdf, pdf.resolution())
        return bytes(buffer.data().data())

    def png(self) -> bytes:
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
        return QSizeF(self.size) / PIXELS_PER_MM

    def _paint(self, device: QPaintDevice, dpi: int) -> None:
        scale = dpi / _MM_PER_INCH / PIXELS_PER_MM
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.drawPicture(0, 0, self.picture)
