"""One language's base model, or else the treebanks from which it can be learned."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Progress, Steps
from workbench.features.languages import report
from workbench.features.languages.download import host_of
from workbench.features.languages.treebank_files import SUFFIXES
from workbench.formats import archives
from workbench.languages import get_language
from workbench.languages.catalogue import Treebank, treebanks_of
from workbench.store.base_models import BaseModel, base_model, remove_base_model
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    column,
    confirmed,
    label,
    row,
)
from workbench.ui.widgets.file_dialogs import ask_for_folder, ask_to_open
from workbench.ui.widgets.table_view import TableView

_KINDS = {"Treebanks and archives": f"{SUFFIXES} {archives.SUFFIXES}"}


class LanguagePane(QWidget):
    changed = Signal()  # Learning has begun or ended, or a model was removed.

    def __init__(self) -> None:
        super().__init__()
        self.code = ""
        self._offered: list[Treebank] = []
        self._before: BaseModel | None = None  # when learning began
        self.title, self.about = label(role="heading", elide=True), label(wrap=True)
        self.small_print, self.notice = label(role="caption", wrap=True), Notice()
        self.scores, self.treebanks = TableView("Scores"), TableView("Treebanks", wide_column=3)
        self.treebanks.selection_changed.connect(self._describe_download)
        self.step, self.bar = label(elide=True), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.download = button(action(self, "Download and learn", self._download, "", "download"))
        self.from_files = button(action(self, "Learn from files…", self._choose_files))
        self.from_folder = button(action(self, "From a folder…", self._choose_folder))
        self.replace = button(action(self, "Learn another model…", self._offer_treebanks))
        self.remove = button(action(self, "Remove", self._remove, "", "trash-can-outline"))
        self._adding = boxed(row(self.download, self.from_files, self.from_folder, STRETCH))
        self._managing = boxed(row(self.replace, self.remove, STRETCH))
        self._progress = boxed(column(self.step, self.bar))
        # The tables come and go, and this keeps the rest from spreading out when both are hidden.
        tables = boxed(column(self.scores, self.treebanks))
        parts = self.small_print, self.notice, self._adding, self._managing
        self.setLayout(column(self.title, self.about, self._progress, tables, *parts, grow=tables))
        self.worker = Worker(self, "Learning a language", background=True)
        self.worker.progressed.connect(self._show_progress)
        self.worker.failed.connect(self._fail)
        self.worker.ended.connect(self._end)

    def show_language(self, code: str) -> None:
        self.code = code
        self.notice.clear()
        if not code:
            self.title.clear()
            self.about.setText("Type a name in English, or a code. If it has none, type qaa.")
            self._show_only()
        elif base := base_model(code):
            self._show_model(base)
        else:
            self._offer_treebanks()

    def cancel(self) -> None:
        self.worker.stop()
        self.step.setText("Stopping…")
        self.bar.setRange(0, 0)

    def _show_only(self, *shown: QWidget) -> None:
        tables = self.scores, self.treebanks
        for part in *tables, self.small_print, self._progress, self._adding, self._managing:
            part.setVisible(part in shown)

    def _show_model(self, base: BaseModel) -> None:
        self.title.setText(base.name)
        self.about.clear()
        self.remove.setVisible(base.path is not None)
        self._show_only(self._managing)
        with self.notice.catching():
            card = base.card()
            serves = f"Every {get_language(base.code).name} project starts with this model."
            scored = [f"These are its scores on {card.test}."] if card.scores else []
            self.about.setText(" ".join([serves, *card.remarks, *scored]))
            self.scores.show_table(report.scores_table(card))
            self.scores.setVisible(bool(card.scores))
            self.small_print.setText(report.provenance(card))
            self.small_print.show()

    def _offer_treebanks(self) -> None:
        shown, self._offered = self._offered, treebanks_of(self.code)
        self.title.setText(get_language(self.code).name)
        if base := base_model(self.code):
            text = f"The {base.name} stays in use until the new one has been learned."
        elif self._offered:
            text = "It has no model yet. One can be learned from a treebank in a few minutes."
        else:
            text = (
                "It has no model, and no treebank to download. A project starts with the universal "
                "tags, and learns from what you mark. A treebank of your own gives it a start."
            )
        self.about.setText(text)
        self.download.setVisible(bool(self._offered))
        self._show_only(
            self._adding, *([self.treebanks, self.small_print] if self._offered else [])
        )
        if self._offered != shown:  # After a failure, the same treebank is still chosen.
            self.treebanks.show_table(report.treebanks_table(self._offered))
            self.treebanks.select([0])
        self._describe_download()

    @property
    def _chosen(self) -> Treebank:
        return self._offered[next(iter(self.treebanks.selected), 0)]

    def _describe_download(self) -> None:
        if self._offered:
            chosen = self._chosen
            self.small_print.setText(
                f"{chosen.title} would be downloaded from {host_of(chosen)}. "
                "None of your own text is sent."
            )

    def _download(self) -> None:
        self._learn(self._chosen)

    def _choose_files(self) -> None:
        if paths := ask_to_open(self, "Choose a treebank's files or archive", _KINDS, several=True):
            self._learn(paths)

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self, "Choose a treebank's folder", to_read=True):
            self._learn([folder])

    def _learn(self, source: Treebank | Sequence[Path]) -> None:
        self._before = base_model(self.code)
        self.notice.clear()
        self.about.setText("This takes a few minutes. Cancel leaves everything as it was.")
        self._show_only(self._progress)
        self._show_progress([Progress("Starting")])
        self.worker.run(partial(_add, self.code, source))
        self.changed.emit()

    def _show_progress(self, records: Sequence[Progress | Epoch]) -> None:
        if isinstance(last := records[-1], Progress):
            self.step.setText(last.label)
            self.bar.setRange(0, last.total)
            self.bar.setValue(last.done)

    def _end(self) -> None:
        """It shows what is stored, since a Cancel may have come just too late."""
        self.show_language(self.code)
        if base_model(self.code) == self._before:
            self.notice.say("Cancelled. Nothing has changed")
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self._offer_treebanks()  # A file of the user's own is the way out of a failed download.
        self.notice.fail(message)

    def _remove(self) -> None:
        if (base := base_model(self.code)) is None:
            return
        question = (
            f"Remove the {base.name}? Projects keep their annotations, their parses and the models "
            "that they have learned from it."
        )
        if confirmed(self, "Remove the model", question):
            try:
                remove_base_model(base.code)
            except WorkbenchError as error:
                self.notice.fail(str(error))
            else:
                self.show_language(self.code)
                self.changed.emit()


def _add(code: str, source: Treebank | Sequence[Path]) -> Steps[BaseModel]:
    from workbench.features.languages.adding import add_language  # It loads the compiler.

    return add_language(code, source)
