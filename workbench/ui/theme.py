"""Named colours, text size and icons, in a light and a dark theme."""

import functools
import re
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

import qtawesome
from PySide6.QtCore import QObject, QRect, QSize, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.core.paths import RESOURCES
from workbench.corpus.labels import BUILT_IN, COLOURS, Label, captions

_POINTS = 13.0 if sys.platform == "darwin" else 9.5
_SHADES = (("surface", -0.03), ("text", 0.02), ("surface", 0.08), ("text", -0.09))  # and hue
_Role = QPalette.ColorRole
_PALETTE = {
    "window": [_Role.Window],
    "surface": [_Role.Base, _Role.ToolTipBase, _Role.Light],
    "raised": [_Role.AlternateBase, _Role.Button],
    "border": [_Role.Mid, _Role.Dark, _Role.Midlight],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "faint": [_Role.PlaceholderText],
    "accent": [_Role.Highlight, _Role.Link, _Role.Accent],
    "on-accent": [_Role.HighlightedText],
}


@dataclass(frozen=True)
class Colours:
    named: dict[str, str]
    cycle: list[str]

    def __getitem__(self, key: str | int) -> QColor:
        """`name/1`, `name/2` and so on are other shades of the colour `name`."""
        if isinstance(key, int):
            return QColor(self.cycle[key % len(self.cycle)])
        name, _, shade = key.partition("/")
        base = QColor(self.named[name])
        if not shade:
            return base
        towards, turn = _SHADES[(int(shade) - 1) % len(_SHADES)]
        lightness = 0.58 * base.lightnessF() + 0.42 * self[towards].lightnessF()
        return QColor.fromHslF((base.hslHueF() + turn) % 1, base.hslSaturationF() * 0.85, lightness)


@functools.cache
def colours_of(name: str) -> Colours:
    data = tomllib.loads((RESOURCES / "themes" / f"{name}.toml").read_text(encoding="utf-8"))
    return Colours(data["colours"], data["cycle"])


class Theme(QObject):
    changed = Signal()
    labels_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = "light"
        self.zoom = 1.0
        self.labels_shown: tuple[str, ...] = ()
        self._labels = {label.name: label for label in BUILT_IN}

    @property
    def colours(self) -> Colours:
        return colours_of(self.name)

    def font(self, scale: float = 1.0, bold: bool = False) -> QFont:
        font = QFont(QApplication.font())
        font.setPointSizeF(_POINTS * self.zoom * scale)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def label_colour(self, name: str) -> QColor:
        return colour(COLOURS.index(self._labels[name].colour) if name in self._labels else "muted")

    def label_caption(self, name: str) -> str:
        return captions({name, *self._labels})[name]

    def show_labels(self, labels: Sequence[Label], shown: tuple[str, ...]) -> None:
        """The open project's labels, and those of them that every sentence is drawn with."""
        named = {label.name: label for label in labels}
        if (named, shown) != (self._labels, self.labels_shown):
            self._labels, self.labels_shown = named, shown
            self.labels_changed.emit()

    def apply(self, name: str, zoom: float = 1.0) -> None:
        self.name, self.zoom = name, zoom
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        if not app.styleSheet():
            app.setStyle("Fusion")
        app.setPalette(self._palette())
        if app.font() != self.font():  # Setting it lays every widget out again.
            app.setFont(self.font())
        app.setStyleSheet(self._style_sheet())
        self.changed.emit()

    def _palette(self) -> QPalette:
        palette = QPalette()
        for name, roles in _PALETTE.items():
            for role in roles:
                palette.setColor(role, self.colours[name])
        for role in _PALETTE["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colours["faint"])
        return palette

    def _style_sheet(self) -> str:
        values = self.colours.named | {
            "small": f"{_POINTS * self.zoom * 0.9:.1f}pt",
            "large": f"{_POINTS * self.zoom * 1.25:.1f}pt",
            "icons": (RESOURCES / "icons").as_posix(),
        }
        template = (RESOURCES / "themes" / "style.qss").read_text(encoding="utf-8")
        return re.sub(r"@([a-z-]+)", lambda match: values[match[1]], template)


@functools.cache
def theme() -> Theme:
    return Theme()


def colour(key: str | int) -> QColor:
    """A colour of the current theme, by name or by its place in the cycle. It is shared."""
    return _colour(theme().name, key)


@functools.cache
def _colour(name: str, key: str | int) -> QColor:
    return colours_of(name)[key]


def tint(ink: QColor, share: float) -> QColor:
    """That share of the ink, on the panels' ground."""
    ground = colour("surface")
    channels = (QColor.redF, QColor.greenF, QColor.blueF)
    red, green, blue = (of(ink) * share + of(ground) * (1 - share) for of in channels)
    return QColor.fromRgbF(red, green, blue)


class _ThemedIcon(QIconEngine):
    """Looks its colour up each time that it is drawn, so it follows the theme."""

    def __init__(self, name: str, tone: str | int) -> None:
        super().__init__()
        self._name, self._tone = name, tone

    def _drawn(self, size: QSize, mode: QIcon.Mode) -> QPixmap:
        tone = "faint" if mode == QIcon.Mode.Disabled else self._tone
        return _glyph(self._name, colour(tone).name(), size.width(), size.height())

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self._drawn(size, mode))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return self._drawn(size, mode)

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._name, self._tone)


@functools.cache
def _glyph(name: str, rgb: str, width: int, height: int) -> QPixmap:
    glyph: QIcon = qtawesome.icon(f"mdi6.{name}", color=rgb)
    return glyph.pixmap(QSize(width, height), 1.0)


@functools.cache
def icon(name: str, tone: str | int = "muted") -> QIcon:
    """A Material Design icon, such as `play` or `magnify`."""
    return QIcon(_ThemedIcon(name, tone))
