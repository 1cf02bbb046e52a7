"""The tab that follows training as it goes."""

from workbench.features.predict.views import learning
from workbench.models.sequence.curves import EPOCHS, UNITS
from workbench.ui.predict.views import ShownRuns, View
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import choice, choose, chosen, split

_STAGES = {"By epoch": EPOCHS, "By hidden units": UNITS}
_DETAILS = {
    "Error": learning.errors,
    "Entropy": learning.output_entropy,
    "Sum of outputs": learning.output_sum,
}


class LearningView(View):
    title, icon_name = "Curves", "chart-bell-curve-cumulative"
    about = "How often each net guesses the next category, as it trains or gains hidden units."

    def __init__(self, runs_shown: ShownRuns) -> None:
        super().__init__(runs_shown)
        self.stage, self.detail = (
            choice("What the curves go by", _STAGES),
            choice("The second plot", _DETAILS),
        )
        self.scores, self.details = self.plot(), self.plot()
        plots = split("learning", {Card("", self.scores): 1, Card("", self.details): 1})
        self.lay_out(plots, self.stage, self.detail)
        self._points = 0
        self.queue.progressed.connect(self._note_progress)
        for box in self.stage, self.detail:
            box.currentIndexChanged.connect(self.invalidate)

    def refresh(self) -> None:
        results = self.results(finished=False)
        newest = {learning.stage_of(run): run for run in results if run.epochs}
        if not newest:
            self.say_nothing_yet("No curves to show", "run a net, and watch it learn here")
            return
        stage = chosen(self.stage) if len(newest) > 1 else next(iter(newest))
        self.stage.setVisible(len(newest) > 1)
        self.scores.show_figure(learning.share_predicted(results, newest[stage]))
        self.details.show_figure(chosen(self.detail)(newest[stage]))
        self.body.fill()

    def follow(self, stage: str) -> None:
        choose(self.stage, stage)

    def _note_progress(self) -> None:
        """Redraws only when some run has a new point."""
        if (points := sum(len(entry.epochs) for entry in self.queue.entries)) != self._points:
            self._points = points
            self.invalidate()
