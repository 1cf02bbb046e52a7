"""The figures of a net's weights, each with its own control."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QScrollArea, QWidget

from workbench.core.errors import WorkbenchError
from workbench.features.inspect.hodyne_runs import run_to_compare
from workbench.features.inspect.weights.figures import (
    comparison,
    heat_map,
    inputs_in,
    link_diagram,
    link_overview,
)
from workbench.features.inspect.weights.table import WeightGroup, weights_of
from workbench.models.model import Weights
from workbench.reporting.figures import Figure
from workbench.services.in_use import ModelSource
from workbench.ui.inspect.context import InspectContext
from workbench.ui.model_choice import ModelChoice
from workbench.ui.panel import Panel
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import STRETCH, choice, chosen, column, field, label, offer, row
from workbench.ui.widgets.plot_view import PlotView

_LINES_ROUND_AXES, _LINES_ROUND_A_DIAGRAM = 9, 6


@dataclass(frozen=True, eq=False)
class InspectedWeights:
    """The weights that are being inspected."""

    source: ModelSource
    stage: WeightGroup
    weights: Weights
    symbols: Sequence[str]


class WeightsPane(Panel):
    def __init__(self, context: InspectContext) -> None:
        super().__init__(context.session)
        self.context = context
        self.reading: InspectedWeights | None = None

    def read(self, reading: InspectedWeights) -> None:
        self.reading = reading
        self.invalidate()


class _FigurePane(WeightsPane):
    def __init__(
        self, context: InspectContext, name: str, control: QWidget, wide: bool = False
    ) -> None:
        super().__init__(context)
        self.plot = PlotView()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.plot)
        self.body = OrEmpty(scroller, "chart-scatter-plot")
        title = label(name, "muted")
        controls = row(title, control, grow=control) if wide else row(title, control, STRETCH)
        self.setLayout(column(controls, self.body, grow=self.body, gap=4))
        self._worker = Worker(self)
        self._worker.failed.connect(lambda cause: self.body.say("Nothing to draw", cause))

    def drawing(self, reading: InspectedWeights) -> Callable[[], Figure]:
        """A function for a worker to call, which makes the figure that the control asks for."""
        raise NotImplementedError

    def refresh(self) -> None:
        if self.reading is not None:
            self._worker.run(self.drawing(self.reading), self._show)

    def _show(self, figure: Figure) -> None:
        """A figure with more named rows than fit is scrolled, so that no names overlap."""
        rows = len(figure.y.names if figure.y else {note.y for note in figure.notes})
        line = self.fontMetrics().height()
        margin = _LINES_ROUND_AXES if figure.y else _LINES_ROUND_A_DIAGRAM
        self.plot.setMinimumHeight(int(line * (0.7 * rows + margin)))
        self.plot.show_figure(figure)
        self.body.fill()


class HeatMapPane(_FigurePane):
    def __init__(self, context: InspectContext) -> None:
        self.middle = choice("Tuples", {})
        super().__init__(context, "Tuples", self.middle)
        self.middle.currentIndexChanged.connect(self.invalidate)

    def read(self, reading: InspectedWeights) -> None:
        offer(self.middle, {"Pairs": None} | {f"Triples around {s}": s for s in reading.symbols})
        super().read(reading)

    def drawing(self, reading: InspectedWeights) -> Callable[[], Figure]:
        middle = chosen(self.middle)
        return lambda: heat_map(reading.weights, middle)


class LinksPane(_FigurePane):
    def __init__(self, context: InspectContext) -> None:
        self.string = field("Type one to sum its links, as < [ DET NOUN ] VERB")
        super().__init__(context, "String", self.string, wide=True)
        self._names: Sequence[str] = ()
        self.string.textChanged.connect(self.invalidate)

    def follow(self, names: Sequence[str]) -> None:
        self._names = names
        if len(names) > 1:
            self.string.clear()
        self.invalidate()

    def drawing(self, reading: InspectedWeights) -> Callable[[], Figure]:
        string, names, weights = self.string.text().split(), self._names, reading.weights
        by_case = {symbol.casefold(): symbol for symbol in reading.symbols}
        string = [
            word if word in reading.symbols else by_case.get(word.casefold(), word)
            for word in string
        ]
        if not string and len(names) < 2 and weights.yes is not None:
            return lambda: link_overview(weights, *names)
        return lambda: link_diagram(weights, inputs_in(weights, string) if string else names)


class ComparisonPane(_FigurePane):
    def __init__(self, context: InspectContext) -> None:
        self.other = ModelChoice(context.session, "Model to compare with", none="Choose a model")
        super().__init__(context, "Against", self.other)
        self.other.picked.connect(self.invalidate)

    def read(self, reading: InspectedWeights) -> None:
        if self.other.source in ("none", reading.source):
            self.other.select(run_to_compare(self.project, reading.source) or "none")
        super().read(reading)

    def drawing(self, reading: InspectedWeights) -> Callable[[], Figure]:
        load = self.other.loader()
        titles = self.context.choice.currentText(), self.other.currentText()

        def draw() -> Figure:
            if load is None:
                raise WorkbenchError("choose a second model above, or train another net in Train")
            return comparison(reading.weights, weights_of(load(), reading.stage), titles)

        return draw
