"""Checking a sample: one question at a time, each answered with one key."""

from functools import partial

import numpy as np
from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCompleter, QProgressBar

from workbench.core.wording import listed, shortened
from workbench.features.study.statistics.checks import Asking, Checks, Question
from workbench.features.study.variables.variable import NO, YES, Kind
from workbench.services.fields import NO_VALUE
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    column,
    field,
    label,
    literal,
    row,
)
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_view import SentenceView

_MOST_KEYS = 6  # The commonest values are chosen by a digit, and any other is typed.
_LETTERS = 14  # of a value on a button


class CheckPage(Panel):
    watches = frozenset({Topic.CODES, Topic.STUDIES})
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.question: Question | None = None
        self._checks: Checks | None = None
        self._options: list[str] = []
        self._checked = 0
        self.count, self.bar = label(role="muted"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Sentences checked")
        self.asked, self.hint = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.sought = label(wrap=True)  # what the query is meant to find
        self.before, self.sentence = label(role="muted", elide=True), SentenceView()
        self.typed = field("The value; leave it empty if there is none")
        self._completions = QStringListModel(self)
        completer = QCompleter(self._completions, self)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        self.typed.setCompleter(completer)
        self.typed.returnPressed.connect(lambda: self._answer(self.typed.text()))
        self._yes = self._key("Yes (Y)", "Y", YES)
        self._no = self._key("No (N)", "N", NO)
        self._keep = action(self, "", self._keep_suggested, "Return; Enter", local=True)
        self._none = self._key("No value (0)", "0", NO_VALUE)
        self._digits = [
            action(self, "", partial(self._choose, n), str(n + 1), local=True)
            for n in range(_MOST_KEYS)
        ]
        self._other = action(self, "Another (A)", partial(self._offer, []), "A", local=True)
        keys = self._keep, self._yes, self._no, *self._digits, self._other, self._none
        for key in keys:
            key.setAutoRepeat(False)  # A key that is held down would answer questions unread.
        self._buttons = {key: button(key, primary=key is self._keep) for key in keys}
        stop = action(self, "Show the estimate (Esc)", self.finished.emit, "Esc", local=True)
        top = row(self.count, self.bar, button(stop), grow=self.bar)
        replies = row(self.typed, *self._buttons.values(), STRETCH)
        parts = top, self.notice, self.sought, self.asked, self.hint, replies, self.before
        self.setLayout(column(*parts, self.sentence, grow=self.sentence))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def begin(self, checks: Checks) -> None:
        self._checks, self._checked = checks, len(checks.standing().truths)
        self.notice.clear()
        self.setFocus()
        self.refresh()

    def end(self) -> None:
        self._checks = self.question = None

    def refresh(self) -> None:
        if (checks := self._checks) is None:
            return
        standing = checks.standing()
        count, advised = len(standing.truths), min(checks.sample.size, len(checks.lottery.order))
        has_just_reached = self._checked < advised <= count
        if standing.question is None or has_just_reached or not checks.is_kept():
            self.finished.emit()
            return
        self._checked = count
        of = f" of {advised:,}" if count < advised else ""
        self.count.setText(f"Sentence {count + 1:,}{of}")
        self.bar.setRange(0, advised)
        self.bar.setValue(min(count, advised))
        if standing.question != self.question:
            self.question = standing.question
            self._show_sentence(checks, standing.question)
            self._ask(checks, standing.question)

    def _key(self, text: str, key: str, reply: str) -> QAction:
        return action(self, text, partial(self._answer, reply), key, local=True)

    def _show_sentence(self, checks: Checks, question: Question) -> None:
        index, place = checks.hits.index, question.sentence
        sentence = self.project.sentences[int(index.ids[place])]
        hits = checks.hits[np.array(question.rows, np.int64)]
        lit = frozenset[int](
            word for hit in hits.word_runs() for run in hit for word in range(*run)
        )
        names = [""] * len(sentence.words)
        for name, positions in hits.parts.items():
            for position in positions[positions >= 0].tolist():
                names[position - index.starts[place]] = name
        shown = MarkedSentence(sentence.words, names, lit=lit, labels=())
        self.sentence.show_sentence(shown.written_as(sentence))
        documents = index.fields.documents.codes
        follows = place > 0 and documents[place - 1] == documents[place]
        before = self.project.sentences[int(index.ids[place - 1])].written if follows else ""
        self.before.setText(f"Before it: {before}" if before else "")

    def _ask(self, checks: Checks, question: Question) -> None:
        variable = question.variable
        kind = Kind.YES_OR_NO if variable is None else variable.kind
        self._options = checks.options(variable) if variable and kind is Kind.CATEGORY else []
        self._completions.setStringList(self._options)
        self._keep.setText(f"Keep “{shortened(question.suggested, _LETTERS)}” (Enter)")
        digits = dict(zip(self._digits, self._options, strict=False))
        for number, (key, value) in enumerate(digits.items(), 1):
            key.setText(f"{shortened(value, _LETTERS)} ({number})")
        offered = [self._yes, self._no] if kind is Kind.YES_OR_NO else [*digits, self._other]
        if variable is not None:
            offered += [self._none, self._keep] if question.suggested else [self._none]
        asked, hint = _wording(question)
        self.asked.setText(asked)
        self.hint.setText(f"{hint} Undo takes an answer back.")
        self.typed.setText(question.suggested)
        self._offer([] if kind is Kind.NUMBER else offered)

    def _offer(self, keys: list[QAction]) -> None:
        """These keys or, if there are none, a field to type the value in."""
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self.typed.setVisible(not keys)
        self.typed.selectAll()
        self.focus_target = None if keys else self.typed
        if had_focus:
            (self.focus_target or self).setFocus()
        for key, shown in self._buttons.items():
            key.setEnabled(key in keys)
            shown.setVisible(key in keys)
            shown.setText(literal(key.text()))

    def _keep_suggested(self) -> None:
        if self.question is not None:
            self._answer(self.question.suggested)

    def _choose(self, number: int) -> None:
        self._answer(self._options[number])

    def _answer(self, reply: str) -> None:
        if self._checks is not None and self.question is not None:
            self.notice.clear()
            with self.notice.catching():
                self._checks.answer(self.question, reply)
                self.refresh()  # At once, so that a quick second key meets the next question.


def _wording(question: Question) -> tuple[str, str]:
    """The question, and a hint at how to answer it."""
    if question.asking is Asking.HIT:
        return (
            "Is this a hit?",
            "Say yes if the marked words are a case of what you are looking for.",
        )
    if question.variable is None:
        if not question.rows and not question.missed:
            hint = "Say yes if this sentence has a case of what you are looking for."
            return "Is one missed here?", hint
        known = ["those that are marked"] if question.rows else []
        known += [f"the {question.missed} that you have added"] if question.missed else []
        hint = f"Say yes if this sentence has a further case, besides {listed(known)}."
        return f"Is {'another' if question.missed else 'one'} missed here?", hint
    which = "the missed hit" if question.missed else "this hit"
    which += f" number {question.missed}" if question.missed > 1 else ""
    hint = "Press the key of its value."
    if question.variable.kind is Kind.NUMBER:
        keep = "Press Enter to keep the number, or type another first."
        hint = keep if question.suggested else "Type the number, and press Enter."
    return f"What is “{question.variable.title}” for {which}?", hint
