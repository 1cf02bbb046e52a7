"""The tabs that follow training as it goes."""

from workbench.features.predict.views import learning
from workbench.models.sequence.curves import UNITS
from workbench.reporting.run_result import RunResult
from workbench.ui.predict.views import ShownRuns, View
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import split


class _Live(View):
    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self._points = 0
        self.queue.progressed.connect(self._note_progress)

    def _note_progress(self) -> None:
        """Redraws only when some run has a new point."""
        if (points := sum(len(entry.epochs) for entry in self.queue.entries)) != self._points:
            self._points = points
            self.invalidate()


class _LivePair(_Live):
    """Two plots of the curves of a net."""

    icon_name = "chart-bell-curve-cumulative"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.left, self.right = self.plot(), self.plot()
        self.lay_out(split(type(self).__name__, {Card("", self.left): 1, Card("", self.right): 1}))

    def refresh(self) -> None:
        results = self.results(finished=False)
        if lead := learning.newest_with_curves(results):
            self.draw(results, lead)
            self.body.fill()
        else:
            self.say_nothing_yet("No curves to show", "run a net, and watch it learn here")

    def draw(self, results: list[RunResult], lead: RunResult) -> None:
        raise NotImplementedError


class LearningView(_LivePair):
    def draw(self, results: list[RunResult], lead: RunResult) -> None:
        self.left.show_figure(learning.share_predicted(results, lead))
        self.right.show_figure(learning.errors(lead))


class OutputsView(_LivePair):
    def draw(self, results: list[RunResult], lead: RunResult) -> None:
        self.left.show_figure(learning.output_sum(lead))
        self.right.show_figure(learning.output_entropy(results, lead))


class SizeView(_Live):
    icon_name = "chart-line"

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.scores = self.plot()
        self.lay_out(Card("", self.scores))

    def refresh(self) -> None:
        results = self.results(finished=False)
        if any(learning.stage_of(result) == UNITS for result in results):
            self.scores.show_figure(learning.scores_by_size(results))
            self.body.fill()
        else:
            self.say_nothing_yet(
                "No sizes to compare", "run RCC, or test a net by a sweep of sizes"
            )
