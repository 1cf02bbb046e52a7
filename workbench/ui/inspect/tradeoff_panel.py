"""The plot of strings per sentence against correct strings lost."""

from collections.abc import Sequence

from workbench.core.steps import Steps
from workbench.features.inspect.rules.candidates import Candidate
from workbench.features.inspect.rules.tradeoff import tradeoff
from workbench.reporting.figures import Figure
from workbench.services.in_use import ModelSource
from workbench.ui.inspect.context import InspectContext, InspectPanel
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import column
from workbench.ui.widgets.plot_view import PlotView


class TradeoffPanel(InspectPanel):
    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self._hodyne: ModelSource = None
        self._candidates: Sequence[Candidate] = ()
        self.plot = PlotView()
        self.body = OrEmpty(self.plot, "chart-line")
        self._worker = self.worker("Measuring the trade-off")
        self._worker.failed.connect(lambda _: self.body.say("No plot"))
        self.setLayout(column(self.notice, self.body, grow=self.body))

    def follow(self, hodyne: ModelSource, candidates: Sequence[Candidate]) -> None:
        self._hodyne, self._candidates = hodyne, candidates
        self.invalidate()

    def refresh(self) -> None:
        rules, hodyne, candidates = self.project.rules, self._hodyne, self._candidates

        def measure() -> Steps[Figure]:
            new_text = yield from self.inspection.on_new_text(hodyne)
            return (
                yield from tradeoff(self.inspection.corpus_strings(), rules, candidates, new_text)
            )

        self.notice.clear()
        self.body.say("Adopting the undecided candidates one by one…")
        self._worker.run(measure, self._draw)

    def _draw(self, figure: Figure) -> None:
        self.plot.show_figure(figure)
        self.body.fill()
