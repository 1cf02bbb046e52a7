"""The table of rules, with the evidence on each and the annotations that contradict them."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.core.steps import Steps
from workbench.features.inspect import curation
from workbench.features.inspect.rules.conflicts import beyond_limits, conflicts
from workbench.features.inspect.rules.effects import Effect
from workbench.features.inspect.rules.examples import Listing
from workbench.features.inspect.rules.usage import Usage, measure_usage, rule_table
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rule_editing import matching, removing
from workbench.grammar.rules import Limits
from workbench.store.changes import Topic
from workbench.ui.inspect.context import CORPUS_TOPICS, InspectContext, InspectPanel
from workbench.ui.inspect.listings import ListingView
from workbench.ui.inspect.preview_pane import PreviewPane
from workbench.ui.inspect.rule_editor import LimitsEditor, RuleEditor
from workbench.ui.inspect.rule_files import RuleFiles
from workbench.ui.inspect.word_lists import WordListsPanel
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import action, button, column, field, icon_button, row, split
from workbench.ui.widgets.table_view import Badge, TableView

Measured = tuple[Mapping[str, Usage], Listing, Listing]


class RulesPanel(InspectPanel):
    watches = CORPUS_TOPICS | {Topic.RULES, Topic.LABELS}

    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self._usage: Mapping[str, Usage] = {}
        self._effects: Mapping[str, Effect] = {}
        self._rules: dict[str, Rule] = {}
        self.table = TableView("Rules", several=True, wide_column=-1, lines=2)
        self.search = field("Find a rule", "magnify")
        self.editor, self.limits = RuleEditor(self), LimitsEditor()
        self.files, self.preview = RuleFiles(self), PreviewPane(self)
        self.conflicts = ListingView(self.session, "Conflicts")
        self.too_long = ListingView(self.session, "Over limits")
        self.word_lists = WordListsPanel(self.session)
        self._declare_commands()
        self._lay_out()
        self._measuring = self.worker("Measuring the rules")
        self._trying = self.worker("Trying the rules", background=True)
        self.table.badge_clicked.connect(self._tick)
        self.table.selection_changed.connect(self._choose)
        self.table.cell_opened.connect(self.edit.trigger)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self.table.setFocus)
        self.editor.typed.connect(self._choose)
        self.editor.stored.connect(self._stored)
        self.limits.changed.connect(self._set_limits)

    def commands(self) -> Sequence[QAction]:
        return self.new, *self._on_selected, self.files.merge, self.files.replace, self.files.export

    def refresh(self) -> None:
        rules, net = self.project.rules, self.context.source

        def measure() -> Steps[Measured]:
            corpus = self.inspection.corpus_strings()
            usage = yield from measure_usage(corpus, rules)
            return usage, conflicts(corpus, rules), beyond_limits(corpus, rules.limits)

        self._list()
        self.limits.show_limits(rules.limits)
        self.editor.refresh()
        self._measuring.run(measure, self._present)
        self._trying.run(
            lambda: self.inspection.effects(net, rules, rules.listed), self._show_effects
        )
        self._preview()

    def show_rule(self, rule: Rule | Limits) -> None:
        self.reveal()
        if isinstance(rule, Limits):
            self.side.setCurrentWidget(self.too_long)
            self.limits.setFocus()
        elif curation.find_rule(self.project, str(rule)):
            self._select(str(rule))
            self.table.setFocus()
        else:
            self.editor.propose(rule)

    @property
    def _selected(self) -> list[Rule]:
        return [self._rules[text] for text in self.table.selected_keys]

    def _declare_commands(self) -> None:
        table = self.table
        self.new = action(self, "New rule", self._start_new, "Ins", "plus")
        self.edit = action(table, "Edit", self._edit, "F2", "pencil-outline", local=True)
        self.toggle = action(table, "On or off", self._toggle, "Space", "power", local=True)
        self.release = action(table, "Release to the net", self._release, "", "lock-open-outline")
        self.delete = action(table, "Delete", self._delete, "Del", "delete-outline", local=True)
        self._on_selected = self.edit, self.toggle, self.release, self.delete

    def _lay_out(self) -> None:
        commands = self.edit, self.toggle, self.delete, self.files.merge, self.files.export
        buttons = button(self.release), *map(icon_button, commands)
        tools = row(self.search, *buttons, grow=self.search, gap=4)
        listed_rules = column(self.editor, self.table, tools, self.limits, grow=self.table)
        self.side = QTabWidget()
        self.side.addTab(self.conflicts, "Conflicts")
        self.side.addTab(self.preview, "Effect")
        self.side.addTab(self.too_long, "Over limits")
        self.side.addTab(self.word_lists, "Lists")
        panes = split("rules", {Card("", listed_rules): 55, Card("", column(self.side)): 45})
        self.setLayout(column(self.notice, panes, grow=panes))
        self.focus_target = self.table

    def _list(self) -> None:
        shown = matching(self.project.rules, self.search.text())

        def badge(place: int) -> Badge:
            if not shown[place].enabled:
                return "checkbox-blank-outline", "muted"
            usage = self._usage.get(str(shown[place]))
            return "checkbox-marked", "warning" if usage and len(usage.conflicts) else "good"

        self._rules = {str(rule): rule for rule in shown}
        self.table.show_table(rule_table(shown, self._usage, self._effects, brief=True), badge)

    def _present(self, measured: Measured) -> None:
        self._usage, *listings = measured
        self._list()
        for view, listing in zip((self.conflicts, self.too_long), listings, strict=True):
            view.show_listing(listing)
            self.side.setTabText(self.side.indexOf(view), f"{listing.title}  {len(listing.ids):,}")

    def _show_effects(self, effects: Mapping[str, Effect]) -> None:
        self._effects = effects
        self._list()

    def _select(self, text: str) -> None:
        if text not in map(str, matching(self.project.rules, self.search.text())):
            self.search.clear()
        self._list()
        self.table.select([at for at, key in enumerate(self.table.table.keys) if key == text])

    def _stored(self, text: str, was_edit: bool) -> None:
        """After a new rule the cursor stays in the field, for the next."""
        self._select(text)
        (self.table if was_edit else self.editor).setFocus()

    def _choose(self) -> None:
        self._preview()
        if not self.preview.empty:
            self.side.setCurrentWidget(self.preview)

    def _preview(self) -> None:
        """Preview the rule that is being typed or, if there is none, those that are selected."""
        selected, draft, table = self._selected, self.editor.draft(), self.project.rules
        for command in self._on_selected:
            command.setEnabled(len(selected) == 1 if command is self.edit else bool(selected))
        if any(isinstance(rule, ArcRule) for rule in selected):  # No run of Hodyne learns arcs.
            self.release.setEnabled(False)
        if draft and self.editor.editing:
            table = removing(table, [self.editor.editing])
        if draft:
            self.preview.show_rules([draft], table)
        elif selected:
            notes = self._notes(selected[0]) if len(selected) == 1 else ""
            self.preview.show_rules(selected, table, notes)
        else:
            self.preview.clear("No rule is selected", "Choose or type one to see what it does.")

    def _notes(self, rule: Rule) -> str:
        wording = str(rule.in_words(curation.vocabulary(self.project)))
        reason = "" if rule.reason == wording else rule.reason
        notes = " ".join(filter(None, (wording, reason, f"Origin: {rule.origin}.")))
        if (usage := self._usage.get(str(rule))) and usage.covered_by:
            notes += f"\nRedundant: {usage.covered_by} forbids all that it does."
        return notes

    def _start_new(self) -> None:
        self.editor.edit(None)
        self.editor.setFocus()

    def _edit(self) -> None:
        self.editor.edit(self._selected[0])
        self.editor.setFocus()

    def _toggle(self) -> None:
        rules = self._selected
        with self.notice.catching():
            curation.enable_rules(self.project, rules, not all(rule.enabled for rule in rules))

    def _tick(self, place: int) -> None:
        rule = self._rules[str(self.table.table.keys[place])]
        with self.notice.catching():
            curation.enable_rules(self.project, [rule], not rule.enabled)

    def _delete(self) -> None:
        place = self.table.grid.currentIndex().row()
        with self.notice.catching():
            curation.remove_rules(self.project, self._selected)
            self._list()
            self.table.grid.selectRow(min(place, len(self._rules) - 1))

    def _release(self) -> None:
        rules = self._selected
        with self.notice.catching():
            curation.remove_rules(self.project, rules, "Release")
            self.context.train_hodyne(rules)

    def _set_limits(self, limits: Limits) -> None:
        self.side.setCurrentWidget(self.too_long)
        with self.notice.catching():
            curation.set_limits(self.project, limits)
