"""“Make a rule”: the few simplest rules that would have prevented a wrong parse."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from workbench.features.inspect import curation
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.examples import Example
from workbench.features.inspect.rules.proposals import RuleOffers, adopt, proposal_table, propose
from workbench.services.mistake import Mistake
from workbench.ui.inspect.listings import row_of
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Notice
from workbench.ui.widgets.controls import action, button, column, field, label, restyle, row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.table_view import TableView

_ABOUT = (
    "Each rule forbids the wrong parse and allows the right one. They were tried on {}: "
    "on this sentence, and on the annotated sentences that it did not learn from."
)


class MakeRuleDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, mistake: Mistake) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make a rule")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._mistake = session, mistake
        self._offers: RuleOffers | None = None
        self.about = label(role="caption", wrap=True)
        self.notice, self.reason = Notice(), field("Reason (optional)")
        self.parses = SentenceList("The wrong parse and the right one", max_lines=8)
        self.parses.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table = TableView("Rules", wide_column=1, lines=2)
        self.add = action(self, "Add the rule", self._add, "Ctrl+Return", local=True)
        self._add_by_default = action(self, "Add", self._add, "Return; Enter", local=True)
        self.add_button = button(self.add)
        self.edit = action(self, "Open in Inspect", self._open, "", "pencil-outline")
        self._lay_out()
        self._choose()
        self._worker = Worker(self, "Trying rules")
        self._worker.failed.connect(self.notice.fail)
        self.table.selection_changed.connect(self._choose)
        self.table.cell_opened.connect(self._add_by_default.trigger)
        self.finished.connect(self._worker.stop)
        self.notice.say("trying rules…")
        self._worker.run(lambda: propose(session.shared(Inspection), mistake), self._present)

    def _lay_out(self) -> None:
        cancel = button(action(self, "Cancel", self.reject))
        buttons = button(self.edit), cancel, self.add_button
        parts = self.notice, self.parses, self.table, self.about
        layout = column(*parts, row(self.reason, *buttons, grow=self.reason), margin=12)
        layout.setStretchFactor(self.parses, 3)
        layout.setStretchFactor(self.table, 5)
        self.setLayout(layout)
        self.resize(1120, 580)

    def _present(self, offers: RuleOffers) -> None:
        self._offers, self._mistake = offers, offers.mistake
        self.notice.clear()
        if offers.obstacle:
            self.notice.say(offers.obstacle, "warning")
        self.about.setText(_ABOUT.format(f"“{offers.model_name}”"))
        vocabulary = curation.vocabulary(self._session.project)
        self.table.show_table(proposal_table(offers.proposals, vocabulary))
        self.table.select([0])
        self.table.setFocus()

    def _choose(self) -> None:
        """Show both parses, with what the chosen rule forbids highlighted."""
        project, (words, right, wrong, *_) = self._session.project, self._mistake
        chosen = project.rules.only(self.table.selected_keys)
        for command in (self.add, self.edit):
            command.setEnabled(bool(chosen.listed))
        is_advised = any(map(self._offers.advises, chosen.listed)) if self._offers else False
        self._add_by_default.setEnabled(is_advised)
        restyle(self.add_button, "primary", is_advised)
        analyses = {"Wrong": wrong, "Right": right} if wrong else {"Right": right}
        examples = [Example.of(words, each, caption) for caption, each in analyses.items()]
        examples = [example.with_violations(chosen, project.tagset) for example in examples]
        if self._mistake.word is not None:
            drawn = {self._mistake.word, *examples[0].arcs_drawn}
            examples = [replace(example, arcs_drawn=drawn) for example in examples]
        shown = row_of(examples)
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
