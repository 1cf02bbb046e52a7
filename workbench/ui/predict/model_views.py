"""The tabs that examine finished models."""

from collections.abc import Callable
from typing import Any

from workbench.features.predict.experiment import Experiment
from workbench.features.predict.generalisation import NOISE, ORDER
from workbench.features.predict.views.robustness import compare_on_tests
from workbench.features.predict.views.sequences import learned_sequences
from workbench.features.predict.views.states import dendrogram
from workbench.features.predict.views.uncertainty import entropy_along_text, entropy_by_input
from workbench.models.sequence.curves import UNITS
from workbench.models.sequence.settings import MAX_ORDER
from workbench.reporting.figures import Figure, Table
from workbench.ui.predict.views import ShownRuns, View
from workbench.ui.runs.queue import RunEntry
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import STRETCH, column, icon_button, label, number, row, split


class _OneRun(View):
    """A view of the selected run or, of several, the newest net."""

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.run_name = label(role="muted")

    def examine(self, work: Callable[[Experiment], Any], show: Callable[[Any], object]) -> None:
        finished = [entry for entry in self.runs.shown if entry.run]
        entries = ([entry for entry in finished if _is_net(entry)] or finished)[-1:]
        self.run_name.setText("".join(entry.name for entry in entries))
        self.analyse(entries, lambda runs: work(runs[0][1]), show)


def _is_net(entry: RunEntry) -> bool:
    return entry.run is not None and UNITS in entry.run.record["measures"]


class EntropyView(_OneRun):
    icon_name = "pulse"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.along, self.by_input = self.plot(), self.plot()
        self.sentence = number("From sentence", 1, 1, 1)
        self.sentence.valueChanged.connect(self.invalidate)
        controls = row(self.run_name, STRETCH, label("From sentence", "muted"), self.sentence)
        along = Card("", column(controls, self.along, grow=self.along, gap=2))
        self.lay_out(split("entropy", {along: 5, Card("", self.by_input): 3}))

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


class SequencesView(_OneRun):
    icon_name = "format-list-numbered"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.sequences = self.table("Learned sequences")
        tools = self.run_name, icon_button(self.sequences.export_action)
        self.lay_out(Card("Learned sequences", self.sequences, *tools))

    def refresh(self) -> None:
        self.examine(learned_sequences, self.sequences.show_table)


class StatesView(_OneRun):
    icon_name = "file-tree-outline"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.tree, self.context = self.plot(), number("Context", 2, 1, MAX_ORDER - 1)
        self.context.valueChanged.connect(self.invalidate)
        controls = column(
            self.run_name, label("Categories of context", "muted"), self.context, STRETCH
        )
        self.lay_out(Card("", row(self.tree, controls, grow=self.tree)))
        self.analyst.failed.connect(lambda _: self.tree.show_figure(Figure("", None, None)))

    def refresh(self) -> None:
        depth = self.context.value()
        self.examine(lambda experiment: dendrogram(experiment, depth), self.tree.show_figure)


class GeneralisationView(View):
    icon_name = "shuffle-variant"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.bars, self.scores = self.plot(), self.table("Mean scores")
        self.noise = number("Noise", round(100 * NOISE), 0, 100, "%")
        self.order = number("Artificial stream", ORDER, 1, MAX_ORDER, "-gram")
        for box in self.noise, self.order:
            box.valueChanged.connect(self.invalidate)
        noise, order = label("Noise", "muted"), label("Artificial", "muted")
        controls = row(noise, self.noise, order, self.order, STRETCH)
        body = column(controls, self.scores, grow=self.scores)
        scores = Card("Mean scores", body, icon_button(self.scores.export_action))
        self.lay_out(split("generalisation", {Card("", self.bars): 1, scores: 1}))

    def refresh(self) -> None:
        order, noise = self.order.value(), self.noise.value() / 100
        self.analyse(self.runs.shown, lambda runs: compare_on_tests(runs, order, noise), self._show)

    def _show(self, result: tuple[Figure, Table]) -> None:
        figure, table = result
        self.bars.show_figure(figure)
        self.scores.show_table(table)
