"""Choosing the column by which a table is joined."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from workbench.core.wording import counted
from workbench.features.study.join_keys import JoinKey
from workbench.ui.widgets.controls import choice, column, label
from workbench.ui.widgets.dialog import Dialog


class KeyDialog(Dialog):
    def __init__(
        self, parent: QWidget, keys: Sequence[JoinKey], join: Callable[[JoinKey], None]
    ) -> None:
        super().__init__(parent, "Choose the table's key")
        self._keys, self._join = keys, join
        self.key = choice("Key", {_described(key): place for place, key in enumerate(keys)})
        question = label("Which column says what each row is about?", "muted")
        self.setMinimumWidth(460)
        self.lay_out(column(question, self.key), "Join")

    def apply(self) -> None:
        self._join(self._keys[self.key.currentIndex()])


def _described(key: JoinKey) -> str:
    sheet = f" of “{key.sheet}”" if key.sheet else ""
    return f"“{key.heading}”{sheet} names the {key.field} ({counted(len(key.rows), 'row')})"
