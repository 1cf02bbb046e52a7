"""The tour's last step: take a construction from the shelf, and count it."""

from workbench.ui.study.workspace import StudyWorkspace
from workbench.ui.tasks.worker import workers
from workbench.ui.tour_step import TourStep


class StudyStep(TourStep[StudyWorkspace]):
    title = "Count something"

    def begin(self) -> None:
        self.workspace.search("")
        self.workspace.tabs.currentChanged.connect(self._follow)
        workers().changed.connect(self._follow)  # A search has ended.
        self._follow()

    def _follow(self) -> None:
        study = self.workspace
        if self.done:
            return
        if study.hits is None:
            self.say("Study has a shelf of constructions. Press “Passive clauses” below.")
        elif study.tabs.currentWidget() is not study.counts:
            self.say(
                f"Each of the {len(study.hits):,} hits has a line. "
                "Now open the Counts tab, to see which verbs are the commonest."
            )
        else:
            self.say(
                "Any row opens its lines, and Enter on a line opens it in Annotate, where the loop "
                "begins again. For your own texts, choose File › New project.",
                done=True,
            )
