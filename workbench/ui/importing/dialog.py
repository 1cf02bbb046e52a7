"""The import dialog: a preview first, then all the sentences or none."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QDialog, QProgressBar, QWidget

from workbench.core.steps import Progress, Steps
from workbench.core.wording import counted
from workbench.formats.inputs import Choices, Input, find_inputs
from workbench.formats.registry import FORMATS, readable_suffixes, readers
from workbench.services.import_report import ALL, SPLIT_OTHERWISE, Duplicates, Report
from workbench.services.importing import Import
from workbench.ui.importing.guesses import Guesses
from workbench.ui.importing.maker import MakerChoice
from workbench.ui.importing.preview import ImportPreview
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import action, choice, chosen, column, fitted, label
from workbench.ui.widgets.dialog import Dialog
from workbench.ui.widgets.file_dialogs import ask_to_open

_DUPLICATES = {
    "Skip those imported before": Duplicates.IMPORTED,
    "Skip every repeat": Duplicates.ALL,
    "Keep them all": Duplicates.NONE,
}


def start_import(
    session: Session, parent: QWidget, paths: Sequence[Path] = (), text: str = ""
) -> None:
    """Open the dialog for files and folders, or for a text. Given neither, it asks for files."""
    if not paths and not text:
        kinds = {each.title: each.suffixes for each in FORMATS.values() if each.suffixes}
        paths = ask_to_open(
            parent, "Import", {"Corpora": " ".join(readable_suffixes())} | kinds, True
        )
    if paths or text:
        ImportDialog(session, parent, paths, text).open()


class ImportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, paths: Sequence[Path], text: str) -> None:
        super().__init__(parent, "Import")
        self._session, self._paths, self._text = session, paths, text
        self._report: Report | None = None
        self._import: Import | None = None
        self._leaving = False
        self._worker = Worker(self, "Importing")
        self.preview, self.guesses, self.maker = ImportPreview(), Guesses(), MakerChoice()
        self._body = OrEmpty(self.preview, "file-search-outline")
        formats = {each.title: name for name, each in readers().items()}
        self.read_as = choice("Read as", {"What each file looks like": ""} | formats)
        self.duplicates = choice("Duplicates", _DUPLICATES)
        self._status = label(role="muted", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumHeight(6)
        self._see_problems = action(self, "Show problems", self.preview.show_problems)
        parts = self._status, self._bar, self.notice, self._body, self.maker, self.guesses
        choices = label("Read as", "muted"), self.read_as, label("Duplicates", "muted")
        self.lay_out(column(*parts, grow=self._body), "Import", *choices, self.duplicates)
        self.resize(fitted(QSize(980, 600), parent))
        self._worker.progressed.connect(self._show_progress)
        self._worker.failed.connect(self._fail)
        self._worker.busy_changed.connect(self._follow_work)
        self.read_as.currentIndexChanged.connect(self._start_preview)
        self.guesses.changed.connect(self._start_preview)
        self.maker.changed.connect(self._start_preview)
        self.duplicates.currentIndexChanged.connect(self._update_button)
        self.cancel_button.setFocus()  # Qt would choose a box, whose choice an arrow key changes.
        self._start_preview()

    def reject(self) -> None:
        """The dialog stays until its work has stopped, so that it can tell what became of it."""
        self._leaving = True
        self._worker.stop()
        self._follow_work(self._worker.busy)

    def _start_preview(self) -> None:
        self._report = None
        self.heading.setText(self._title())
        self.notice.clear()
        self._body.say("Reading…", "Nothing is added to the project until you choose Import")
        with self.notice.catching():
            choices = replace(self.guesses.choices, made_by=self.maker.made_by)
            self._worker.run(partial(self._preview_as, chosen(self.read_as), choices), self._show)

    def _title(self) -> str:
        if len(self._paths) > 1:
            return f"Import {len(self._paths):,} files"
        return f"Import {self._paths[0].name if self._paths else 'pasted text'}"

    def _preview_as(self, format: str, choices: Choices) -> Steps[Report]:
        inputs = find_inputs(self._paths, format, choices)
        inputs = inputs or [Input.pasted(self._text, format, choices)]
        return Import(self._session.project, inputs).preview()

    def _show(self, report: Report) -> None:
        self._report = report
        self.preview.show_report(report)
        self.guesses.show_report(report)
        self.maker.show_report(report)
        formats = dict.fromkeys(file.format for file in report.files if file.sentences)
        fields = [f"Fields: {', '.join(list(report.fields)[:12])}"] if report.fields else []
        parts = [counted(report.counts[ALL]), *formats, *fields, report.renaming]
        self._status.setText(" · ".join(filter(None, parts)))
        if report.groups or report.problems:
            self._body.fill()
        else:
            self._body.say("There are no sentences here", "Cancel, and choose another file")
        if report.lost and report.groups:
            message = f"{counted(report.lost, 'part')} could not be read. The rest can be imported"
            self.notice.say(message, "warning", self._see_problems)
        elif report.lost:
            self.notice.fail(
                "No sentence could be read. Mend the file, or read it as another format"
            )
        elif left_out := report.counts[SPLIT_OTHERWISE]:
            self.notice.say(
                f"{counted(left_out, 'parse')} will be left out, since the project cuts that text "
                "into other sentences. To have them all, export the corpus and parse that file",
                "warning",
            )

    def _update_button(self) -> None:
        report, duplicates = self._report or Report(), chosen(self.duplicates)
        outcome = _outcome(report.to_add(duplicates), report, duplicates)
        self.main_action.setEnabled(bool(outcome) and not self._worker.busy)
        self.main_button.setText(f"Import {outcome}".strip())
        if report.groups and not outcome:
            self.notice.say(
                "The project has all of these already. To add them again, keep duplicates"
            )

    def proceed(self) -> None:
        if self._report:
            with self.notice.catching():
                made_by = self.maker.made_by  # The name may have been typed since the preview.
                inputs = [
                    replace(file.source, choices=replace(file.source.choices, made_by=made_by))
                    for file in self._report.files
                    if not file.refused
                ]
                self._import = Import(self._session.project, inputs)
                self._session.edit(self._worker, partial(self._import.run, chosen(self.duplicates)))

    def _show_progress(self, records: list[Progress]) -> None:
        self._status.setText(records[-1].label)
        total = self._report.to_add(chosen(self.duplicates)) if self._report else 0
        self._bar.setRange(0, records[-1].total or total)
        self._bar.setValue(records[-1].done)

    def _fail(self, message: str) -> None:
        self.notice.fail(f"{message}; nothing was imported")
        self._status.clear()
        if self._report is None:
            self._body.say("There is nothing to import", "Cancel, and choose another file")

    def _follow_work(self, busy: bool) -> None:
        self._bar.setRange(0, 0)
        self._bar.setVisible(busy)
        for box in (self.read_as, self.duplicates, self.guesses, self.maker):
            box.setEnabled(not (busy and self._import))
        self._update_button()
        if busy:
            return
        if self._import and (added := self._import.added) is not None:
            outcome = _outcome(len(added), self._import.report, chosen(self.duplicates))
            self._session.say(f"Imported {outcome or 'nothing'}")
            self.done(QDialog.DialogCode.Accepted)
            self._session.workspace_wanted.emit("Annotate")
            if added:
                self._session.imported.emit(added[0])
        elif self._leaving:
            self._session.say("Nothing was imported")
            self.done(QDialog.DialogCode.Rejected)
        elif self.main_action.isEnabled() and not isinstance(self.focusWidget(), QComboBox):
            self.main_button.setFocus(Qt.FocusReason.OtherFocusReason)
        self._import = None


def _outcome(added: int, report: Report, duplicates: Duplicates) -> str:
    completed, attached = report.to_complete(duplicates), report.to_attach(duplicates)
    parts = {
        counted(added): added,
        f"spans for {counted(completed)}": completed,
        f"parses for {counted(attached)}": attached,
    }
    return " and ".join(part for part, count in parts.items() if count)
