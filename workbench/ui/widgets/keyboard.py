"""Keys that work under a keyboard layout of any script, by their place on a US keyboard."""

import sys

from PySide6.QtCore import QEvent, QLocale, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from workbench.corpus.scripts import OTHER_SCRIPT

_US = "qwertyuiop[]asdfghjkl;'zxcvbnm,./"
# For events that do not say which key was pressed. A space is a key without a letter of its own.
_LAYOUTS = (
    "йцукенгшщзхъфывапролджэячсмитьбю ",  # Russian
    "           ї і        є          ",  # Ukrainian
    " ςερτυθιοπ  ασδφγηξκλ  ζχψωβνμ   ",  # Greek
    "  קראטוןםפ  שדגכעיחלךף זסבהנמצתץ ",  # Hebrew
    "ضصثقفغعهخحجدشسيبلاتنمكطئءؤر ىةوزظ",  # Arabic
)
_BY_LETTER = {own: us for row in _LAYOUTS for own, us in zip(row, _US, strict=True) if own != " "}
_BY_LETTER |= {"لا": "b", "ی": "d", "ک": ";"}
_SCAN_CODES = (*range(16, 28), *range(30, 41), *range(44, 54))  # Windows; X11 and Wayland add 8
_MAC_KEY_CODES = (
    *(12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30),
    *(0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39),
    *(6, 7, 8, 9, 11, 45, 46, 43, 47, 44),
)
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_LATIN_SCRIPTS = (QLocale.Script.LatinScript, QLocale.Script.AnyScript)


def latin_text(event: QKeyEvent) -> str:
    """The key's character in lower case: that of a US keyboard if the layout is not Latin."""
    own = event.text().lower()
    if not (own and own.isprintable()) and 0 < event.key() <= sys.maxunicode:
        own = chr(event.key()).lower()  # With Ctrl, the text is a control character or nothing.
    if OTHER_SCRIPT.match(own):
        return str(int(own)) if own.isdecimal() else _by_place(event) or _BY_LETTER.get(own, own)
    # Such layouts move the punctuation too: Hebrew has / where Q is.
    is_mark = (
        bool(own) and not own.isalnum() and event.modifiers() == Qt.KeyboardModifier.NoModifier
    )
    if is_mark and QApplication.inputMethod().locale().script() not in _LATIN_SCRIPTS:
        return _by_place(event) or own
    return own


def _by_place(event: QKeyEvent) -> str:
    if not event.nativeScanCode() and not event.nativeVirtualKey():
        return ""
    if sys.platform == "darwin":
        codes, code = _MAC_KEY_CODES, event.nativeVirtualKey()
    else:
        codes, code = _SCAN_CODES, event.nativeScanCode() - 8 * (sys.platform != "win32")
    return _US[codes.index(code)] if code in codes else ""


class LatinShortcuts(QObject):
    """Makes every shortcut in a window answer to its key, whatever letter the layout puts there.

    It watches only the widget with the focus, and sends that the press again with the US key.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._resending = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _follow_focus(self, _: QWidget | None, new: QWidget | None) -> None:
        if new is not None and self._window.isAncestorOf(new):
            new.installEventFilter(self)  # Qt installs it once, however often it is asked.

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        presses = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
        if self._resending or event.type() not in presses or not isinstance(event, QKeyEvent):
            return False
        latin = latin_text(event)
        if len(latin) != 1 or not latin.isascii() or ord(latin.upper()) == event.key():
            return False
        if _takes_text(watched) and not event.modifiers() & _COMMAND:
            return False
        if latin == event.text().lower():  # A Latin layout, whose key Qt knows best.
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._resend(watched, event, ord(latin.upper()))
        event.accept()
        return True

    def _resend(self, widget: QObject, event: QKeyEvent, key: int) -> None:
        native = event.nativeScanCode(), event.nativeVirtualKey(), event.nativeModifiers()
        again = QKeyEvent(event.type(), key, event.modifiers(), *native, event.text())
        self._resending = True
        try:
            QApplication.sendEvent(widget, again)
        finally:
            self._resending = False


def _takes_text(widget: QObject) -> bool:
    enabled = Qt.WidgetAttribute.WA_InputMethodEnabled
    return isinstance(widget, QWidget) and widget.testAttribute(enabled)
