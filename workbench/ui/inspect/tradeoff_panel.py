"""The plot of strings per sentence against correct strings lost."""

from collections.abc import Sequence

from workbench.features.inspect.rules.candidates import Candidate
from workbench.features.inspect.rules.tradeoff import tradeoff
from workbench.reporting.figures import Figure
from workbench.ui.inspect.context import InspectContext, InspectPanel
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import column
from workbench.ui.widgets.plot_view import PlotView


class TradeoffPanel(InspectPanel):
    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self._candidates: Sequence[Candidate] = ()
        self.plot = PlotView()
        self.body = OrEmpty(self.plot, "chart-line")
        self._worker = self.worker("Measuring the trade-off")
        self._worker.failed.connect(lambda _: self.body.say("No plot"))
        self.setLayout(column(self.notice, self.body, grow=self.body))

    def follow(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self.invalidate()

    def refresh(self) -> None:
        rules, candidates = self.project.rules, self._candidates
        self.notice.clear()
        self.body.say("Adopting the undecided candidates one by one…")
        self._worker.run(
            lambda: tradeoff(
                self.inspection.corpus_strings(), rules, candidates, self.inspection.english
            ),
            self._draw,
        )

    def _draw(self, figure: Figure) -> None:
        self.plot.show_figure(figure)
        self.body.fill()
