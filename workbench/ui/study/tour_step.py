"""The tour's last step: search for subjects, and count them."""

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
            self.say("Which subjects are the commonest? Press “The main clause's subject” below.")
        elif study.tabs.currentWidget() is not study.counts:
            self.say(f"Each of the {len(study.hits):,} hits has a line. Now open the Counts tab.")
        else:
            self.say(
                "Any row opens its lines, and Enter on a line opens it in Annotate, where the loop "
                "begins again. For your own texts, choose File › New project.",
                done=True,
            )
