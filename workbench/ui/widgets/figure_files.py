"""A figure as SVG, PNG or CSV. It is drawn afresh on white, at one size, for print."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

from pyqtgraph.exporters import ImageExporter, SVGExporter
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, Qt

from workbench.analysis.figures import Figure
from workbench.analysis.table_files import to_csv
from workbench.errors import WorkbenchError
from workbench.files import atomic_write
from workbench.ui.theme import colours_of
from workbench.ui.widgets.figure_drawing import FigureCanvas

KINDS = {"SVG drawing": ".svg", "PNG image": ".png", "CSV data": ".csv"}
_SIZE, _GRID_SIZE = (760, 460), (820, 640)
_PNG_SCALE = 2.5
# The package's attribute of this name is the class, which hides the module.
_SVG_MODULE = importlib.import_module("pyqtgraph.exporters.SVGExporter")
_correct_coordinates = _SVG_MODULE.correctCoordinates


def save_figure(figure: Figure, path: Path) -> None:
    """The suffix of `path` chooses the format."""
    writers = {".svg": _svg, ".png": _png, ".csv": lambda f: to_csv(f.data()).encode()}
    if (write := writers.get(path.suffix.lower())) is None:
        raise WorkbenchError(f"{path.name}: a figure is saved as .svg, .png or .csv")
    data = write(figure)
    with atomic_write(path) as file:
        file.write(data)


@contextmanager
def _drawn(figure: Figure, stroke: float = 1.0) -> Iterator[FigureCanvas]:
    canvas = FigureCanvas(stroke)
    try:
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        canvas.resize(*(_SIZE if figure.grid is None else _GRID_SIZE))
        canvas.show()
        canvas.draw(figure, colours_of("light"))
        for _ in range(2):  # An axis learns its width only by being painted.
            canvas.grab()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        yield canvas
    finally:
        canvas.hide()
        canvas.deleteLater()


def _svg(figure: Figure) -> bytes:
    with (
        _drawn(figure) as canvas,
        mock.patch.object(_SVG_MODULE, "correctCoordinates", _close_paths),
    ):
        return bytes(SVGExporter(canvas.scene()).export(toBytes=True))


def _close_paths(node: Any, *rest: Any) -> None:
    """pyqtgraph cannot read the Z in Qt's paths. Qt has already drawn the line that it means."""
    for path in node.getElementsByTagName("path"):
        path.setAttribute("d", re.sub(r"\s*Z", "", path.getAttribute("d")))
    _correct_coordinates(node, *rest)


def _png(figure: Figure) -> bytes:
    with _drawn(figure, _PNG_SCALE) as canvas:
        exporter = ImageExporter(canvas.scene())
        exporter.parameters()["width"] = round(canvas.width() * _PNG_SCALE)
        buffer = QBuffer()
        exporter.export(toBytes=True).save(buffer, "PNG")
        return bytes(buffer.data().data())
