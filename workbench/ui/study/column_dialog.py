"""Adding or changing a coded column: its name, its values and their keys."""

import itertools
from collections.abc import Collection, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.errors import WorkbenchError
from workbench.features.study.coding.columns import KEYS, CodedColumn, save_column, with_free_keys
from workbench.features.study.renaming import Renaming, edit_column
from workbench.formats.fields import as_stored
from workbench.store.project import Project
from workbench.ui.widgets.controls import (
    STRETCH,
    boxed,
    choice,
    choose,
    chosen,
    column,
    field,
    form,
    label,
    row,
    scrolled,
)
from workbench.ui.widgets.dialog import Dialog

_FIRST_ROWS, _KEY_WIDTH = 3, 48
_HINT = "Tab leads from value to value. Each is offered a key, which you can change."


class ColumnDialog(Dialog):
    """There is always an empty row for one more value."""

    saved = Signal(object)  # a `Renaming`, whose old name is empty for a new column

    def __init__(
        self,
        parent: QWidget,
        project: Project,
        parts: Sequence[str],
        variables: Collection[str],
        old: CodedColumn | None = None,
    ) -> None:
        """`parts` are those that the query names, and `variables` the names that are taken."""
        super().__init__(parent, "Edit the column" if old else "New column to code")
        self._project, self._variables, self._old = project, variables, old
        self.name = field("such as animacy")
        about = dict.fromkeys([*parts, *([old.about] if old and old.about else [])])
        self.about = choice("About", {"The whole hit": ""} | {f"The word {p}": p for p in about})
        self.values: list[QLineEdit] = []
        self.keys: list[QLineEdit] = []
        self._rows = column(STRETCH, gap=4)
        self._lay_out(bool(about))
        for value, key in old.keys.items() if old else ():
            self._add_row(value, key)
        for _ in range(1 if old else _FIRST_ROWS):
            self._add_row()
        if old:
            self.name.setText(old.name)
            choose(self.about, old.about)
        self.name.setFocus()

    def apply(self) -> None:
        values = [as_stored(box.text()) for box in self.values]
        renamed = dict(zip(self._old.keys if self._old else (), values, strict=False))
        typed: dict[str, str] = {}
        for value, key in zip(values, self.keys, strict=True):
            typed.setdefault(value, key.text())  # Two values that are given one name are merged.
        new = CodedColumn.of(self.name.text(), typed.items(), chosen(self.about))
        if new.name in self._variables:
            raise WorkbenchError(f"the study has a variable “{new.name}”; choose another name")
        renaming = Renaming(self._old.name if self._old else "", new.name, renamed)
        if self._old:
            edit_column(self._project, new, renaming)
        else:
            save_column(self._project, new)
        self.saved.emit(renaming)

    def _lay_out(self, has_parts: bool) -> None:
        self._scroll = scrolled(boxed(self._rows))
        top = form({"Name": self.name} | ({"About": self.about} if has_parts else {}))
        headings = row(label("Value", "muted"), STRETCH, label("Key", "muted"))
        headings.setContentsMargins(0, 0, _KEY_WIDTH // 2, 0)
        hint = label(_HINT, "caption", wrap=True)
        body = column(top, headings, self._scroll, hint, grow=self._scroll)
        self.lay_out(body, "Save" if self._old else "Add")
        self.resize(400, 420)

    def _add_row(self, value: str = "", key: str = "") -> None:
        number = len(self.values) + 1
        value_box, key_box = field(""), field("")
        for box, name, text in (value_box, "Value", value), (key_box, "Key", key):
            box.setAccessibleName(f"{name} {number}")
            box.setText(text)
            box.textEdited.connect(self._follow)
        key_box.setMaxLength(1)
        key_box.setFixedWidth(_KEY_WIDTH)
        self.values.append(value_box)
        self.keys.append(key_box)
        self._rows.insertLayout(number - 1, row(value_box, key_box, grow=value_box))
        about = [self.about] if self.isAncestorOf(self.about) else []
        order = [self.name, *about, *self.values, *self.keys]
        for one, following in itertools.pairwise(order):
            self.setTabOrder(one, following)

    def _follow(self) -> None:
        values = [as_stored(box.text()) for box in self.values]
        keys = with_free_keys(values, [box.text().lower() for box in self.keys])
        for box, key in zip(self.keys, keys, strict=True):
            box.setPlaceholderText(key)
        if values[-1] and len(values) < len(KEYS):
            self._add_row()
