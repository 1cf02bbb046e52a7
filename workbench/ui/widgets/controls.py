"""Small controls and layouts, built alike everywhere. Text is never read as markup."""

import html
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.ui.glossary import meaning
from workbench.ui.theme import icon, theme
from workbench.ui.widgets.eliding import DropDown, ElidingLabel

GAP = 8
STRETCH = None
"""In `row` or `column`: space that takes what is left over."""

TextRole = Literal["", "title", "heading", "muted", "caption", "good", "warning", "bad", "key"]
LayoutPart = QWidget | QLayout | None
Box = TypeVar("Box", bound=QBoxLayout)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, and wraps only markup, so all are made so."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def literal(text: str) -> str:
    """A user's text for a button, tab or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def qt_position(text: str, characters: int) -> int:
    """Where so many characters end, for Qt, which counts one beyond the basic plane as two."""
    return len(text[:characters].encode("utf-16-le", "replace")) // 2


def label(text: str = "", role: TextRole = "", wrap: bool = False, elide: bool = False) -> QLabel:
    """A label whose text, if it is a term of art, has its meaning as a tooltip."""
    widget = ElidingLabel() if elide else QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(meaning(text)))
    return widget


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads, such as a label's `role`."""
    if widget.property(name) == value:
        return
    widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def action(
    owner: QWidget,
    text: str,
    do: Callable[[], object],
    keys: str | QKeySequence.StandardKey = "",
    icon_name: str = "",
    local: bool = False,
) -> QAction:
    """The one declaration of a command. Its keys work wherever the focus is in the window or,
    if it is `local`, only inside `owner`. A workspace's keys work only while it is shown."""
    command = QAction(text, owner)
    command.triggered.connect(lambda: do())
    if isinstance(keys, str):
        command.setShortcuts(QKeySequence.listFromString(keys))
    else:
        command.setShortcuts(keys)
    if local:
        command.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    if icon_name:
        command.setIcon(icon(icon_name))
        command.setProperty("icon_name", icon_name)
    shortcut = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    command.setToolTip(tooltip(command.iconText() + (f" ({shortcut})" if shortcut else "")))
    owner.addAction(command)
    return command


def button(command: QAction, text: str = "", primary: bool = False) -> QPushButton:
    """A button that triggers `command` and is enabled when it is."""
    widget = QPushButton(text or command.text().replace("&", ""))
    widget.setProperty("primary", primary)
    if name := command.property("icon_name"):
        widget.setIcon(icon(name, "on-accent" if primary else "muted"))
    widget.setToolTip(command.toolTip())
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setEnabled(command.isEnabled())
    command.enabledChanged.connect(widget.setEnabled)
    widget.clicked.connect(command.trigger)
    return widget


def icon_button(command: QAction) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(command)
    widget.setIconSize(QSize(18, 18))
    widget.setAccessibleName(command.iconText())
    return widget


def menu_button(text: str, icon_name: str, menu: QMenu) -> QPushButton:
    widget = QPushButton(icon(icon_name), text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setMenu(menu)
    return widget


def confirmed(parent: QWidget, title: str, question: str) -> bool:
    plain = tooltip(question)  # A message box guesses at markup as a tooltip does.
    return QMessageBox.question(parent, title, plain) == QMessageBox.StandardButton.Yes


def choice(name: str, options: Mapping[str, Any]) -> QComboBox:
    """A drop-down of texts. Read it with `chosen`."""
    box = DropDown(name)
    box.setToolTip(tooltip(meaning(name) or name))
    offer(box, options)
    return box


def offer(box: QComboBox, options: Mapping[str, Any]) -> None:
    """Replace the options silently, and keep the choice if it is still among them."""
    blocked, kept = box.blockSignals(True), box.currentText()
    box.clear()
    for text, value in options.items():
        # Held in a closure, since Qt would turn an enum into a string and a tuple into a list.
        box.addItem(text, lambda value=value: value)
    box.setCurrentIndex(max(box.findText(kept), 0))
    box.blockSignals(blocked)


def chosen(box: QComboBox) -> Any:
    return box.currentData()() if box.currentIndex() >= 0 else None


def choose(box: QComboBox, value: Any) -> None:
    for index in range(box.count()):
        if box.itemData(index)() == value:
            box.setCurrentIndex(index)


def number(name: str, value: int, least: int, most: int, suffix: str = "") -> QSpinBox:
    box = QSpinBox()
    box.setAccessibleName(name)
    box.setRange(least, most)
    box.setValue(value)
    box.setSuffix(suffix)
    return box


class _Field(QLineEdit):
    """A text field that passes Undo and Redo to the project when it has no typing to undo."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            undoing = event.matches(keys.Undo) and not self.isUndoAvailable()
            if undoing or (event.matches(keys.Redo) and not self.isRedoAvailable()):
                return False
        return super().event(event)


def field(placeholder: str, icon_name: str = "") -> QLineEdit:
    edit = _Field()
    edit.setPlaceholderText(placeholder)
    edit.setAccessibleName(placeholder)
    if icon_name:
        edit.addAction(icon(icon_name), QLineEdit.ActionPosition.LeadingPosition)
    return edit


def row(
    *parts: LayoutPart, grow: LayoutPart = None, gap: int = GAP, margin: int = 0
) -> QHBoxLayout:
    """The parts side by side. `grow`, which is one of them, takes the spare room."""
    return _fill(QHBoxLayout(), parts, grow, gap, margin)


def column(
    *parts: LayoutPart, grow: LayoutPart = None, gap: int = GAP, margin: int = 0
) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, grow, gap, margin)


def _fill(box: Box, parts: tuple[LayoutPart, ...], grow: LayoutPart, gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, int(part is grow))
        else:
            box.addLayout(part, int(part is grow))
    return box


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(GAP + 2)
    layout.setVerticalSpacing(GAP - 2)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, widget in fields.items():
        widget.setAccessibleName(name or widget.accessibleName())
        layout.addRow(label(name, "muted"), widget)
    return layout


def fitted(size: QSize, parent: QWidget | None) -> QSize:
    """A dialog's size, grown with the text as far as the parent's window has room."""
    grown = size * theme().zoom
    return grown.boundedTo(parent.window().size().expandedTo(size)) if parent else grown


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolled(widget: QWidget) -> QScrollArea:
    """The widget fills the area, and scrolls if it needs more room."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


def split(name: str, sizes: Mapping[QWidget, int], upright: bool = False) -> QSplitter:
    """Panes in proportion to `sizes`. The window remembers their sizes by `name`."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for pane in sizes:
        splitter.addWidget(pane)
    splitter.setSizes([100_000 * size // sum(sizes.values()) for size in sizes.values()])
    return splitter
