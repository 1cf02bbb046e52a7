"""Marking one sentence, by keyboard or pointer, and accepting it."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu

from workbench.core.wording import counted
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation
from workbench.features.annotate.draft import Draft
from workbench.features.annotate.objections import objections
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.services.mistake import Mistake
from workbench.store.changes import Topic
from workbench.ui.annotate.draft_keeper import DraftEdit, DraftKeeper
from workbench.ui.annotate.draft_view import DraftView
from workbench.ui.annotate.note_field import NoteField
from workbench.ui.annotate.tagging import Tagging
from workbench.ui.annotate.tree_commands import TreeCommands
from workbench.ui.make_rule_action import make_rule_action
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action, button, column, icon_button, row
from workbench.ui.widgets.keyboard import latin_text
from workbench.ui.widgets.label_chooser import LabelChooser


class Departure(Enum):
    """How the user has left a sentence, which decides the one that follows."""

    DONE = auto()  # annotated or skipped for the first time
    CORRECTED = auto()
    LOOKED_OVER = auto()


class Marking(Panel):
    watches = frozenset({Topic.TAGSET, Topic.LABELS})
    finished = Signal(object)  # with this sentence: a `Departure`
    shown = Signal()  # The draft has been drawn.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._keeper, self.view = DraftKeeper(self), DraftView(session.in_use)
        self._tagging = Tagging(self, self.view, self._mark)
        self.trees = TreeCommands(self, self.view, self._keeper, self._mark)
        self.queue = ""  # the order of work that led to the sentence
        self._note_field = NoteField(self, self._keeper)
        self.note, self.labels = self._note_field.edit, LabelChooser(session)
        self.commands = self._declare_commands()
        self._connect()
        self.view.body.addWidget(self.notice)
        tools = self.labels, icon_button(self._make_rule), icon_button(self._flag)
        self.view.top.add_tools(*tools)
        # With the focus, a tool would take the arrows while H and Enter still marked the sentence.
        # Each has a key or a menu entry.
        for tool in tools:
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._buttons = [
            button(c, f"{c.iconText()}  ({c.shortcut().toString()})") for c in self._quick
        ]
        accept = button(self._accept, primary=True)
        footer = row(self.note, *self._buttons, accept, grow=self.note, gap=6)
        self.setLayout(column(self.view, footer, grow=self.view))
        self.focus_target = self.view.sentence

    @property
    def draft(self) -> Draft | None:
        return self._keeper.draft

    @property
    def number(self) -> int | None:
        return self._keeper.number

    def refresh(self) -> None:
        shown, trees = self.project.labels.shown, bool(self.project.labels.trees)
        self.view.tags.offer(self.project.tagset)
        labels = [label for label in self.project.labels.all if label.name in shown]
        self.view.spans.offer(labels, trees)
        self.trees.offer(trees)
        for command in self._placing:
            command.setEnabled(not trees)
        self.view.sentence.keeps_selection = bool(shown)
        for command in (*self._quick[:2], self._as_statement):
            command.setEnabled(not shown)
        for each in self._buttons[:2]:
            each.setVisible(not shown)
        self._keeper.reload()

    def present(self, number: int | None, queue: str = "") -> None:
        self._note_field.leave()
        self._keeper.open(number)
        self.queue = queue

    def compare_parsers(self, wanted: bool) -> None:
        """Whether to show where the imported parsers and the project's own differ."""
        if wanted != self._keeper.compares_parsers:
            self._keeper.compares_parsers = wanted
            self._keeper.reload()

    def annotate(self, annotation: Annotation | None, label: str = "Annotate") -> None:
        self._keeper.annotate(annotation, label)

    def command(
        self, text: str, do: Callable[[Draft], object], keys: str, icon_name: str = ""
    ) -> QAction:
        """One that works on the sentence in hand, and whose refusals appear beneath it."""

        def run() -> None:
            if self.draft is not None:
                with self.notice.catching():
                    do(self.draft)

        return action(self.view, text, run, keys, icon_name, local=True)

    def minimumSizeHint(self) -> QSize:
        return QSize(480, 320)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Digits and the tagset's own keys, which arrive here if no command has them."""
        keys = {tag.key.lower(): tag.name for tag in self.project.tagset.tags if tag.key}
        typed = event.text().lower()
        if typed and typed not in keys:
            typed = latin_text(event)
        if typed in tuple("123456789"):
            self._choose(int(typed) - 1)
        elif typed in keys:
            self._tagging.give_and_move_on(keys[typed])
        else:
            super().keyPressEvent(event)

    def _declare_commands(self) -> list[QAction | None]:
        command, view, tagging = self.command, self.view, self._tagging

        def mark(text: str, edit: Callable[[Draft, int], Draft], keys: str) -> QAction:
            """The edit is given the word at the cursor."""
            return command(
                text, lambda _: self._mark(lambda d: edit(d, view.sentence.cursor_word)), keys
            )

        def store(text: str, answer: Callable[[Draft], Annotation], *keys_and_icon: str) -> QAction:
            return command(text, lambda draft: self._store(draft, answer(draft)), *keys_and_icon)

        self._accept = store(
            "&Accept", lambda draft: draft.answer(), "Return; Enter", "keyboard-return"
        )
        without_guesses = store(
            "Accept without the &guessed tags and arcs",
            lambda draft: draft.without_guesses(),
            "Ctrl+Return; Ctrl+Enter",
        )
        self._as_statement = store("Accept as a state&ment", Draft.as_statement, "Shift+Return")
        self._quick = [
            mark("&No subject", lambda draft, _: draft.marking(Marks.with_no_subject), "0"),
            store("&Out of scope", Draft.set_aside, "Q"),
            command("S&kip", self._skip, "K"),
        ]
        self._flag = command("&Flag", lambda _: self._store_flag(), "F", "flag-outline")
        self._flag.setCheckable(True)
        self._make_rule = make_rule_action(view, self.session, self._mistake)
        self._placing = [
            mark("&Starts here", Draft.with_start, "["),
            mark("&Ends here", Draft.with_last, "]"),
            mark("&Head is here", Draft.with_head, "H"),
        ]
        marks = QMenu("&Mark", self)
        marks.addActions(
            [
                *self._placing,
                command("Ambiguous word at the right", lambda _: view.jump(+1), "Ctrl+Right"),
                command("Ambiguous word at the left", lambda _: view.jump(-1), "Ctrl+Left"),
                command("Choose a &tag…", lambda _: tagging.pop_up_tags(), "/"),
                command("Add the tag to the &lexicon", lambda _: tagging.add_shown(), "Ctrl+L"),
                mark("Clear this word's marks", Draft.without_marks_on, "Backspace"),
                mark("Clear all marks", lambda draft, _: draft.marked(NO_MARKS), "Esc"),
                command("Remove the annotation", self._remove_annotation, "Shift+Backspace"),
            ]
        )
        menus = marks, view.spans.menu, self.trees.menu, self.labels.menu(), view.tags.menu
        return [
            self._accept,
            without_guesses,
            self._as_statement,
            *self._quick,
            self._flag,
            self._make_rule,
            command("Write a no&te", lambda _: self.note.setFocus(), "Ctrl+T"),
            None,
            command("Next alternative", lambda draft: self._choose(draft.place + 1), "Down"),
            command("Previous alternative", lambda draft: self._choose(draft.place - 1), "Up"),
            *(menu.menuAction() for menu in menus),
        ]

    def _connect(self) -> None:
        self._keeper.changed.connect(self._show)
        self._keeper.began.connect(self.view.place_cursor)
        self.view.edited.connect(self._mark)
        self.view.candidates.row_chosen.connect(self._choose)
        self.view.candidates.row_opened.connect(self._accept.trigger)
        self.session.in_use.failed.connect(self.notice.fail)

    def _show(self, draft: Draft) -> None:
        store, number = self.project.sentences, draft.sentence.id or 0
        self.view.show_draft(draft, store.catalogue.place(number) or 0)
        notes = store.notes(number)
        self._flag.setChecked(notes.flagged)
        self._note_field.show(notes.note)
        self.shown.emit()

    def _choose(self, place: int) -> None:
        if self.draft is not None and 0 <= place < len(self.draft.choices):
            self._mark(lambda draft: draft.choosing(place))
            self.view.rest_cursor()

    def _mark(self, edit: DraftEdit) -> None:
        old = self.draft
        self.notice.clear()
        with self.notice.catching():
            self._keeper.edit(edit)
            if old and (new := self.draft) and new.shown and new.marks not in (NO_MARKS, old.marks):
                self._warn("You can accept this, though", new, new.shown)

    def _store(self, draft: Draft, answer: Annotation) -> None:
        self.notice.clear()
        with self._keeper.leaving():
            if answer != draft.stored or draft.marks != NO_MARKS:
                queue = draft.stored.queue if draft.stored else self.queue
                self.annotate(replace(answer, queue=queue))
                self._tell_of_lost_arcs(answer)
                self._warn(f"{self.view.name} is kept, though", draft, answer)
            again = Departure.LOOKED_OVER if answer == draft.stored else Departure.CORRECTED
            self.finished.emit(again if draft.stored else Departure.DONE)

    def _tell_of_lost_arcs(self, answer: Annotation) -> None:
        """Someone who marks spans does not see the tree that follows them."""
        kept = self.project.sentences[self.number or 0].annotation
        if kept and (lost := len(answer.arcs) - len(kept.arcs)) > 0:
            self.notice.say(
                f"{self.view.name} has a tree, of which these spans rule out "
                f"{counted(lost, 'arc')}. Choose Trees to complete it"
            )

    def _warn(self, opening: str, draft: Draft, answer: Annotation) -> None:
        model = self.session.in_use.model
        if broken := objections(self.project, model, draft.sentence.words, answer):
            rule, causes = broken[0].rule, " and ".join(each.message for each in broken[:2])
            what = "Open the limits" if rule is self.project.rules.limits else "Open the rule"
            remedy = action(self.notice, what, partial(self.session.open_rule, rule))
            self.notice.say(f"{opening} {causes}", "warning", remedy)

    def _mistake(self) -> Mistake | None:
        """The analysis on screen, against that of the model in use."""
        draft = self.draft
        if draft is None or draft.shown is None:
            return None
        if isinstance(draft, TreeDraft):
            return Mistake(draft.sentence.words, draft.shown, word=draft.word)
        return Mistake(draft.sentence.words, draft.answer())

    def _remove_annotation(self, _: Draft) -> None:
        self.annotate(None, "Remove annotation")

    def _skip(self, draft: Draft) -> None:
        self.notice.clear()
        self._keeper.change_notes("Skip", skipped=draft.stored is None)
        self.finished.emit(Departure.LOOKED_OVER if draft.stored else Departure.DONE)

    def _store_flag(self) -> None:
        self._keeper.change_notes("Flag", flagged=self._flag.isChecked())
