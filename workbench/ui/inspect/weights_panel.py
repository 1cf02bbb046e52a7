"""A net's inputs in a table, beside the sentences and figures that explain them."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.core.wording import counted
from workbench.features.inspect import curation
from workbench.features.inspect.rules.english_counts import COMMON
from workbench.features.inspect.rules.ranking import candidate_rule
from workbench.features.inspect.weights.table import (
    Links,
    WeightFilter,
    banned_tuples,
    later_groups,
    link_filters,
    linked,
    symbols_of,
    weight_table,
)
from workbench.grammar.rules import Prohibition
from workbench.models.model import Model
from workbench.models.settings import Stage
from workbench.reporting.figures import Table
from workbench.store.changes import Change, Topic
from workbench.ui.inspect.context import CORPUS_TOPICS, InspectContext, InspectPanel
from workbench.ui.inspect.occurrences_pane import OccurrencesPane
from workbench.ui.inspect.weight_figures import (
    ComparisonPane,
    HeatMapPane,
    InspectedWeights,
    LinksPane,
)
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    action,
    button,
    choice,
    chosen,
    column,
    field,
    icon_button,
    offer,
    row,
    split,
)
from workbench.ui.widgets.table_view import Badge, TableView

_STAGES = {"Main subject": Stage.SUBJECT, "Its head": Stage.HEAD}
_NO_ALONE = "Hodyne links it to “no” alone."
_SIZES = {"All inputs": None, "Pairs": 2, "Triples": 3, "Words and others": 0}


class WeightsPanel(InspectPanel):
    watches = CORPUS_TOPICS

    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self.reading: InspectedWeights | None = None
        self._label = ""  # whose hypertags the net places, if not the main subject's
        self.stage = choice("Weights for", _STAGES)
        self.search = field("Find a tuple or word", "magnify")
        self.links, self.size_of = choice("Link", {"Any links": None}), choice("Tuples", _SIZES)
        self.table = TableView("Weights", several=True)
        self.occurrences = OccurrencesPane(context)
        self.heat_map, self.diagram = HeatMapPane(context), LinksPane(context)
        self.comparison = ComparisonPane(context)
        self._figures = self.heat_map, self.diagram, self.comparison
        self.prohibit = action(self.table, "Prohibit", self._prohibit, "P", "cancel", local=True)
        self.prohibit.setEnabled(False)
        self._lay_out()
        self._reader, self._filtering = Worker(self, "Reading the weights"), self.worker()
        self._reader.failed.connect(lambda cause: self.body.say("No weights to show", cause))
        self._checking = self.worker("Checking the tuple")
        self._connect()

    def commands(self) -> Sequence[QAction]:
        return (self.prohibit,)

    def refresh(self) -> None:
        source, wanted = self.context.source, chosen(self.stage)

        def read() -> tuple[InspectedWeights, Model]:
            model = self.inspection.model(source)
            is_known = isinstance(wanted, Stage) or wanted in later_groups(model).values()
            weights = self.inspection.weights(source, part := wanted if is_known else Stage.SUBJECT)
            return InspectedWeights(source, part, weights, symbols_of(weights)), model

        self.reading = None
        self._filtering.stop()
        self.body.say("Reading the weights…", remedies=False)
        self._reader.run(read, lambda found: self._present(*found))

    def find_input(self, name: str) -> None:
        self.reveal()
        for box in (self.stage, self.links, self.size_of):
            box.setCurrentIndex(0)
        self.search.setText(name)

    def _lay_out(self) -> None:
        export = icon_button(self.table.export_action)
        filters = (self.stage, self.links, self.size_of)
        self.side = QTabWidget()
        self.side.addTab(self.diagram, "Links")
        self.side.addTab(self.occurrences, "Sentences")
        self.side.addTab(self.heat_map, "Heat map")
        self.side.addTab(self.comparison, "Two nets")
        panes = split(
            "weights", {Card("", column(self.table)): 52, Card("", column(self.side)): 48}
        )
        self.body = OrEmpty(panes, "weight", self.context.train)
        tools = Card(
            "",
            row(
                self.search,
                *filters,
                button(self.prohibit, "Prohibit  (P)"),
                export,
                grow=self.search,
            ),
        )
        self.setLayout(column(self.notice, tools, self.body, grow=self.body))
        self.focus_target = self.table

    def _connect(self) -> None:
        self.stage.currentIndexChanged.connect(self.invalidate)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.table.setFocus)
        for box in (self.links, self.size_of):
            box.currentIndexChanged.connect(self._filter)
        self.table.selection_changed.connect(self._follow_selection)
        self.table.cell_opened.connect(lambda: self.side.setCurrentWidget(self.occurrences))
        self.occurrences.string_chosen.connect(self._draw_string)
        for pane in self._figures:
            pane.plot.opened.connect(self._open)
        self.session.changed.connect(self._follow_rules)

    def _present(self, reading: InspectedWeights, model: Model) -> None:
        self.reading, self._label = reading, model.rules.label
        first = f"First {self._label}" if self._label else "Main subject"
        offer(self.stage, {first: Stage.SUBJECT, "Its head": Stage.HEAD, **later_groups(model)})
        offer(self.links, link_filters(reading.weights))
        has_links, tab = reading.weights.yes is not None, self.side.indexOf(self.diagram)
        if has_links != self.side.isTabVisible(tab):
            self.side.setTabVisible(tab, has_links)
            self.side.setCurrentWidget(self.diagram if has_links else self.occurrences)
        for pane in (self.occurrences, *self._figures):
            pane.read(reading)
        self._filter()

    def _filter(self) -> None:
        if (reading := self.reading) is not None:
            wanted = WeightFilter(self.search.text(), *map(chosen, (self.links, self.size_of)))
            self._filtering.run(lambda: weight_table(reading.weights, wanted), self._list)

    def _list(self, table: Table) -> None:
        self.table.select([], quietly=True)
        self._show(table)
        self.body.fill()
        if table.rows:
            self.table.grid.selectRow(0)
        else:
            self._follow_selection()

    def _follow_selection(self) -> None:
        names = self.table.selected_keys
        self.occurrences.follow(names[0] if names else "")
        self.diagram.follow(names)
        symbols = self._selected_tuple()
        is_tuple = bool(symbols) and {*symbols} <= {*self.project.tagset.symbols}
        of_subjects = self.reading is not None and self.reading.stage is Stage.SUBJECT
        self.prohibit.setEnabled(is_tuple and of_subjects)

    def _selected_tuple(self) -> tuple[str, ...]:
        """The symbols of the one input that is selected, if it is a tuple."""
        names, weights = self.table.selected_keys, self.reading.weights if self.reading else None
        if weights is None or len(names) != 1 or names[0] not in weights.names:
            return ()
        return weights.tuples[weights.names.index(names[0])]

    def _show(self, table: Table) -> None:
        """A tuple that a rule forbids has a badge."""
        tagset, reading = self.project.tagset, self.reading
        is_banned = banned_tuples(self.project.rules.for_label(self._label), tagset)

        def badge(place: int) -> Badge | None:
            return ("cancel", "bad") if is_banned(str(table.keys[place]).split()) else None

        self.table.show_table(table, badge if reading and reading.stage is Stage.SUBJECT else None)

    def _follow_rules(self, change: Change) -> None:
        if Topic.RULES in change.topics and self.reading is not None:
            self._show(self.table.table)

    def _open(self, name: str) -> None:
        """Select the input, so that P prohibits it, and list its sentences."""
        if name in (names := self.table.table.keys):
            self.table.select([names.index(name)])
        self.occurrences.open_drawer(name)

    def _prohibit(self) -> None:
        """A link to “no” alone is prohibited at once, unless some evidence speaks against that.

        Any other tuple goes to the editor of rules, which shows the evidence.
        """
        assert self.reading is not None
        symbols, weights = self._selected_tuple(), self.reading.weights
        rule = Prohibition(symbols).with_label(self._label)
        if weights.no is None or not linked(weights, Links.NO_ONLY)[weights.tuples.index(symbols)]:
            self.session.open_rule(rule)
            return
        origin = self.context.name_of(self.reading.source)
        rule = replace(candidate_rule(symbols, self._label), origin=origin, reason=_NO_ALONE)

        def objection() -> str:
            if conflicts := curation.contradicting(self.project, [rule]):
                return f"it is in {counted(len(conflicts), 'annotated sentence')}"
            if (count := self.inspection.english.count(rule) or 0) >= COMMON:
                return f"it is in {counted(count)} of an English treebank"
            return ""

        def decide(reason: str) -> None:
            if reason:
                self.session.open_rule(rule)
                self.session.say(f"Not prohibited yet, since {reason}")
                return
            with self.notice.catching():
                curation.add_rules(self.project, [rule])
                self.session.say(f"Prohibited {rule}")

        self._checking.run(objection, decide)

    def _draw_string(self, string: str) -> None:
        self.diagram.string.setText(string)
        self.side.setCurrentWidget(self.diagram)
