"""The tour's third step: prohibit a tuple that Hodyne links to “no” alone."""

from functools import partial

from workbench.features.inspect.hodyne_runs import hodyne_runs
from workbench.features.inspect.tour_example import changed_subject, mending_tuple
from workbench.features.inspect.weights.table import Links
from workbench.services.changed_parse import ChangedParse
from workbench.store.changes import Change, Topic
from workbench.store.runs import Run
from workbench.ui.inspect.workspace import InspectWorkspace
from workbench.ui.tasks.worker import Worker
from workbench.ui.tour_step import TourStep
from workbench.ui.widgets.controls import chosen


class InspectStep(TourStep[InspectWorkspace]):
    title = "Prohibit a link to “no”"

    def begin(self) -> None:
        self._earlier_rules, self._panel = self.project.rules, self.workspace.weights
        self._example: tuple[str, ...] | None = None  # empty if the search has found none
        self._searching, self._comparing = Worker(self), Worker(self)
        for worker in self._searching, self._comparing:
            worker.failed.connect(self.workspace.notice.fail)
        if not (runs := hodyne_runs(self.project)):
            self.say("This step needs a Hodyne. Go back a step to train one.")
            return
        self.workspace.context.inspect(runs[0].id)
        self._panel.find_input("")
        self._panel.setFocus()
        self._panel.links.currentIndexChanged.connect(self._instruct)
        self.session.changed.connect(self._follow_rules)
        search = partial(mending_tuple, self.workspace.context.inspection, runs[0].id)
        self._searching.run(search, self._take_example)
        self._instruct()

    def _take_example(self, symbols: tuple[str, ...]) -> None:
        self._example = symbols
        self._instruct()

    def _instruct(self) -> None:
        if self.done:
            return
        if chosen(self._panel.links) is not Links.NO_ONLY:
            self.say(
                "Hodyne links a tuple to “yes” if a correct string has it, and to “no” if a wrong "
                f"one does.\nOpen the box “Any links” below, and choose: {Links.NO_ONLY}."
            )
        elif self._example is None:
            self.say("These were only ever in wrong strings. Looking for one that misleads a net…")
        else:
            self._panel.search.setText(" ".join(self._example))
            self._panel.table.setFocus()
            self.say(self._request())

    def _request(self) -> str:
        if not self._example:
            return "Choose a tuple that is linked to “no” alone, and press P to prohibit it."
        return (
            f"No correct string has the tuple  {' '.join(self._example)}  and yet a net still "
            "chooses it in one sentence. Press P to prohibit it."
        )

    def _follow_rules(self, change: Change) -> None:
        if Topic.RULES in change.topics:
            compare = partial(changed_subject, self.project, self._earlier_rules)
            self._comparing.run(compare, self._report)

    def _report(self, changed: tuple[Run, ChangedParse] | None) -> None:
        self.notes.changed_subject = changed
        if changed:
            run, change = changed
            self.say(
                "That is now a rule, which the Rules tab lists. It has "
                f"{'mended' if change.has_right_subject else 'changed'} a parse by {run.name}.",
                done=True,
            )
        else:
            self.say(f"The rules change no parse by the three nets so far. {self._request()}")
