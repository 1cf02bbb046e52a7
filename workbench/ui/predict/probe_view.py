"""The tab in which a user types the start of a sentence."""

from workbench.features.predict.views.probe import Expectations, expect
from workbench.reporting.figures import Axis, Figure, Table
from workbench.ui.predict.data_form import DataForm
from workbench.ui.predict.views import ShownRuns, View, table_card
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import column, field, label, split

_LONGEST = 500  # characters


class ProbeView(View):
    title, icon_name = "Try a sentence", "keyboard-outline"
    about = "What each model expects after words of your own, beside what n-grams expect."

    def __init__(self, runs_shown: ShownRuns, data: DataForm) -> None:
        super().__init__(runs_shown)
        self._data = data
        self.start = field(
            "Type the start of a sentence, in words or as categories: The little goat"
        )
        self.start.setMaxLength(_LONGEST)
        self.reading = label(role="muted", wrap=True)
        self.bars, self.guesses = self.plot(), self.table("The next category")
        panes = split("probe", {Card("", self.bars): 1, table_card(self.guesses): 1})
        self.analyst.failed.connect(self._clear)
        self.lay_out(column(self.start, self.reading, panes, grow=panes, gap=4))
        self.body.fill()
        self.focus_target = self.start
        self.start.textChanged.connect(self.invalidate)
        data.text_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.notice.clear()
        typed, source, text = self.start.text(), self._data.source, self._data.text
        load, tagset = self.runs_shown.loader(self.runs.shown), source.tagset(self.project)
        self.analyst.run(
            lambda: expect(typed, load(), text, tagset, lambda: source.tagger(self.project)),
            self._show,
        )

    def _clear(self) -> None:
        """Remove the last prediction, which belongs to other words."""
        self._show(Expectations("", Figure("", Axis(), Axis(), []), Table("", (), [])))

    def _show(self, expectations: Expectations) -> None:
        self.reading.setText(expectations.reading)
        self.bars.show_figure(expectations.figure)
        self.guesses.show_table(expectations.table)
