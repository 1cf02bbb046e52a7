"""The manual, in a window beside the work. It needs no network."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QResizeEvent,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from workbench.features.manual import FRONT_PAGE, contents, read_page
from workbench.ui.theme import colour, theme
from workbench.ui.widgets.controls import GAP, action, column, field, fitted, icon_button, row

_PICTURE = QTextDocument.ResourceType.ImageResource.value
_MARGIN = 2 * GAP
_INDENT = 5 * GAP  # of a list's items, which may have pictures
_CELL_PADDING = 16  # on both sides together
_STYLE = """
li {{ margin-bottom: 4px; }}
h2, h3 {{ margin-top: 20px; }}
a {{ color: {accent}; }}
pre {{ background: {raised}; white-space: pre-wrap; }}
table {{ border-collapse: collapse; margin: 6px 0; }}
th {{ background: {raised}; text-align: left; }}
th, td {{ border: 1px solid {border}; padding: 4px 8px; }}
"""


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._paths = contents()
        self.pages, self.browser = QListWidget(), _Browser()
        self.pages.setAccessibleName("Pages")
        self.pages.currentTextChanged.connect(self._follow_list)
        self.browser.sourceChanged.connect(self._mark_page)
        self.finder = field("Find in the manual", "magnify")
        self.finder.textEdited.connect(self._narrow)
        self.finder.returnPressed.connect(self._find_next)
        back = action(self, "Back", self.browser.backward, "Alt+Left", "arrow-left")
        back.setEnabled(False)
        self.browser.backwardAvailable.connect(back.setEnabled)
        action(self, "Find", self.finder.setFocus, "Ctrl+F")
        side = column(row(icon_button(back), self.finder), self.pages, grow=self.pages)
        self.setLayout(row(side, self.browser, grow=self.browser, margin=GAP))
        self.resize(fitted(QSize(1100, 660), parent))
        self.pages.ensurePolished()  # The rows' heights depend on the style sheet.
        self.pages.addItems(list(self._paths))
        theme().changed.connect(self._fit_list)
        self._fit_list()

    def open_at(self, path: Path) -> None:
        self.show()
        self.browser.open_page(QUrl.fromLocalFile(path))
        self.raise_()
        self.activateWindow()
        self.browser.setFocus()

    def _fit_list(self) -> None:
        self.pages.setFixedWidth(self.pages.sizeHintForColumn(0) + 4 * GAP)

    def _follow_list(self, title: str) -> None:
        if title and self._paths[title] != self.browser.path:
            self.browser.open_page(QUrl.fromLocalFile(self._paths[title]))
            self.browser.find(self.finder.text())

    def _mark_page(self) -> None:
        paths = list(self._paths.values())
        self.pages.setCurrentRow(
            paths.index(shown) if (shown := self.browser.path) in paths else -1
        )

    def _narrow(self, text: str) -> None:
        """List only the pages that have the text."""
        for place, path in enumerate(self._paths.values()):
            words = " ".join(path.read_text("utf-8").split())
            self.pages.setRowHidden(place, text.casefold() not in words.casefold())
        self.browser.moveCursor(QTextCursor.MoveOperation.Start)
        self.browser.find(text)

    def _find_next(self) -> None:
        """The next place on this page, or else the first on the next page that is listed."""
        if not self.browser.find(self.finder.text()):
            current, count = self.pages.currentRow(), self.pages.count()
            following = ((current + step) % count for step in range(1, count + 1))
            listed = next((n for n in following if not self.pages.isRowHidden(n)), current)
            self.pages.setCurrentRow(listed)
            self.browser.moveCursor(QTextCursor.MoveOperation.Start)
            self.browser.find(self.finder.text())


class _Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("The manual")
        self.path = FRONT_PAGE  # `source` is still the last page while the next one loads.
        self.document().setDocumentMargin(_MARGIN)
        self.document().setIndentWidth(_INDENT)
        # A bar that came and went would change the pictures' width, and so the page's height.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.anchorClicked.connect(self._follow_link)
        self.sourceChanged.connect(self._fit_pictures)
        theme().changed.connect(self._restyle)
        self._restyle()

    def open_page(self, url: QUrl) -> None:
        self.setSource(url, QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        if kind == _PICTURE:
            return self._picture(url)
        self.path = Path(self._resolved(url).toLocalFile())
        return read_page(self.path).html

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()
        super().resizeEvent(event)

    def _fit_pictures(self) -> None:
        """The document keeps each picture at the width that it had when it was first shown."""
        document = self.document()
        names = {f.toImageFormat().name() for f in document.allFormats() if f.isImageFormat()}
        abreast = dict(self._pictures_in_tables())
        for name in names:
            picture = self._picture(name, abreast.get(name, 1))
            document.addResource(_PICTURE, document.baseUrl().resolved(name), picture)
        if names:
            document.markContentsDirty(0, document.characterCount())

    def _pictures_in_tables(self) -> Iterator[tuple[str, int]]:
        """The name of each picture that opens a cell, with its table's number of columns."""
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                for place in itertools.product(range(table.rows()), range(table.columns())):
                    opening = table.cellAt(*place).firstCursorPosition().charFormat()
                    if opening.isImageFormat():
                        yield opening.toImageFormat().name(), table.columns()

    def _picture(self, url: QUrl | str, abreast: int = 1) -> QImage:
        """No wider than its share of the text. Qt's own scaling would leave its letters ragged."""
        picture = QImage(self._resolved(url).toLocalFile())
        room = (self.viewport().width() - 2 * _MARGIN - _INDENT) // abreast
        width = min(room - _CELL_PADDING * (abreast > 1), picture.width())
        ratio, smoothly = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        scaled = picture.scaledToWidth(max(round(width * ratio), 1), smoothly)
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _resolved(self, url: QUrl | str) -> QUrl:
        return QUrl.fromLocalFile(self.path).resolved(url)

    def _follow_link(self, link: QUrl) -> None:
        if (url := self._resolved(link)).isLocalFile():
            self.open_page(url)
        else:
            QDesktopServices.openUrl(url)

    def _restyle(self) -> None:
        names = "accent", "raised", "border"
        self.document().setDefaultStyleSheet(_STYLE.format(**{n: colour(n).name() for n in names}))
        self.reload()
