"""The tree on screen as PDF, SVG or LaTeX. It is drawn afresh on white, at a page's width."""

import math
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPicture, QTextLayout
from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.reporting.figures import PAGE_MM
from workbench.reporting.tree_latex import tree_to_latex
from workbench.ui.theme import colours_of, theme
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.recording import PIXELS_PER_MM, Recording
from workbench.ui.widgets.sentence_drawing import SentenceDrawing
from workbench.ui.widgets.sentence_layout import column_lines

KINDS = {"PDF drawing": ".pdf", "SVG drawing": ".svg", "LaTeX, for tikz-dependency": ".tex"}
_MARGIN = 4


def export_tree(parent: QWidget, shown: MarkedSentence) -> Path | None:
    """Ask for a file, and save the tree there. Cancelling gives `None`."""
    _tree_of(shown)
    if path := ask_to_save(parent, "Export the tree", KINDS, "tree"):
        save_tree(shown, path)
    return path


def save_tree(shown: MarkedSentence, path: Path) -> None:
    """The suffix of `path` chooses the format."""
    tree, suffix = _tree_of(shown), path.suffix.lower()
    if suffix == ".tex":
        columns = column_lines(shown).values()
        rows = [tuple(shown.tags), *(tuple(map(" ".join, cells)) for cells in columns)]
        font = _font_for(" ".join(shown.words))
        data = tree_to_latex(shown.words, tree.governors, tree.relations, rows, font).encode()
    elif suffix in KINDS.values():
        recording = _recorded(shown, tree)
        data = recording.pdf() if suffix == ".pdf" else recording.svg()
    else:
        raise WorkbenchError(f"{path.name}: a tree is saved as .pdf, .svg or .tex")
    with atomic_write(path) as file:
        file.write(data)


def _tree_of(shown: MarkedSentence) -> MarkedTree:
    if shown.tree is None or all(governor is None for governor in shown.tree.governors):
        raise WorkbenchError("this sentence has no tree to export")
    return shown.tree


def _recorded(shown: MarkedSentence, tree: MarkedTree) -> Recording:
    """Without the spans, and without the colours that say how sure an arc is."""
    plain = MarkedSentence(
        shown.words,
        [tag or "" for tag in shown.tags],
        multiword=shown.multiword,
        tree=replace(tree, unsure=(), marked=(), guessed=(), typed=()),
    )
    width = PAGE_MM * PIXELS_PER_MM * theme().zoom
    drawing = SentenceDrawing(plain, width)
    drawing.text_colour = colours_of("light").__getitem__
    left, right = min(c.left() for c in drawing.cells), max(c.right() for c in drawing.cells)
    if drawing.cells[0].top() != drawing.cells[-1].top():
        left, right = 0, width  # Arcs run to the edges.
    page = QRectF(left, 0, right - left, drawing.height).adjusted(-_MARGIN, -_MARGIN, _MARGIN, 0)
    picture, scale = QPicture(), 1 / theme().zoom
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        painter.translate(-page.topLeft())
        painter.fillRect(page, drawing.text_colour("surface"))
        drawing.paint(painter)
    size = QSize(math.ceil(page.width() * scale), math.ceil(page.height() * scale))
    return Recording(picture, size, " ".join(shown.words), tree.read_out(shown.words))


def _font_for(text: str) -> str:
    """The family in which most of the text is drawn on this computer."""
    layout = QTextLayout(text, theme().font())
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    runs = sorted(layout.glyphRuns(), key=lambda run: len(run.glyphIndexes()))
    return runs[-1].rawFont().familyName() if runs else ""
