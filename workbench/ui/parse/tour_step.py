"""The tour's fourth step: undo and redo the prohibition, and see a parse follow."""

import re

from workbench.services.changed_parse import subject_words
from workbench.ui.parse.workspace import ParseWorkspace
from workbench.ui.tour_step import TourStep


class ParseStep(TourStep[ParseWorkspace]):
    title = "See a parse change"

    def begin(self) -> None:
        if self.notes.changed_subject is None:
            self.say("No prohibition of yours has changed a parse yet. Go back a step to make one.")
            return
        self._run, self._change = self.notes.changed_subject
        self._has_seen_both = False
        panel = self.workspace.text
        panel.reveal()
        panel.results.chosen.connect(self._follow_parse)
        text = re.sub(r" ([,.;:?!])(?= |$)", r"\1", self._change.sentence.written)
        panel.try_text(text, self._run.id)
        self.say(f"{self._run.name} is parsing one of the sample's sentences…")

    def _follow_parse(self, index: int | None) -> None:
        change, results = self._change, self.workspace.text.results
        if index is None or results.text is None or self.done:
            return
        results.setFocus()  # In the text box, Undo would take back typing and not the rule.
        shown, net = results.text.parses(index)[0], self._run.name
        if shown.words != change.after.words or self.workspace.text.model.source != self._run.id:
            return
        subject = subject_words(shown)
        if shown.subject == change.before.subject:
            self._has_seen_both = True
            self.say(
                f"Without your prohibition, {net} takes {subject} for the subject. "
                "Press Ctrl+Shift+Z to put the prohibition back."
            )
        elif self._has_seen_both:
            self.say(
                f"The subject is {subject} again, and no net was trained for it: the prohibition "
                "took the other string away. It binds every model of this project.",
                done=True,
            )
        else:
            takes = "rightly takes" if change.has_right_subject else "takes"
            self.say(
                f"With your prohibition, {net} {takes} {subject} for the subject. "
                "Press Ctrl+Z to undo the prohibition, and watch the brackets."
            )
