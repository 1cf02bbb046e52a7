"""The tabs that examine finished models."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QAction

from workbench.core.errors import WorkbenchError
from workbench.features.predict.experiment import Experiment
from workbench.features.predict.generalisation import NOISE, ORDER
from workbench.features.predict.views.robustness import compare_on_tests
from workbench.features.predict.views.sequences import learned_sequences
from workbench.features.predict.views.states import dendrogram
from workbench.features.predict.views.uncertainty import entropy_along_text, entropy_by_input
from workbench.models.sequence.curves import UNITS
from workbench.models.sequence.settings import MAX_ORDER
from workbench.reporting.figures import Figure, Table
from workbench.ui.predict.views import ShownRuns, View, table_card
from workbench.ui.runs.queue import RunEntry
from workbench.ui.runs.views import SummaryPanel
from workbench.ui.widgets.cards import Card, sentence_case
from workbench.ui.widgets.controls import label, number, split


class _OneRun(View):
    """A view of the selected run or, of several, the newest net."""

    is_dense = True

    def examine(self, work: Callable[[Experiment], Any], show: Callable[[Any], object]) -> None:
        finished = [entry for entry in self.runs.shown if entry.run]
        entries = ([entry for entry in finished if _is_net(entry)] or finished)[-1:]
        self.explanation.setText(" ".join([*(f"{entry.name}." for entry in entries), self.about]))
        self.analyse(entries, lambda runs: work(runs[0][1]), show)


def _is_net(entry: RunEntry) -> bool:
    return entry.run is not None and UNITS in entry.run.record["measures"]


class EntropyView(_OneRun):
    title, icon_name = "Entropy", "pulse"
    about = "Its doubt about the next category, in bits: 0 is none, and 1 is a coin toss."

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.along, self.by_input = self.plot(), self.plot()
        self.sentence = number("From sentence", 1, 1, 1)
        self.sentence.valueChanged.connect(self.invalidate)
        plots = split("entropy", {Card("", self.along): 5, Card("", self.by_input): 3})
        self.lay_out(plots, label("From sentence", "muted"), self.sentence)

    def refresh(self) -> None:
        first = self.sentence.value() - 1
        self.examine(
            lambda e: (entropy_along_text(e, first), entropy_by_input(e), len(e.text.lines)),
            self._show,
        )

    def _show(self, result: tuple[Figure, Figure, int]) -> None:
        along, by_input, sentence_count = result
        self.along.show_figure(along)
        self.by_input.show_figure(by_input)
        self.sentence.setMaximum(sentence_count)


class KnowledgeView(_OneRun):
    title, icon_name = "Knowledge", "file-tree-outline"
    about = "The sequences that it predicts, and the contexts that it treats alike."

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.sequences = self.table("Learned sequences")
        self.context = number("Categories of context", 2, 1, MAX_ORDER - 1)
        self.context.valueChanged.connect(self.invalidate)
        self.tree = self.plot()
        panes = split("knowledge", {table_card(self.sequences): 3, Card("", self.tree): 2})
        self.lay_out(panes, label("Categories of context", "muted"), self.context)

    def refresh(self) -> None:
        depth = self.context.value()
        self.examine(lambda e: (learned_sequences(e), _tree_or_cause(e, depth)), self._show)

    def _show(self, result: tuple[Table, Figure]) -> None:
        self.sequences.show_table(result[0])
        self.tree.show_figure(result[1])


def _tree_or_cause(experiment: Experiment, depth: int) -> Figure:
    try:
        return dendrogram(experiment, depth)
    except WorkbenchError as error:
        return Figure("Hidden states", None, None, caption=sentence_case(str(error)))


class ScoresView(View):
    title, icon_name = "Scores", "scale-balance"
    about = "A model that scores far better in training than in the tests has learned by heart."
    is_dense = True

    def __init__(self, runs_shown: ShownRuns, report: QAction) -> None:
        super().__init__(runs_shown)
        self.summary = SummaryPanel(self.runs, report)
        self.summary.opened.connect(lambda key, measure, _: self.open(key, measure))
        self.noise = number("Noise", round(100 * NOISE), 0, 100, "% noise")
        self.order = number("Artificial stream", ORDER, 1, MAX_ORDER, "-gram")
        for box in self.noise, self.order:
            box.valueChanged.connect(self.invalidate)
        self.bars = self.plot()
        panes = split("prediction scores", {self.summary: 1, Card("", self.bars): 1})
        self.lay_out(panes, self.noise, self.order)

    def refresh(self) -> None:
        order, noise = self.order.value(), self.noise.value() / 100
        self.analyse(
            self.runs.shown,
            lambda runs: compare_on_tests(runs, order, noise),
            lambda result: self.bars.show_figure(result[0]),
        )
