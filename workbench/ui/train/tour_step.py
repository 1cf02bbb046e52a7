"""The tour's second step: train the paper's three nets, one after another."""

from workbench.evaluation.scorer import LEAD
from workbench.models.settings import Net, Settings
from workbench.services.runs.plan import Plan
from workbench.ui.runs.queue import RunEntry
from workbench.ui.tour_step import TourStep
from workbench.ui.train.workspace import TrainWorkspace

_NETS = {
    Net.PERCEPTRON: "which changes its weights only when it gets a string wrong",
    Net.HODYNE: "which links each pair and triple of tags to “yes”, to “no” or to both",
    Net.LMS: "which sums its errors over all the strings before it changes a weight",
}


class TrainStep(TourStep[TrainWorkspace]):
    title = "Watch three nets learn"

    def begin(self) -> None:
        self._entries: dict[Net, RunEntry] = {}
        self.workspace.curves.reveal()
        self.workspace.queue.submitted.connect(self._note_run)
        self.workspace.queue.ended.connect(self._note_end)
        self._ask_for_next()

    def _note_run(self, entry: RunEntry) -> None:
        plan = Plan.from_dict(entry.settings)
        if plan.settings.net in _NETS and not plan.start:
            self._entries[plan.settings.net] = entry
            self.workspace.runs.select(list(self._entries.values()))
            self._ask_for_next()

    def _note_end(self, entry: RunEntry) -> None:
        if entry in self._entries.values():
            if entry.run is None:  # It was stopped or has failed, so it is asked for again.
                self._entries = {net: e for net, e in self._entries.items() if e is not entry}
            if entry.run is None or len(self._entries) == len(_NETS):
                self._ask_for_next()

    def _ask_for_next(self) -> None:
        runs = {net: entry.run for net, entry in self._entries.items() if entry.run}
        if net := next((net for net in _NETS if net not in self._entries), None):
            self.workspace.form.show_plan(Plan(Settings(net)))
            lead = (
                "Next" if self._entries else "Nets learn to tell correct strings from wrong. First"
            )
            self.say(
                f"{lead} comes {net.label}, {_NETS[net]}. Press Train (F5) and watch its curve."
            )
        elif len(runs) < len(_NETS):
            self.say(
                "An epoch is one pass over the strings. Each curve is the share of test sentences, "
                "which no net learns from, whose subject is right."
            )
        else:
            scores = (f"{n.label} {run.record['measures'][LEAD]:.0f}%" for n, run in runs.items())
            self.say(
                f"Subjects right in the test sentences: {', '.join(scores)}. These nets read only "
                "tags. The English model reads words too, and learned from far more sentences.",
                done=True,
            )
