"""The likely errors of the sentence in hand, one at a time, with a key to mend each."""

from PySide6.QtCore import QObject

from workbench.features.annotate.checking.suspect import Suspect
from workbench.features.annotate.draft import Draft
from workbench.ui.annotate.marking import Departure, Marking
from workbench.ui.annotate.worklist import Worklist
from workbench.ui.widgets.controls import action

MEND_KEY, LEAVE_KEY = "F4", "F3"


class Mending(QObject):
    def __init__(self, marking: Marking, worklist: Worklist) -> None:
        super().__init__(marking)
        self._marking, self._worklist = marking, worklist
        self._left = set[Suspect]()  # of the sentence in hand
        self.suspect: Suspect | None = None
        self.notice = marking.view.likely_error
        self.commands = self._mend, self._leave = (
            marking.command("Mend the likely error", self._store_mend, MEND_KEY),
            marking.command("Leave the likely error", self._pass_over, LEAVE_KEY),
        )
        self._offers = [
            action(self.notice, f"Mend  ({MEND_KEY})", self._mend.trigger),
            action(self.notice, f"Leave  ({LEAVE_KEY})", self._leave.trigger),
        ]
        marking.shown.connect(self._show)
        worklist.relisted.connect(self._show)
        self._show()

    def begin(self) -> None:
        """A sentence has been opened, so even the errors that were left in it are shown again."""
        self._left.clear()
        self._show()
        self._point()

    def _waiting(self) -> list[Suspect]:
        """None while the user has made marks, which a mend would throw away."""
        draft = self._marking.draft
        if draft is None or not draft.untouched:
            return []
        listed = self._worklist.suspects.get(draft.sentence.id or 0, ())
        return [each for each in listed if each not in self._left and each.is_in(draft.sentence)]

    def _show(self) -> None:
        waiting = self._waiting()
        self.suspect = suspect = next(iter(waiting), None)
        self._mend.setEnabled(bool(suspect and suspect.can_mend))
        self._leave.setEnabled(bool(suspect))
        if suspect is None:
            self.notice.clear()
        else:
            more = f" This sentence has {len(waiting) - 1} more." if waiting[1:] else ""
            offers = self._offers if suspect.can_mend else self._offers[1:]
            self.notice.say(suspect.reason + more, "warning", *offers)
        self._marking.view.fit_tags()

    def _point(self) -> None:
        if self.suspect is not None:
            self._marking.view.sentence.move_cursor(self.suspect.word)

    def _store_mend(self, draft: Draft) -> None:
        project, annotation = self._marking.project, draft.sentence.annotation
        if self.suspect is not None and annotation is not None:
            mended = self.suspect.mended(annotation, project.tagset)
            self._marking.annotate(mended, "Mend")
            self._marking.session.say(f"{self._marking.view.name} is mended. Undo takes that back.")
            self._move_on()

    def _pass_over(self, _: Draft) -> None:
        if self.suspect is not None:
            self._left.add(self.suspect)
            self._move_on()

    def _move_on(self) -> None:
        self._marking.setFocus()  # A click on a button has taken it.
        self._show()
        self._point()
        if self.suspect is None:
            self._marking.finished.emit(Departure.LOOKED_OVER)
