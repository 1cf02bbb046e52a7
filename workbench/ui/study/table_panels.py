"""The tabs that are one table each: counts, collocates and keywords."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QTableView, QWidget

from workbench.features.study.hits import Hits
from workbench.features.study.statistics.association import KeywordSettings, collocates, keywords
from workbench.features.study.statistics.attraction import OF_COLLEXEMES, OF_COLLOCATES, named
from workbench.features.study.statistics.collexemes import with_constructions
from workbench.features.study.statistics.collocation import CollocateSettings, Method
from workbench.features.study.statistics.counts import MOST_ROWS, CountSettings, Unit
from workbench.features.study.statistics.cross_table import count
from workbench.features.study.statistics.sketch import sketch
from workbench.features.study.variables.finding import if_found
from workbench.features.study.variables.variable import Kind
from workbench.reporting.figures import Figure, Table
from workbench.services.fields import shown_value
from workbench.ui.session import Session
from workbench.ui.study.result_panel import ResultPanel, word
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.widgets.controls import (
    STRETCH,
    LayoutPart,
    choice,
    choose,
    column,
    icon_button,
    label,
    number,
    offer,
    row,
    split,
    tooltip,
)
from workbench.ui.widgets.plot_view import PlotView

_UNITS = {"Words": False, "Lemmas": True}
_OF_ONE = {"hits": Unit.HITS, "% of the hits": Unit.SHARE, "per million tokens": Unit.PER_MILLION}
_OF_TWO = _OF_ONE | {"% of each row": Unit.ROW_SHARE, "% of each column": Unit.COLUMN_SHARE}
_METHODS = {
    "Collocates": Method.WINDOW,
    "Word sketch": Method.RELATION,
    "Collexemes": Method.SIMPLE,
    "Distinctive collexemes": Method.DISTINCTIVE,
}
_ABOUT_METHODS = (
    "Collocates stand near the hit. A word sketch lists them by relation. Collexemes are the words "
    "that a slot attracts, and distinctive collexemes tell two constructions apart"
)
_WIDEST_WINDOW, _WIDEST_TABLE = 20, 940


class TablePanel(ResultPanel):
    def show_result(self, result: Table) -> None:
        self.view.show_table(result)
        if not result.rows:
            self.content.say("Nothing to list", "Search more widely, or ask for less")

    def _lay_out(
        self,
        name: str,
        *controls: LayoutPart,
        above: Sequence[LayoutPart] = (),
        beside: QWidget | None = None,
    ) -> None:
        """`above` is a further row of controls, and `beside` stands at the right of the table."""
        self.view = self.focus_target = self.table_view(name)
        tools = label("Double-click for the lines", "caption", elide=True)
        # The hint has only the room that the controls leave.
        tools.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tools.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        last = row(*controls, tools, icon_button(self.view.export_action), grow=tools)
        parts = [column(row(*above, STRETCH), last) if above else last]
        if beside is None:
            self.view.setMaximumWidth(_WIDEST_TABLE)  # or a word would stand far from its numbers
            self.lay_out(parts, row(self.view, QWidget(), grow=self.view), "table")
        else:
            self.lay_out(parts, split(f"study {name}", {self.view: 5, beside: 4}), "table")


class CountsPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, CountSettings())
        self.by = self.bind("by", VariableChoice("Count by"))
        self.across = self.bind(
            "across", VariableChoice("Cross with", first={"nothing else": None})
        )
        self.unit = self.bind("unit", choice("Unit", _OF_TWO))
        self.plot = PlotView()
        self.plot.opened.connect(self.opened)
        controls = word("Count by"), self.by, word("and"), self.across, word("as"), self.unit
        self._lay_out("Counts", *controls, beside=self.plot)

    def offer_options(self, hits: Hits) -> None:
        """A variable that the last query had, and this one lacks, gives way to the default."""
        if not if_found(hits, self.settings.by):
            self.settings = replace(self.settings, by=CountSettings().by)
        if self.settings.across is not None and not if_found(hits, self.settings.across):
            self.settings = replace(self.settings, across=None)
        offer(self.unit, _OF_ONE if self.settings.across is None else _OF_TWO)

    def work(self, hits: Hits, settings: CountSettings) -> tuple[Table, Figure, Unit]:
        counts = count(hits, settings)
        return counts.table(), counts.figure(), counts.unit

    def show_result(self, result: Any) -> None:
        table, figure, unit = result
        with QSignalBlocker(self.unit):  # Until the user chooses one, it follows the variable.
            choose(self.unit, unit)
        selects = QTableView.SelectionBehavior
        is_crossed = self.settings.across is not None
        self.view.grid.setSelectionBehavior(
            selects.SelectItems if is_crossed else selects.SelectRows
        )
        super().show_result(table)
        self.plot.show_figure(figure)


class CollocatesPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, CollocateSettings())
        self.unit = self.bind("lemmas", choice("Unit", _UNITS))
        self.method = self.bind("method", choice("Method", _METHODS))
        self.method.setToolTip(tooltip(_ABOUT_METHODS))
        self.method.currentIndexChanged.connect(self._begin_method)
        self.before = self.bind("before", number("Words before", 0, 0, _WIDEST_WINDOW, " before"))
        self.after = self.bind("after", number("Words after", 0, 0, _WIDEST_WINDOW, " after"))
        self.slot = self.bind("slot", choice("Slot", {}))
        self.relation = self.bind("relation", choice("Relation", {}))
        kinds, unchosen = (Kind.CATEGORY, Kind.YES_OR_NO), {"choose a variable": None}
        self.by = self.bind("by", VariableChoice("Constructions", kinds, unchosen))
        self.first = self.bind("first", choice("First construction", {}))
        self.second = self.bind("second", choice("Second construction", {}))
        self.least = self.bind("least", number("Fewest occurrences", 1, 1, 999, " times"))
        self.measure = self.bind("measure", choice("Measure", {}))
        self._own_controls: dict[str, list[QWidget]] = {
            Method.WINDOW: [word("within"), self.before, self.after],
            Method.RELATION: [word("in"), self.relation],
            Method.DISTINCTIVE: [word("by"), self.by],
        }
        self._slot = [word("of"), self.slot]
        self._pair = [word("between"), self.first, word("and"), self.second]
        own = [control for controls in self._own_controls.values() for control in controls]
        asked = self.method, *self._slot, *own, *self._pair
        ranking = self.unit, word("found at least"), self.least, word("ranked by"), self.measure
        self._lay_out("Collocates", *ranking, above=asked)
        self._show_controls()

    def offer_options(self, hits: Hits) -> None:
        settings = self.settings
        offer(self.slot, {name: name for name in hits.parts} or {"the hit's head": None})
        of_slots = settings.method in (Method.SIMPLE, Method.DISTINCTIVE)
        measures = OF_COLLEXEMES if of_slots else OF_COLLOCATES
        offer(self.measure, {measure.name: measure.name for measure in measures})
        self.settings = replace(
            settings,
            slot=settings.slot if settings.slot in hits.parts else next(iter(hits.parts), None),
            by=settings.by if settings.by and if_found(hits, settings.by) else None,
            measure=named(settings.measure, measures).name,
        )
        self._show_controls()

    def work(
        self, hits: Hits, settings: CollocateSettings
    ) -> tuple[Table, CollocateSettings, list[str]]:
        """The table, the settings that it took, and the relations or values that may be chosen."""
        options: list[str] = []
        if settings.method == Method.RELATION:
            table, options = sketch(hits, settings, MOST_ROWS)
            relation = settings.relation if settings.relation in options else None
            return table, replace(settings, relation=relation), options
        if settings.method == Method.DISTINCTIVE:
            settings, options = with_constructions(hits, settings)
        return collocates(hits, settings), settings, options

    def show_result(self, result: Any) -> None:
        table, self.settings, options = result
        offer(self.relation, {"every relation": None} | {name: name for name in options})
        for box in self.first, self.second:
            offer(box, {shown_value(value): value for value in options})
        self.show_settings()
        super().show_result(table)

    def _show_controls(self) -> None:
        for method, controls in self._own_controls.items():
            for control in controls:
                control.setVisible(method == self.settings.method)
        for control in self._slot:
            control.setVisible(self.settings.method != Method.WINDOW)
        for control in self._pair:
            control.setVisible(
                self.settings.method == Method.DISTINCTIVE and bool(self.settings.by)
            )

    def _begin_method(self) -> None:
        """A method begins with its usual measure. Sketches and collexemes are usually of lemmas."""
        self.change(
            measure="", lemmas=self.settings.lemmas or self.settings.method != Method.WINDOW
        )


class KeywordsPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, KeywordSettings())
        targets = {"the hits": True, "the subcorpus": False}
        self.unit = self.bind("lemmas", choice("Unit", _UNITS))
        self.target = self.bind("of_hits", choice("Keywords of", targets))
        self._lay_out("Keywords", self.unit, word("typical of"), self.target)

    def work(self, hits: Hits, settings: KeywordSettings) -> Table:
        return keywords(hits, settings)
