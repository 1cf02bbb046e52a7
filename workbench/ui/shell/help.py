"""The sheets under Help: every shortcut, the glossary and the credits."""

import html
from collections import defaultdict
from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from workbench import __version__
from workbench.ui.glossary import terms
from workbench.ui.shell.application import NAME
from workbench.ui.shell.faults import log_path
from workbench.ui.theme import colour, theme
from workbench.ui.widgets.controls import column, fitted

HelpSections = Mapping[str, Mapping[str, str]]

# Qt counts keys that few keyboards have, such as Find and Save, among the standard shortcuts.
_RARE_KEYS = frozenset({Qt.Key.Key_Find, Qt.Key.Key_New, Qt.Key.Key_Open, Qt.Key.Key_Save})


class Sheet(QDialog):
    """Terms and what they mean, in sections, open beside the window while the user works."""

    def __init__(self, parent: QWidget, title: str, sections: HelpSections) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.page = QTextBrowser()
        self.page.setAccessibleName(title)
        self._sections = sections
        self._write()
        theme().changed.connect(self._write)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.deleteLater)
        self.setLayout(column(self.page, buttons, grow=self.page, margin=12))
        self.resize(fitted(QSize(620, 600), parent))

    def _write(self) -> None:
        sections = self._sections.items()
        self.page.setHtml("".join(_section(name, rows) for name, rows in sections if rows))


def shortcuts(actions: Iterable[QAction | None]) -> dict[str, str]:
    """The keys of each action that has some, submenus included.

    A key that serves spans in one way and trees in another is listed with both.
    """
    uses = defaultdict[str, list[str]](list)
    for action in filter(None, actions):
        if isinstance(menu := action.menu(), QWidget):
            for key, text in shortcuts(menu.actions()).items():
                uses[key].append(text)
        elif keys := _key_names(action):
            uses[" or ".join(keys[:2])].append(action.iconText())
    return {key: "; ".join(dict.fromkeys(texts)) for key, texts in uses.items()}


def _key_names(action: QAction) -> list[str]:
    """The main keyboard's Return and the keypad's Enter have one name, as in the manual."""
    names = (
        keys.toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")
        for keys in action.shortcuts()
        if not keys.isEmpty() and keys[0].key() not in _RARE_KEYS  # type: ignore[index]
    )
    return list(dict.fromkeys(names))


def glossary() -> HelpSections:
    return {"Glossary": terms()}


def about() -> HelpSections:
    rows = {
        "Version": __version__,
        "Licence": "MIT for the program; CC BY-SA 4.0 for the English model.",
        "English model": "Trained on UD English EWT, by Silveira, Dozat, Schuster, Connor, "
        "de Marneffe, Schneider, Chi, Bowman, Manning, Zhu, Galbraith and Bauer.",
        "Other languages": "File › Languages gives the credit and licence of each added model. "
        "The catalogue of treebanks is from the pages of Universal Dependencies.",
        "Methods": "The hypertag parser is Lyon's. The prediction experiments are those of "
        "Towsey, Diederich, Schellhammer, Chalup and Brugman.",
        "Sample sentences": "Written for the workbench, and model-labelled.",
        "Log": str(log_path()),
    }
    return {NAME: rows}


def _section(name: str, rows: Mapping[str, str]) -> str:
    cells = "".join(
        f'<tr><td width="28%" style="color:{colour("accent").name()}">{html.escape(term)}</td>'
        f"<td>{html.escape(text)}</td></tr>"
        for term, text in rows.items()
    )
    return f'<h3>{html.escape(name)}</h3><table cellpadding="3" width="100%">{cells}</table>'
