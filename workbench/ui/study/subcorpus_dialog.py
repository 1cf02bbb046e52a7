"""Making or editing a subcorpus, by ticking values of fields or giving ranges of their numbers."""

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.folding import fold
from workbench.features.study.index import Index
from workbench.languages.alphabet import alphabetical
from workbench.services.fields import shown_value
from workbench.services.numbers import Range, read_number, written
from workbench.services.subcorpora import (
    Subcorpus,
    delete_subcorpus,
    save_subcorpus,
    subcorpora,
)
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.widgets.cards import sentence_case
from workbench.ui.widgets.controls import action, boxed, button, column, field, form, label, row
from workbench.ui.widgets.dialog import Dialog

_MOST_VALUES = 1_000
_VALUE = Qt.ItemDataRole.UserRole


class SubcorpusDialog(Dialog):
    saved = Signal(str)

    def __init__(self, panel: Panel, index: Index, start: Subcorpus) -> None:
        """`start` has no name if it is new."""
        super().__init__(panel, "Edit subcorpus" if start.name else "New subcorpus")
        self._project, self._index, self._old_name = panel.project, index, start.name
        names = index.fields.names
        kept = {name: own for name, own in start.fields.items() if name in names}
        self._ticked = {name: list(own) for name, own in kept.items() if isinstance(own, tuple)}
        self._ends = {  # as they are typed
            name: ["" if end is None else written(end) for end in (own.least, own.most)]
            for name, own in kept.items()
            if isinstance(own, Range)
        }
        self.least, self.most = field("The least"), field("The most")
        self._range = boxed(
            row(label("From", "muted"), self.least, label("to", "muted"), self.most)
        )
        self.name, self.find_value = field("Name"), field("Find a value", "magnify")
        self.name.setText(start.name)
        self.fields, self.values, self.extent = QListWidget(), QListWidget(), label(wrap=True)
        self.fields.setAccessibleName("Fields")
        self.values.setAccessibleName("Values")
        self.fields.addItems(names)
        self.fields.setMaximumWidth(200)
        self.fields.currentRowChanged.connect(self._list_values)
        self.find_value.textChanged.connect(self._list_values)
        self.values.itemChanged.connect(self._tick)
        self.least.textEdited.connect(self._type_range)
        self.most.textEdited.connect(self._type_range)
        self._lay_out()
        self.fields.setCurrentRow(names.index(next(iter(kept), index.fields.grouping)))
        self._describe()

    @property
    def subcorpus(self) -> Subcorpus:
        fields: dict[str, tuple[str, ...] | Range] = {
            name: tuple(values) for name, values in self._ticked.items() if values
        }
        fields |= {name: Range(*map(_end, ends)) for name, ends in self._ends.items()}
        return Subcorpus(" ".join(self.name.text().split()) or self._own_name(), fields)

    def apply(self) -> None:
        made = self.subcorpus
        if made.name != self._old_name and made.name in subcorpora(self._project):
            raise WorkbenchError(f"there is a subcorpus “{made.name}” already")
        with self._project.history.edit("Save subcorpus", Topic.SUBCORPORA):
            if made.name != self._old_name:
                delete_subcorpus(self._project, self._old_name)
            save_subcorpus(self._project, made)
        self.saved.emit(made.name)

    def _lay_out(self) -> None:
        hint = label(
            "A sentence belongs if, in each field that you limit, it has a ticked value "
            "or a number in the range.",
            "muted",
            wrap=True,
        )
        lists = row(self.fields, column(self._range, self.find_value, self.values))
        body = column(hint, lists, self.extent, form({"Name": self.name}), grow=lists)
        delete = [button(action(self, "Delete", self._delete))] if self._old_name else []
        self.lay_out(body, "Save", *delete)
        self.resize(620, 480)

    def _own_name(self) -> str:
        values = [shown_value(value) for values in self._ticked.values() for value in values]
        values += [f"{name} {Range(*map(_end, ends))}" for name, ends in self._ends.items()]
        return ", ".join(values[:3]) + ("…" if len(values) > 3 else "")

    def _list_values(self) -> None:
        name, sought = self.fields.currentItem().text(), fold(self.find_value.text())
        column = self._index.fields.column(name)
        counts, ticked = column.counts(), set(self._ticked.get(name, ()))
        sizes = {column.values[code]: counts[code] for code in np.flatnonzero(counts)}
        listed = [value for value in {*sizes, *ticked} if sought in fold(value)]
        listed.sort(key=alphabetical(self._project.language))
        if (amounts := self._index.fields.amounts(name)) is not None:
            numbers = dict(zip(column.values, np.nan_to_num(amounts, nan=np.inf), strict=True))
            listed.sort(key=lambda value: numbers.get(value, np.inf))
        self._range.setVisible(amounts is not None or name in self._ends)
        for edit, typed in zip(
            (self.least, self.most), self._ends.get(name, ("", "")), strict=True
        ):
            if edit.text().strip() != typed:
                edit.setText(typed)
        with QSignalBlocker(self.values):
            self.values.clear()
            for value in listed[:_MOST_VALUES]:
                size = counted(int(sizes.get(value, 0)), "sentence")
                item = QListWidgetItem(f"{shown_value(value)}   ({size})", self.values)
                item.setData(_VALUE, value)
                item.setCheckState(
                    Qt.CheckState.Checked if value in ticked else Qt.CheckState.Unchecked
                )
            if len(listed) > _MOST_VALUES:
                self.values.addItem(f"{len(listed) - _MOST_VALUES:,} more; type above to find one")

    def _tick(self, item: QListWidgetItem) -> None:
        """A field has ticks or a range, so each takes the place of the other."""
        ticked = self._ticked.setdefault(name := self.fields.currentItem().text(), [])
        self._ends.pop(name, None)
        self.least.clear()
        self.most.clear()
        if item.checkState() == Qt.CheckState.Checked:
            ticked.append(item.data(_VALUE))
        else:
            ticked.remove(item.data(_VALUE))
        self._describe()

    def _type_range(self) -> None:
        name = self.fields.currentItem().text()
        self._ends[name] = [edit.text().strip() for edit in (self.least, self.most)]
        if not any(self._ends[name]):
            del self._ends[name]
        if self._ticked.pop(name, None):
            self._list_values()
        self._describe()

    def _describe(self) -> None:
        try:
            made = self.subcorpus
            inside = made.mask(self._index.fields)
        except WorkbenchError as error:  # A number may be half typed.
            self.extent.setText(sentence_case(str(error)))
            return
        size = (
            counted(int(inside.sum()), "sentence"),
            counted(int(self._index.lengths[inside].sum()), "word"),
        )
        self.extent.setText(f"{made}: {', '.join(size)}" if made.fields else "Nothing is ticked.")
        self.name.setPlaceholderText(self._own_name())

    def _delete(self) -> None:
        delete_subcorpus(self._project, self._old_name)
        self.reject()


def _end(typed: str) -> float | None:
    number = read_number(typed)
    if typed and number is None:
        raise WorkbenchError(f"“{typed}” is not a number")
    return number
