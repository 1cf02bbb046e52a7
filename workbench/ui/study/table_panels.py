"""The tabs that are one table each: counts, collocates and keywords."""

from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.features.study.hits import Hits
from workbench.features.study.statistics.association import (
    COLLOCATION_MEASURES,
    CollocateSettings,
    KeywordSettings,
    collocates,
    keywords,
)
from workbench.features.study.statistics.counts import (
    OF_THE_HIT,
    PROPERTIES,
    CountSettings,
    frequencies,
)
from workbench.reporting.figures import Figure, Table
from workbench.ui.session import Session
from workbench.ui.study.result_panel import ResultPanel, word
from workbench.ui.widgets.controls import (
    STRETCH,
    LayoutPart,
    choice,
    icon_button,
    label,
    number,
    offer,
    row,
    split,
)
from workbench.ui.widgets.plot_view import PlotView

_UNITS = {"Words": False, "Lemmas": True}
_WIDEST_WINDOW, _WIDEST_TABLE = 20, 820


class TablePanel(ResultPanel):
    def show_result(self, result: Table) -> None:
        self.view.show_table(result)
        if not result.rows:
            self.content.say("Nothing to list", "Search more widely, or ask for less")

    def _lay_out(self, name: str, *controls: LayoutPart, beside: QWidget | None = None) -> None:
        self.view = self.focus_target = self.table_view(name)
        tools = label("Enter or a double click opens a row's lines", "caption", elide=True)
        parts = [*controls, STRETCH, tools, icon_button(self.view.export_action)]
        if beside is None:
            self.view.setMaximumWidth(_WIDEST_TABLE)  # or a word would stand far from its numbers
            self.lay_out(parts, row(self.view, QWidget(), grow=self.view), "table")
        else:
            self.lay_out(parts, split(f"study {name}", {self.view: 3, beside: 2}), "table")


class CountsPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, CountSettings())
        self.by = self.bind("by", choice("Count by", {}))
        self.plot = PlotView()
        self.plot.opened.connect(self.opened)
        self._lay_out("Counts", word("Count by"), self.by, beside=self.plot)

    def offer_options(self, hits: Hits) -> None:
        options = {own.title: OF_THE_HIT + name for name, own in PROPERTIES.items()}
        offer(self.by, options | {f"Field: {name}": name for name in hits.index.fields.names})

    def work(self, hits: Hits, settings: CountSettings) -> tuple[Table, Figure]:
        counts = frequencies(hits, settings.by)
        return counts.table(), counts.figure()

    def show_result(self, result: Any) -> None:
        table, figure = result
        super().show_result(table)
        self.plot.show_figure(figure)


class CollocatesPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, CollocateSettings())
        self.unit = self.bind("lemmas", choice("Unit", _UNITS))
        self.before = self.bind("before", number("Words before", 0, 0, _WIDEST_WINDOW, " before"))
        self.after = self.bind("after", number("Words after", 0, 0, _WIDEST_WINDOW, " after"))
        self.least = self.bind("least", number("Fewest occurrences", 1, 1, 999, " times"))
        self.measure = self.bind("measure", choice("Measure", {n: n for n in COLLOCATION_MEASURES}))
        window = self.unit, word("within"), self.before, self.after, word("at least"), self.least
        self._lay_out("Collocates", *window, word("ranked by"), self.measure)

    def work(self, hits: Hits, settings: CollocateSettings) -> Table:
        return collocates(hits, settings)


class KeywordsPanel(TablePanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, KeywordSettings())
        targets = {
            "the hits, against the other words searched": True,
            "the subcorpus, against the rest of the corpus": False,
        }
        self.unit = self.bind("lemmas", choice("Unit", _UNITS))
        self.target = self.bind("of_hits", choice("Keywords of", targets))
        self._lay_out("Keywords", self.unit, word("typical of"), self.target)

    def work(self, hits: Hits, settings: KeywordSettings) -> Table:
        return keywords(hits, settings)
