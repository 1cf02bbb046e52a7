"""Choosing the sentences that a run is tested on."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from workbench.corpus.splits import MAX_FOLDS, Method, Split
from workbench.features.train.outlook import groups
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import (
    action,
    button,
    choice,
    choose,
    chosen,
    literal,
    number,
    offer,
)
from workbench.ui.widgets.file_dialogs import ask_to_open

_METHODS = {
    "A random share": Method.HELD_OUT,
    "Each of k folds": Method.FOLDS,
    "Whole documents": Method.DOCUMENTS,
    "One group": Method.GROUP,
    "A separate file": Method.FILE,
}


class SplitFields(QObject):
    """The `panel` places its `rows` in a form."""

    changed = Signal()

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._panel, self._listing = panel, panel.worker()
        self._file, self._group = "", ("", "")
        self.method, self.group = choice("Test on", _METHODS), choice("Group", {})
        self.share, self.folds = number("", 1, 1, 90, "%"), number("", 2, 2, MAX_FOLDS)
        self.file = button(action(panel, "Choose…", self._ask_for_file, "", "folder-outline"))
        self.rows: dict[str, QWidget] = {
            "Test on": self.method,
            "Share": self.share,
            "Folds": self.folds,
            "Group": self.group,
            "File": self.file,
        }
        self.method.currentIndexChanged.connect(self.list_groups)
        self.method.activated.connect(self._ask_for_missing_file)
        self.group.currentIndexChanged.connect(self._take_group)
        for signal in (
            self.method.currentIndexChanged,
            self.share.valueChanged,
            self.folds.valueChanged,
        ):
            signal.connect(self.changed)

    @property
    def waiting(self) -> bool:
        """Whether the groups to choose from are still being read."""
        return self._listing.busy and not self._group[0]

    def split(self) -> Split:
        """Raises `WorkbenchError` if a file or a group is yet to be chosen."""
        method = chosen(self.method)
        field, value = self._group if method is Method.GROUP else ("", "")
        return Split(method, self.share.value(), self.folds.value(), self._file, 0, field, value)

    def show_split(self, split: Split) -> None:
        self._group = split.field, split.value
        choose(self.group, self._group)
        choose(self.method, split.method)
        self.share.setValue(split.share)
        self.folds.setValue(split.folds)
        self._take_file(split.file)

    def show_what_applies(self, form: QFormLayout) -> None:
        method = chosen(self.method)
        form.setRowVisible(self.share, method in (Method.HELD_OUT, Method.DOCUMENTS))
        form.setRowVisible(self.folds, method is Method.FOLDS)
        form.setRowVisible(self.group, method is Method.GROUP)
        form.setRowVisible(self.file, method is Method.FILE)

    def list_groups(self) -> None:
        if chosen(self.method) is Method.GROUP:
            self._listing.run(lambda: groups(self._panel.project), self._offer_groups)

    def _offer_groups(self, pairs: list[tuple[str, str]]) -> None:
        offer(self.group, {f"{field}: {value}": (field, value) for field, value in pairs})
        choose(self.group, self._group)
        self._take_group()

    def _take_group(self) -> None:
        self._group = chosen(self.group) or ("", "")
        self.changed.emit()

    def _ask_for_missing_file(self) -> None:
        if chosen(self.method) is Method.FILE and not self._file:
            self._ask_for_file()

    def _ask_for_file(self) -> None:
        kinds = {"Annotated sentences": ".conllu .jsonl .brackets .csv"}
        for path in ask_to_open(self._panel, "Choose the file to test on", kinds):
            self._take_file(str(path))

    def _take_file(self, path: str) -> None:
        self._file = path
        self.file.setText(literal(Path(path).name) or "Choose…")
        self.changed.emit()
