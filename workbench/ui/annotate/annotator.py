"""The Sentences tab: the list beside the sentence in hand, and the way from one to the next."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from workbench.features.annotate.queues import Queue
from workbench.store.changes import Topic
from workbench.ui.annotate.marking import Departure, Marking
from workbench.ui.annotate.mending import Mending
from workbench.ui.annotate.text_edits import TextEdits
from workbench.ui.annotate.worklist import Worklist
from workbench.ui.panel import Panel
from workbench.ui.session import Checklist, Session
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import action, chosen, column, split

_KEEP_PLACE_MILLISECONDS = 500
_ALL_DONE = "Nothing in this list is left to do."
_LAST_LISTED = "That was the last sentence listed."


class Annotator(Panel):
    watches = frozenset({Topic.SENTENCES})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.worklist, self.marking = Worklist(session), Marking(session)
        self.marking.view.words_listed_for = self._words_listed_for
        self._text_edits = TextEdits(self.marking)
        self.mending = Mending(self.marking, self.worklist)
        self._place = 0  # in the corpus, so that a neighbour can follow a deleted sentence
        start = action(self, "Import files…", session.import_wanted.emit, "", "tray-arrow-up")
        panes = split("annotator", {self.worklist: 29, self.marking: 71})
        self.content = OrEmpty(panes, "text-box-plus-outline", start)
        self.setLayout(column(self.notice, self.content, grow=self.content))
        self.focus_target = self.marking
        self.commands = self._declare_commands()
        self.worklist.sentence_chosen.connect(self.go_to)
        self.worklist.sentence_due.connect(self._go_to_due)
        self.worklist.sentence_opened.connect(self.marking.setFocus)
        self.worklist.relisted.connect(self._clear_end_of_list)
        self.worklist.queue.currentIndexChanged.connect(self._follow_queue)
        self.marking.finished.connect(self._move_on)
        session.sentence_wanted.connect(self.open)
        session.checklist_wanted.connect(self._check)
        session.imported.connect(self._show_imported)
        self._pause = QTimer(self, singleShot=True, interval=_KEEP_PLACE_MILLISECONDS)
        self._pause.timeout.connect(self._keep_place)
        session.saving.connect(self._keep_place)
        session.reverted.connect(self._show_reverted)

    def refresh(self) -> None:
        ids = self.project.sentences.catalogue.ids
        if not len(ids):
            self.marking.present(None)
            self.content.say(
                "This project has no sentences yet",
                "Import text, Word files or a treebank. You can also drop files on the window",
            )
            return
        was_empty = self.content.empty
        self.content.fill()
        number = self.marking.number or self.project.place
        if number is None or number not in self.project.sentences:
            number = int(ids[min(self._place, len(ids) - 1)])
        if number != self.marking.number:
            self.go_to(number)
        if was_empty:
            self.marking.setFocus()

    def open(self, number: int) -> None:
        self.reveal()
        self.go_to(number)
        self.marking.setFocus()

    def go_to(self, number: int | None, queue: str = "chosen") -> None:
        if number is not None:
            self.notice.clear()
            self._clear_end_of_list()
            with self.notice.catching():
                self.marking.present(number, queue)
                self.mending.begin()
                self.worklist.point_at(number)
                self._place = self.project.sentences.catalogue.place(number) or 0
                self._pause.start()

    def _go_to_due(self, number: int | None) -> None:
        self.go_to(number, self.worklist.record)

    def _follow_queue(self) -> None:
        self.marking.compare_parsers(chosen(self.worklist.queue) is Queue.PARSERS_DISAGREE)

    def _check(self, checklist: Checklist) -> None:
        self.reveal()
        self.worklist.take(checklist)
        self.marking.setFocus()

    def _words_listed_for(self, number: int) -> Sequence[int]:
        listed = chosen(self.worklist.queue)
        return listed.words(number) if isinstance(listed, Checklist) and listed.words else ()

    def _show_imported(self, first: int) -> None:
        """Someone who works in a filter or a queue stays there."""
        self.reveal()
        if not self.worklist.narrowed:
            self._go_to_due(first)
        self.marking.setFocus()

    def _keep_place(self) -> None:
        self._pause.stop()
        if self.marking.number is not None:
            with self.notice.catching():
                self.project.keep_place(self.marking.number)

    def _declare_commands(self) -> list[QAction | None]:
        words = QMenu("&Words and sentences", self)
        words.addActions([*self._text_edits.commands, self.worklist.delete_action])
        steps = (("Ne&xt sentence", +1, "PgDown"), ("&Previous sentence", -1, "PgUp"))
        return [
            *self.marking.commands,
            *self.mending.commands,
            None,
            *(action(self.marking, t, partial(self._step, n), k, local=True) for t, n, k in steps),
            action(self.marking, "Next to &do", self._move_on, "Ctrl+PgDown", local=True),
            self.worklist.find_action,
            words.menuAction(),
        ]

    def _step(self, step: int) -> None:
        self.marking.notice.clear()
        self._go_to_due(self.worklist.neighbour(step))

    def _move_on(self, departure: Departure = Departure.DONE) -> None:
        """To the next to do. Someone who looks over annotated sentences goes through them all."""
        following = None if departure is Departure.LOOKED_OVER else self.worklist.next_to_do()
        if following is None and departure is not Departure.DONE:
            following = self.worklist.neighbour(+1)
        if following is not None:
            self._go_to_due(following)
        elif not self.marking.notice.text:
            listed = chosen(self.worklist.queue)
            place = listed.origin if isinstance(listed, Checklist) else "Train"
            title = f"Back to {place}" if isinstance(listed, Checklist) else place
            go = action(
                self.marking.notice, title, partial(self.session.workspace_wanted.emit, place)
            )
            text = _ALL_DONE if departure is Departure.DONE else _LAST_LISTED
            self.marking.notice.say(text, "good", go)

    def _clear_end_of_list(self) -> None:
        if self.marking.notice.text in (_ALL_DONE, _LAST_LISTED):
            self.marking.notice.clear()

    def _show_reverted(self, number: int) -> None:
        if self.isVisible() and number != self.marking.number and number in self.project.sentences:
            self.marking.notice.clear()
            self.go_to(number)
