"""Exporting the corpus: a choice of format, then a file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from workbench.core.wording import counted
from workbench.formats.registry import FORMATS, writers
from workbench.services.exporting import export_to
from workbench.ui.session import Session
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import GAP, column, label
from workbench.ui.widgets.dialog import Dialog
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.meter import Meter

_UNDER_TITLE = 19  # pixels
_WHAT = "The file holds the text and what is checked. Parses are left out."


def export_corpus(session: Session, parent: QWidget) -> None:
    if len(session.project.sentences):
        ExportDialog(session, parent).open()
    else:
        session.say("There is nothing to export yet. Import some sentences first")


class ExportDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Export corpus")
        self._session, self._worker = session, Worker(self, "Exporting")
        self.formats = QButtonGroup(self)
        options = column(gap=2)
        for index, writer in enumerate(writers("corpus").values()):
            option, about = QRadioButton(writer.title), label(writer.about, "muted")
            option.setAccessibleDescription(writer.about)
            about.setContentsMargins(_UNDER_TITLE, 0, 0, GAP)
            self.formats.addButton(option, index)
            options.addWidget(option)
            options.addWidget(about)
        self.formats.button(0).setChecked(True)
        self.scope = SubcorpusChoice(session, hide_if_none=True)
        self.scope.changed.connect(self._name_scope)
        self._name_scope()
        body = column(label(_WHAT, "muted", wrap=True), Card("", options), Meter(self._worker))
        self.lay_out(body, "Export…", self.scope)
        self._worker.failed.connect(self.notice.fail)
        self._worker.busy_changed.connect(self.main_action.setDisabled)
        self.finished.connect(self._worker.stop)

    def _name_scope(self) -> None:
        whole = counted(len(self._session.project.sentences))
        self.heading.setText(f"Export {'the sentences' if self.scope.subcorpus else whole}")

    def proceed(self) -> None:
        name, writer = list(writers("corpus").items())[self.formats.checkedId()]
        project, kinds = self._session.project, {writer.title: FORMATS[name].suffix}
        if path := ask_to_save(self, "Export corpus", kinds, project.path.stem):
            self.notice.clear()
            self._worker.run(
                partial(export_to, project, path, name, self.scope.subcorpus),
                lambda _: self._finish(path),
            )

    def _finish(self, path: Path) -> None:
        self._session.say(f"Exported to {path}")
        self.accept()
