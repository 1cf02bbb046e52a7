"""What a user can do to each kind of control.

A gesture is a generator, which yields wherever the window must catch up. Its keys and clicks go to
a window and not to a widget, so that Qt routes them as it routes a real user's.
"""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from workbench.ui.study.query_box import QueryBox
from workbench.ui.widgets.sentence_view import SentenceView

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
HELD = [PLAIN] * 6 + [Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier]
KEYS = [
    *["Left", "Right", "Up", "Down", "Return"] * 3,
    *["Tab", "Shift+Tab", "Space", "Home", "End", "PgUp", "PgDown", "Del", "Backspace", "F2"],
    *["Shift+Left", "Shift+Right", "Shift+Down", "Ctrl+A", "Ctrl+C", "Ctrl+Z", "Ctrl+Y", "Esc"],
    *"1234590[]-,.adghnorstvy",
]
TEXTS = [
    *["the", "pump", "NOUN", "nsubj", "obj", "genre", "yes", "no", "a", "de", "2", "2, 4"] * 2,
    *["", " ", "0", "-1", "1e400", "<b>&x</b>", '"', "%s {0} \\", "'; --", "=1+1", "x" * 300],
    *["Größe", "שָׁלוֹם עולם", "🙂", "a\tb", "(", "*", "Number=Sing", "DET VERB", "German"],
    *["The old pump leaks. We gave the cook a map.", '* -[case]-> "in"', "yes\nno"],
]
QUERIES = [
    *["the", "<subject/>", '[tag="NOUN"]', 'a:[tag="DET"] []? b:[tag="NOUN"]', '[word=".*e.*"]'],
    *["pattern { V -[obj]-> O }", "pattern { V -[nsubj]-> S }", "pattern { N -[det]-> D }"],
    "pattern { V -[obj]-> O; e: V -[iobj|obl]-> R }",
]
MISTAKEN_QUERIES = ["", "pattern { V -[", '[tag="', "nowhere", "<", "[]*"]


def front_window():
    return (
        QApplication.activePopupWidget()
        or QApplication.activeModalWidget()
        or QApplication.activeWindow()
    )


def press(keys):
    if window := front_window():
        key = QKeySequence(keys)[0]
        QTest.keyClick(window.windowHandle(), key.key(), key.keyboardModifiers())
    yield


def click(widget, point=None, held=PLAIN, how=QTest.mouseClick):
    if isValid(widget) and widget.isVisible():
        window = widget.window()
        place = widget.mapTo(window, point or widget.rect().center())
        if window.rect().contains(place):
            how(window.windowHandle(), LEFT, held, place)
    yield


def gestures_of(widget):
    """Each has a name, by which it is known again, and takes a source of random numbers."""
    if isinstance(widget, QMenuBar | QMenu):
        return {path: partial(_choose, widget, entries) for path, entries in _entries(widget)}
    if isinstance(widget, QTabBar):
        shut = (n for n in range(widget.count()) if n != widget.currentIndex())
        tabs = (n for n in shut if widget.isTabVisible(n))
        return {f"tab {widget.tabText(n)}": partial(_open_tab, widget, n) for n in tabs}
    if isinstance(widget, QAbstractButton):
        return {widget.text() or widget.accessibleName(): partial(_push, widget)}
    kinds = {
        QueryBox: [_search, _search_and_go_on, _type],
        QLineEdit | QPlainTextEdit: [_type],
        QComboBox: [_pick],
        QAbstractSpinBox | QSlider: [_turn],
        QHeaderView: [_point],
        SentenceView | QAbstractItemView: [_point, _point_and_press, _double_click, _drag, _menu],
        QScrollArea: [],
        QAbstractScrollArea: [_point, _double_click, _drag, _menu],
    }
    found = next((each for kind, each in kinds.items() if isinstance(widget, kind)), None)
    if found is None:
        is_ours = type(widget).__module__.startswith("workbench.")
        found = [_point] if is_ours and "mousePressEvent" in vars(type(widget)) else []
    name = f"{type(widget).__name__} {widget.accessibleName()}"
    return {f"{name}{each.__name__}": partial(each, widget) for each in found}


def _entries(menu, above=()):
    for entry in menu.actions():
        if entry.isEnabled() and entry.isVisible() and not entry.isSeparator():
            path = *above, entry
            submenu = _submenu(entry)
            if submenu and submenu.actions():
                yield from _entries(submenu, path)
            elif entry.text() != "&Quit":
                words = entry.text().replace("&", "").split(" ")
                yield "menu " + " ".join(words[:1] if words[0] in ("Undo", "Redo") else words), path


def _submenu(entry):
    """`QAction.menu` would hand the menu to Python, which would then delete it."""
    return entry.parent() if isinstance(entry.parent(), QMenu) and _opens(entry) else None


def _opens(entry):
    return entry.parent().menuAction() is entry


def _choose(menu, entries, rng):
    keys = entries[-1].shortcut()
    if isinstance(menu, QMenuBar) and not keys.isEmpty() and rng.random() < 0.5:
        yield from press(keys)
        return
    for entry in entries:
        if not (menu and isValid(menu) and isValid(entry) and entry in menu.actions()):
            return
        below = _submenu(entry)
        if isinstance(menu, QMenuBar):
            yield from click(menu, menu.actionGeometry(entry).center())
        elif menu.isVisible():
            menu.setActiveAction(entry)  # Under a pointer, a submenu would open after a delay.
            yield from () if below and below.isVisible() else press("Return")
        menu = below


def _open_tab(bar, number, rng):
    yield from click(bar, bar.tabRect(number).center())


def _push(button, rng):
    yield from click(button, QPoint(min(10, button.width() // 2), button.height() // 2))


def _write(field, text):
    """A long text is pasted, all but its last letter, as is one that the test's keyboard lacks."""
    yield from click(field)
    if not (isValid(field) and field.hasFocus()):
        return
    yield from press("Ctrl+A")
    typed = text[-1:] if text[-1:].isascii() and text[-1:].isalnum() else ""
    QApplication.clipboard().setText(text.removesuffix(typed))
    yield from press("Ctrl+V" if text != typed else "Backspace")
    yield from press(typed) if typed else ()


def _type(field, rng):
    yield from _write(field, rng.choice(TEXTS + MISTAKEN_QUERIES * isinstance(field, QueryBox)))
    yield from press("Return") if rng.random() < 0.5 else ()


def _search(box, rng):
    yield from _write(box, rng.choice(QUERIES))
    yield from press("Return")


def _search_and_go_on(box, rng):
    yield from _search(box, rng)
    yield from press("Down")


def _pick(box, rng):
    yield from click(box, QPoint(box.width() - 8, box.height() // 2))
    if isValid(box) and QApplication.activePopupWidget():
        index = box.model().index(rng.randrange(box.count() or 1), 0)
        box.view().setCurrentIndex(index)
        yield from press("Return")


def _turn(control, rng):
    yield from click(control)
    yield from press(rng.choice(["Up", "Down", "PgUp", "PgDown"]))
    yield from press("Tab")


def _surface(widget, rng):
    """The widget that takes the clicks, and a point on it. Most points are on a word or a row."""
    if isinstance(widget, SentenceView) and widget.shown.words and rng.random() < 0.8:
        point = widget.word_centre(rng.randrange(len(widget.shown.words)))
        return widget.viewport(), widget.canvas.mapTo(widget.viewport(), point)
    surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    for _ in range(6):
        point = QPoint(*(rng.randrange(size or 1) for size in surface.size().toTuple()))
        if not isinstance(widget, QAbstractItemView) or widget.indexAt(point).isValid():
            break
    return surface, point


def _point(widget, rng):
    yield from click(*_surface(widget, rng), rng.choice(HELD))


def _point_and_press(widget, rng):
    yield from click(*_surface(widget, rng))
    for key in rng.choices(KEYS, k=rng.randint(1, 4)):
        yield from press(key)


def _double_click(widget, rng):
    yield from click(*_surface(widget, rng), how=QTest.mouseDClick)


def _drag(widget, rng):
    (surface, start), (_, end) = _surface(widget, rng), _surface(widget, rng)
    window = surface.window()
    handle, start, end = window.windowHandle(), *(surface.mapTo(window, p) for p in (start, end))
    if not (window.rect().contains(start) and window.rect().contains(end)):
        return
    QTest.mousePress(handle, LEFT, PLAIN, start)
    QTest.mouseMove(handle, (start + end) / 2)
    QTest.mouseMove(handle, end)
    QTest.mouseRelease(handle, LEFT, PLAIN, end)
    yield


def _menu(widget, rng):
    """The platform makes this event of a right click, and there is none here."""
    surface, point = _surface(widget, rng)
    yield from click(surface, point)
    if isValid(surface) and surface.isVisible() and front_window() is surface.window():
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, surface.mapToGlobal(point))
        QApplication.sendEvent(surface, event)
    yield


def scroll_to(widget: QWidget):
    parent = widget
    while parent := parent.parentWidget():
        if isinstance(parent, QScrollArea) and not isinstance(parent, SentenceView):
            parent.ensureWidgetVisible(widget)
