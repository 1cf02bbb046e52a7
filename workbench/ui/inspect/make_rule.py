"""“Make a rule”: the few simplest rules that would have prevented a wrong parse."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.features.inspect import curation
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.examples import Example
from workbench.features.inspect.rules.proposals import RuleProposal, adopt, proposal_table, propose
from workbench.services.mistake import Mistake
from workbench.ui.inspect.listings import row_of
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, button, column, field, label, row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.table_view import TableView

_ABOUT = (
    "Each rule forbids the wrong parse and allows the right one. Effect counts the other parses "
    "that it mends and breaks, in annotated sentences that the model in use did not learn from."
)


class MakeRuleDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, mistake: Mistake) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make a rule")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._mistake = session, mistake
        self.notice, self.reason = Notice(), field("Reason (optional)")
        self.parses = SentenceList("The wrong parse and the right one", max_lines=8)
        self.parses.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table = TableView("Rules", wide_column=1, lines=2)
        self.add = action(self, "Add the rule", self._add, "Return; Enter", "check", local=True)
        self.edit = action(self, "Open in Inspect", self._open, "", "pencil-outline")
        self._lay_out()
        self._choose()
        self._worker = Worker(self, "Trying rules")
        self._worker.failed.connect(self.notice.fail)
        self.table.selection_changed.connect(self._choose)
        self.table.cell_opened.connect(self.add.trigger)
        self.finished.connect(self._worker.stop)
        self.notice.say("trying rules…")
        self._worker.run(lambda: propose(session.shared(Inspection), mistake), self._present)

    def _lay_out(self) -> None:
        cancel = button(action(self, "Cancel", self.reject))
        buttons = button(self.edit), cancel, button(self.add, primary=True)
        parts = self.notice, self.parses, self.table, label(_ABOUT, "caption", wrap=True)
        layout = column(*parts, row(self.reason, *buttons, grow=self.reason), margin=12)
        layout.setStretchFactor(self.parses, 4)
        layout.setStretchFactor(self.table, 5)
        self.setLayout(layout)
        self.resize(1080, 620)

    def _present(self, found: tuple[Mistake, list[RuleProposal]]) -> None:
        self._mistake, proposals = found
        self.notice.clear()
        self.table.show_table(proposal_table(proposals, curation.vocabulary(self._session.project)))
        self.table.select([0])
        self.table.setFocus()
        if proposals[0].does_harm:
            self.notice.say("even the best of these rules would do harm elsewhere", "warning")

    def _choose(self) -> None:
        """Show both parses, with what the chosen rule forbids highlighted."""
        project, (words, right, wrong) = self._session.project, self._mistake
        chosen = project.rules.only(self.table.selected_keys)
        for command in (self.add, self.edit):
            command.setEnabled(bool(chosen.listed))
        analyses = {"Wrong": wrong, "Right": right} if wrong else {"Right": right}
        examples = [Example.of(words, each, caption) for caption, each in analyses.items()]
        shown = row_of([example.with_violations(chosen, project.tagset) for example in examples])
        self.parses.show_rows(1, lambda _: shown)

    def _add(self) -> None:
        (rule,) = self.table.selected_keys
        with self.notice.catching():
            adopt(self._session.project, rule, self._mistake, self.reason.text())
            self._session.say(f"Added the rule {rule}")
            self.accept()

    def _open(self) -> None:
        (rule,) = self.table.selected_keys
        self.reject()
        self._session.open_rule(rule)
