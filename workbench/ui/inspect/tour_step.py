"""The tour's third step: prohibit a tuple that Hodyne links to “no” alone."""

from functools import partial

from workbench.features.inspect.hodyne_runs import hodyne_runs
from workbench.features.inspect.tour_example import changed_subject, mending_prohibition
from workbench.grammar.rules import Prohibition
from workbench.services.changed_subject import ChangedSubject
from workbench.store.changes import Change, Topic
from workbench.ui.inspect.workspace import InspectWorkspace
from workbench.ui.tasks.worker import Worker
from workbench.ui.tour_step import TourStep

_IDEA = "A tuple that Hodyne met only in wrong strings links to “no” alone, and can be prohibited."


class InspectStep(TourStep[InspectWorkspace]):
    title = "Prohibit a link to “no”"

    def begin(self) -> None:
        self._earlier_rules = self.project.rules
        self._example: Prohibition | None = None
        self._searching, self._comparing = Worker(self), Worker(self)
        for worker in self._searching, self._comparing:
            worker.failed.connect(self.workspace.notice.fail)
        if not (runs := hodyne_runs(self.project)):
            self.say("This step needs a Hodyne. Go back a step to train one.")
            return
        self.workspace.context.inspect(runs[0].id)
        self.session.changed.connect(self._follow_rules)
        self.say(f"{_IDEA} Looking for one that misleads a net…")
        search = partial(mending_prohibition, self.workspace.context.inspection, runs[0].id)
        self._searching.run(search, self._offer)

    def _offer(self, example: Prohibition | None) -> None:
        self._example = example
        if self.done:
            return
        self.workspace.candidates.reveal()
        if example:
            self.workspace.candidates.search.setText(str(example))
        self.say(f"{_IDEA} {self._instruction()}")

    def _instruction(self) -> str:
        if self._example is None:
            return "Choose one, and press A."
        return (
            f"No annotated sentence has {self._example}, yet it misleads a net. "
            "Press A to accept a rule that forbids it."
        )

    def _follow_rules(self, change: Change) -> None:
        if Topic.RULES in change.topics:
            compare = partial(changed_subject, self.project, self._earlier_rules)
            self._comparing.run(compare, self._report)

    def _report(self, change: ChangedSubject | None) -> None:
        self.notes.changed_subject = change
        if change:
            self.say(
                "No parse may now hold that tuple. It is listed under Rules, and it has "
                f"{'mended' if change.is_mended else 'changed'} a parse by {change.run.name}.",
                done=True,
            )
        else:
            self.say(f"That changes no parse by the three nets. {self._instruction()}")
