"""The View menu's choices of theme and text size, which are remembered."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication
from PySide6.QtWidgets import QWidget

from workbench.ui.preferences import preferences
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import action

_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0)


class Appearance(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._scheme = str(preferences().value("theme", "system"))
        zoom = preferences().value("zoom", 1.0, float)
        self._step = _ZOOMS.index(zoom if zoom in _ZOOMS else 1.0)
        group = QActionGroup(self)
        for name, text in _THEMES.items():
            command = group.addAction(action(window, text, partial(self.choose, name)))
            command.setCheckable(True)
            command.setChecked(name == self._scheme)
        self.commands: list[QAction | None] = [
            *group.actions(),
            None,
            action(window, "Larger &text", partial(self._zoom, +1), "Ctrl++; Ctrl+="),
            action(window, "S&maller text", partial(self._zoom, -1), "Ctrl+-"),
            action(window, "&Normal text", partial(self._zoom, 0), "Ctrl+0"),
        ]
        self.flip = action(window, "Theme", self._flip, icon_name="theme-light-dark")
        self._choices = dict(zip(_THEMES, group.actions(), strict=True))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, scheme: str) -> None:
        self._scheme = scheme
        preferences().setValue("theme", scheme)
        self._apply()

    def _flip(self) -> None:
        self._choices["light" if theme().name == "dark" else "dark"].trigger()

    def _zoom(self, steps: int) -> None:
        wanted = self._step + steps if steps else _ZOOMS.index(1.0)
        self._step = min(max(wanted, 0), len(_ZOOMS) - 1)
        preferences().setValue("zoom", _ZOOMS[self._step])
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self._scheme == "dark" or (self._scheme == "system" and system_is_dark)
        wanted = ("dark" if dark else "light"), _ZOOMS[self._step]
        if wanted != (theme().name, theme().zoom):
            theme().apply(*wanted)
