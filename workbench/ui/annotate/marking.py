"""Marking one sentence, by keyboard or pointer."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCursor, QKeyEvent
from PySide6.QtWidgets import QMenu

from workbench.core.errors import WorkbenchError
from workbench.corpus.marks import NO_MARKS
from workbench.corpus.sentence import Annotation
from workbench.features.annotate.draft import Draft, objections
from workbench.features.annotate.span_draft import SpanDraft
from workbench.services.mistake import Mistake
from workbench.store.changes import Change, Topic
from workbench.ui.annotate.draft_view import DraftView
from workbench.ui.annotate.note_field import NoteField
from workbench.ui.annotate.span_commands import Edit
from workbench.ui.make_rule_action import make_rule_action
from workbench.ui.model_in_use import ModelInUse
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action, button, column, icon_button, row
from workbench.ui.widgets.keyboard import latin_text
from workbench.ui.widgets.label_chooser import LabelChooser

_QUICK_WORDS = 150  # A longer sentence is ranked on a worker.
_SHOWN = {Topic.SENTENCES, Topic.ANNOTATIONS, Topic.NOTES}


class Outcome(Enum):
    DONE = auto()  # annotated or skipped for the first time
    CORRECTED = auto()
    LOOKED_OVER = auto()


class Marking(Panel):
    watches = frozenset({Topic.TAGSET, Topic.LABELS})
    finished = Signal(object)  # with this sentence: an `Outcome`

    def __init__(self, session: Session, trainer: ModelInUse) -> None:
        super().__init__(session)
        self._trainer, self._ranker = trainer, self.worker()
        self.draft: Draft | None = None
        self._tagset = self.project.tagset  # that of the draft
        self.queue = ""  # the order of work that led to the sentence
        self._leaving = False  # The sentence that is being stored need not be ranked again.
        self.view = DraftView()
        self._note_field = NoteField(self._store_note, session, self.notice)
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
    def number(self) -> int | None:
        return self.draft.sentence.id if self.draft else None

    def refresh(self) -> None:
        shown = self.project.labels.shown
        self.view.tags.offer(self.project.tagset)
        self.view.spans.offer([label for label in self.project.labels.all if label.name in shown])
        self.view.sentence.keeps_selection = bool(shown)
        for command in (*self._quick[:2], self._in_scope):
            command.setEnabled(not shown)
        for each in self._buttons[:2]:
            each.setVisible(not shown)
        self._reload()

    def present(self, number: int | None, queue: str = "") -> None:
        self._note_field.keep()
        if self._note_field.unsaved and (self.number or 0) in self.project.sentences:
            raise WorkbenchError("the note is not stored yet; press Enter in it, or delete it")
        self.note.setModified(False)
        self.queue = queue
        if number is not None and number not in self.project.sentences:
            raise WorkbenchError("that sentence is no longer in the project")
        self.draft = None
        if number is not None:
            self._load(number)
            self._rest_cursor()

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
            self._tag(keys[typed])
        else:
            super().keyPressEvent(event)

    def _declare_commands(self) -> list[QAction | None]:
        def command(text: str, do: Callable[[], object], keys: str, icon_name: str = "") -> QAction:
            return action(self.view, text, partial(self._guarded, do), keys, icon_name, local=True)

        def at_cursor(mark: Callable[[Draft, int], Draft]) -> Callable[[], None]:
            return lambda: self._mark(lambda draft: mark(draft, self.view.sentence.cursor_word))

        self._accept = command("&Accept", self._store, "Return; Enter", "keyboard-return")
        self._quick = [
            command("&No subject", lambda: self._mark(Draft.with_no_subject), "0"),
            command("&Out of scope", partial(self._store, False), "Q"),
            command("S&kip", self._skip, "K"),
        ]
        self._in_scope = command("Accept as &in scope", partial(self._store, True), "Shift+Return")
        self._flag = command("&Flag", self._toggle_flag, "F", "flag-outline")
        self._flag.setCheckable(True)
        self._make_rule = make_rule_action(self.view, self.session, self._mistake)
        self._add_word = command("Add the tag to the &lexicon", self._add_to_lexicon, "Ctrl+L")
        marks = QMenu("&Mark", self)
        marks.addActions(
            [
                command("&Starts here", at_cursor(lambda d, n: d.with_start(n)), "["),
                command("&Ends here", at_cursor(lambda d, n: d.with_last(n)), "]"),
                command("&Head is here", at_cursor(lambda d, n: d.with_head(n)), "H"),
                command("Ambiguous word at the right", partial(self.view.jump, +1), "Ctrl+Right"),
                command("Ambiguous word at the left", partial(self.view.jump, -1), "Ctrl+Left"),
                command("Choose a &tag…", self._pop_up_tags, "/"),
                self._add_word,
                command("Clear this word's marks", at_cursor(Draft.without_marks_on), "Backspace"),
                command("Clear all marks", lambda: self._mark(lambda d: d.marked(NO_MARKS)), "Esc"),
                command("Remove the annotation", self._remove_annotation, "Shift+Backspace"),
            ]
        )
        return [
            self._accept,
            self._in_scope,
            *self._quick,
            self._flag,
            self._make_rule,
            command("Write a no&te", self.note.setFocus, "Ctrl+T"),
            None,
            command("Next alternative", partial(self._step, +1), "Down"),
            command("Previous alternative", partial(self._step, -1), "Up"),
            marks.menuAction(),
            self.view.spans.menu.menuAction(),
            self.labels.menu().menuAction(),
            self.view.tags.menu.menuAction(),
        ]

    def _connect(self) -> None:
        sentence = self.view.sentence
        sentence.span_dragged.connect(self._stretch)
        sentence.span_clicked.connect(lambda span: self._point(lambda d: replace(d, wanted=span)))
        sentence.word_double_clicked.connect(lambda n: self._mark(lambda draft: draft.with_head(n)))
        self.view.spans.edited.connect(self._edit_spans)
        self.view.spans.stepped.connect(self._step_to_span)
        sentence.tag_clicked.connect(lambda: self.view.tags.menu.popup(QCursor.pos()))
        self.view.tags.picked.connect(self._tag)
        self.view.candidates.row_chosen.connect(self._choose)
        self.view.candidates.row_opened.connect(self._accept.trigger)
        self.note.returnPressed.connect(self.setFocus)
        action(self.note, "Leave the note", self.setFocus, "Esc", local=True)
        self.session.saving.connect(self._note_field.keep)
        self.session.changed.connect(self._follow)
        self._trainer.started.connect(self._reload)
        self._trainer.failed.connect(self.notice.fail)

    def _guarded(self, do: Callable[[], object]) -> None:
        if self.draft is not None:
            with self.notice.catching():
                do()

    def _follow(self, change: Change) -> None:
        if change.topics & _SHOWN and change.sentence in (None, self.number) and not self._leaving:
            self._reload()

    def _reload(self) -> None:
        if self.number is not None and self.number in self.project.sentences:
            unadvised = self.draft is not None and self.draft.candidate is None
            self._load(self.number)
            if unadvised and self.draft is not None and self.draft.marks == NO_MARKS:
                self._rest_cursor()

    def _load(self, number: int) -> None:
        sentence, notes = self.project.sentences[number], self.project.sentences.notes(number)
        draft, suggester = Draft(sentence, notes.marks), self._trainer.suggester
        tagset = self.project.tagset
        if labels := self.project.labels.shown:
            wanted = self.draft.current if isinstance(self.draft, SpanDraft) else None
            draft = SpanDraft(sentence, notes.marks, labels=labels, wanted=wanted)
        self._ranker.stop()
        old, same_tags, self._tagset = self.draft, self._tagset == tagset, tagset
        unchanged = old and same_tags and (old.sentence, old.marks) == (sentence, notes.marks)
        if old and unchanged and old.chosen and not labels:
            draft = old  # A new model or rule would put another alternative in the chosen place.
        elif suggester is None:
            draft = draft.tagged_from(self.project.lexicon_edits, self.project.language)
        elif len(sentence.words) <= _QUICK_WORDS:
            draft = draft.advised(suggester)
        else:
            self._ranker.run(partial(draft.advised, suggester), self._show)
        self._show(draft)
        self._flag.setChecked(notes.flagged)
        self._note_field.show(notes.note)
        place = self.project.sentences.catalogue.place(number) or 0
        self.view.show_title(place, sentence.document)

    def _show(self, draft: Draft) -> None:
        self.draft = draft if draft.candidate else replace(draft, chosen=0)
        self.view.show_draft(self.draft, self._trainer.suggester)

    def _rest_cursor(self) -> None:
        """On the head, which is where most corrections are near."""
        shown = self.view.sentence.shown
        span = shown.current
        head = shown.head if span is None else span.span[0] if span.head is None else span.head
        self.view.sentence.move_cursor(head or 0)

    def _choose(self, chosen: int) -> None:
        if self.draft is not None and 0 <= chosen < len(self.draft.candidates):
            self._mark(lambda draft: draft.choosing(chosen))
            self._rest_cursor()

    def _step(self, step: int) -> None:
        self._choose((self.draft.place if self.draft else 0) + step)

    def _stretch(self, first: int, end: int) -> None:
        """Where labels are worked on, the words stay selected for a label's key."""
        if not isinstance(self.draft, SpanDraft):
            self._mark(lambda draft: draft.with_subject(first, end))

    def _point(self, change: Edit) -> None:
        if isinstance(self.draft, SpanDraft):
            self._show(change(self.draft))

    def _step_to_span(self, step: int) -> None:
        self._point(lambda draft: draft.at_span(step))
        self._rest_cursor()

    def _edit_spans(self, edit: Edit) -> None:
        self._mark(lambda draft: edit(draft) if isinstance(draft, SpanDraft) else draft)
        self.view.sentence.move_cursor(self.view.sentence.cursor_word)

    def _change_notes(self, label: str, **changes: Any) -> None:
        store = self.project.sentences
        if self.number is not None:
            notes = store.notes(self.number)
            if (changed := replace(notes, **changes)) != notes:
                store.set_notes(self.number, changed, label)

    def _store_note(self, note: str) -> None:
        self._change_notes("Write note", note=note)

    def _mark(self, change: Callable[[Draft], Draft]) -> None:
        """Marks are stored at once, which ranks the candidates again."""
        if (old := self.draft) is None:
            return
        self.notice.clear()
        with self.notice.catching():
            self.draft = changed = change(old)
            try:
                self._change_notes("Mark", marks=changed.marks)
            except WorkbenchError:
                self.draft = old
                raise
            if self.draft is changed:
                self._show(changed)
            if changed.marks not in (NO_MARKS, old.marks) and (candidate := self.draft.candidate):
                self._warn("You can accept this, though", candidate.annotation)

    def _tag(self, tag: str) -> None:
        index, suggester = self.view.sentence.cursor_word, self._trainer.suggester
        self._mark(lambda draft: draft.with_tag(index, tag))
        if self.draft and suggester and not self.notice.text:
            word = self.draft.sentence.words[index]
            if tag not in suggester.lexicon.candidates(word):
                add = action(self.notice, "Add it", partial(self._extend_lexicon, word, tag))
                self.notice.say(
                    f"The lexicon lacks {tag} for “{word}”. Ctrl+L adds it.", remedy=add
                )

    def _pop_up_tags(self) -> None:
        view = self.view.sentence
        self.view.tags.menu.popup(view.canvas.mapToGlobal(view.word_centre(view.cursor_word)))

    def _add_to_lexicon(self) -> None:
        shown, index = self.view.sentence.shown, self.view.sentence.cursor_word
        if tag := shown.tags[index]:
            self._extend_lexicon(shown.words[index], tag)

    def _extend_lexicon(self, word: str, tag: str) -> None:
        if (suggester := self._trainer.suggester) is not None:
            with self.notice.catching():
                self.project.set_word_tags(word, (*suggester.lexicon.candidates(word), tag))
                self.notice.say(f"“{word}” can now be {tag}.", "good")

    def _store(self, in_scope: bool | None = None) -> None:
        assert self.draft is not None and self.number is not None
        draft, answer, name = self.draft, self.draft.answer(in_scope), self.view.name
        self.notice.clear()
        self._leaving = True
        try:
            if answer != draft.stored or draft.marks != NO_MARKS:
                earlier = draft.sentence.annotation
                queue = earlier.queue if earlier and draft.stored else self.queue
                self.project.sentences.annotate(self.number, replace(answer, queue=queue))
                self._warn(f"{name} is kept, though", answer)
            again = Outcome.LOOKED_OVER if answer == draft.stored else Outcome.CORRECTED
            self.finished.emit(again if draft.stored else Outcome.DONE)
        finally:
            self._leaving = False
        if self.number == draft.sentence.id:
            self._reload()

    def _warn(self, opening: str, answer: Annotation) -> None:
        rules, labels = self.project.rules, self.project.labels.shown
        words = self.draft.sentence.words if self.draft else ()
        found = objections(rules, self.project.tagset, words, answer, labels)
        if (model := self.session.in_use.model) is None or model.settings.net.whole_sentence:
            found = [each for each in found if each.rule is not rules.limits]
        if found:
            causes = [
                f"{each.message} in the paper's nets"
                if each.rule is rules.limits
                else f"{each.message} forbids it"
                for each in found
            ]
            what = "Open the limits" if found[0].rule is rules.limits else "Open the rule"
            remedy = action(self.notice, what, partial(self.session.open_rule, found[0].rule))
            self.notice.say(f"{opening} {' and '.join(causes[:2])}", "warning", remedy)

    def _mistake(self) -> Mistake | None:
        """The analysis on screen, against that of the model in use."""
        draft = self.draft
        is_ready = draft and (draft.candidate or isinstance(draft, SpanDraft))
        return Mistake(draft.sentence.words, draft.answer()) if draft and is_ready else None

    def _remove_annotation(self) -> None:
        if self.number is not None:
            self.project.sentences.annotate(self.number, None, "Remove annotation")

    def _skip(self) -> None:
        reviewed = self.draft is not None and self.draft.stored is not None
        self.notice.clear()
        self._change_notes("Skip", skipped=not reviewed)
        self.finished.emit(Outcome.LOOKED_OVER if reviewed else Outcome.DONE)

    def _toggle_flag(self) -> None:
        self._change_notes("Flag", flagged=self._flag.isChecked())
