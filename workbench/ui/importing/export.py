"""Exporting the corpus: a choice of format, then a file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QDialog, QProgressBar, QRadioButton, QWidget

from workbench.core.steps import Progress
from workbench.core.wording import counted
from workbench.formats.registry import FORMATS, writers
from workbench.services.exporting import export_to
from workbench.ui.session import Session
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.controls import GAP, STRETCH, action, button, column, label, row
from workbench.ui.widgets.file_dialogs import ask_to_save

_UNDER_TITLE = 19  # pixels


def export_corpus(session: Session, parent: QWidget) -> None:
    if len(session.project.sentences):
        ExportDialog(session, parent).open()
    else:
        session.say("There is nothing to export yet. Import some sentences first")


class ExportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export corpus")
        self._session, self._worker = session, Worker(self, "Exporting")
        self.notice, self.formats = Notice(), QButtonGroup(self)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumHeight(6)
        self._bar.hide()
        options = column(gap=2)
        for index, writer in enumerate(writers("corpus").values()):
            option, about = QRadioButton(writer.title), label(writer.about, "muted")
            option.setAccessibleDescription(writer.about)
            about.setContentsMargins(_UNDER_TITLE, 0, 0, GAP)
            self.formats.addButton(option, index)
            options.addWidget(option)
            options.addWidget(about)
        self.formats.button(0).setChecked(True)
        self._start = action(self, "Export…", self._run)
        start = button(self._start, primary=True)
        start.setDefault(True)
        self.scope = SubcorpusChoice(session, hide_if_none=True)
        self._headline = label(role="heading")
        self.scope.changed.connect(self._name_scope)
        self._name_scope()
        headline = row(self._headline, STRETCH, self.scope)
        footer = row(STRETCH, button(action(self, "Cancel", self.reject)), start)
        parts = (headline, Card("", options), self.notice, self._bar, footer)
        self.setLayout(column(*parts, margin=2 * GAP))
        self._worker.progressed.connect(self._show_progress)
        self._worker.failed.connect(self.notice.fail)
        self._worker.busy_changed.connect(self._bar.setVisible)
        self._worker.busy_changed.connect(self._start.setDisabled)
        self.finished.connect(self._worker.stop)
        self.finished.connect(self.deleteLater)

    def _name_scope(self) -> None:
        whole = counted(len(self._session.project.sentences))
        self._headline.setText(f"Export {'the sentences' if self.scope.subcorpus else whole}")

    def _run(self) -> None:
        name, writer = list(writers("corpus").items())[self.formats.checkedId()]
        project, kinds = self._session.project, {writer.title: FORMATS[name].suffix}
        if path := ask_to_save(self, "Export corpus", kinds, project.path.stem):
            self.notice.clear()
            self._worker.run(
                partial(export_to, project, path, name, self.scope.subcorpus),
                lambda _: self._finish(path),
            )

    def _show_progress(self, records: list[Progress]) -> None:
        self._bar.setRange(0, records[-1].total)
        self._bar.setValue(records[-1].done)

    def _finish(self, path: Path) -> None:
        self._session.say(f"Exported to {path}")
        self.accept()
