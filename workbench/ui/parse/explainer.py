"""One parse explained: its alternatives, and the weights by which it beat a rival."""

import math
from collections.abc import Sequence
from functools import partial

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.suggestions import send_parse
from workbench.features.parse.alternatives import Alternatives, explain
from workbench.features.parse.parsed_text import constituents, warnings_of
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import action, button, column, icon_button, label, split
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_drawing import MarkedSentence
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView
from workbench.ui.widgets.table_view import TableView

_WORDS_PAST_SUBJECT = 3
_LONGEST_PART = 40


class Explainer(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._case: tuple[Model, Sentence] | None = None
        self.explained: Alternatives | None = None
        self._explainer = self.worker()
        self.sentence = SentenceView(interactive=True, scale=1.2)
        self.parts, self.verdict = label(role="caption", wrap=True), label(wrap=True)
        self.alternatives = SentenceList("Alternatives", max_lines=2, lead=1, trail=16)
        self.weights = TableView("Weights that separate the two")
        command = partial(action, self, local=True)
        self.send_action = command("&Send to the corpus", self._send, "C; Ctrl+Return", "check")
        self.commands = [
            self.send_action,
            command("Why not “&no subject”?", partial(self._ask, Marks(no_subject=True)), "0"),
            command("Why not this &head?", self._ask_head, "H"),
        ]
        for place in range(9):
            command(f"Alternative {place + 1}", partial(self._choose, place), str(place + 1))
        self._lay_out()
        self.focus_target = self.sentence
        self.sentence.span_dragged.connect(lambda first, end: self._ask(Marks(first, end)))
        self.sentence.word_double_clicked.connect(self._ask_head)
        self.alternatives.row_chosen.connect(self._choose)
        self.alternatives.row_opened.connect(self._send)
        self.clear()

    def clear(self) -> None:
        self._explainer.stop()
        self._case = self.explained = None
        self.send_action.setEnabled(False)
        self._content.say(
            "Every decision can be explained",
            "Choose a sentence to see its alternatives and the weights behind them",
        )

    def present(self, model: Model, sentence: Sentence, other: Parse | None = None) -> None:
        """`other` is a second model's parse, which is then the rival."""
        self._case, self.explained = (model, sentence), None
        marks = NO_MARKS if other is None else Marks.of(other.subject, other.head)
        self._ask(marks)

    def _lay_out(self) -> None:
        top = Card(
            "Parse", column(self.sentence, self.parts, self.notice, gap=4), button(self.send_action)
        )
        hint = label("drag over words to try your own", "caption")
        ranked = Card("Alternatives", self.alternatives, hint)
        body = column(self.verdict, self.weights, grow=self.weights, gap=4)
        why = Card("Why", body, icon_button(self.weights.export_action))
        lower = split("explanation", {ranked: 42, why: 58}, upright=True)
        self._content = OrEmpty(column(top, lower, grow=lower), "scale-balance")
        self.setLayout(column(self._content))

    def _ask(self, marks: Marks) -> None:
        if self._case is not None:
            model, sentence = self._case
            self._explainer.run(partial(explain, model, sentence.words, marks), self._show)

    def _ask_head(self) -> None:
        if self.explained is not None:
            shown = self.explained.chosen
            self._ask(Marks.of(shown.subject, None).with_head(self.sentence.cursor_word))

    def _choose(self, place: int) -> None:
        if self.explained is not None and self._case and place < len(self.explained.ranked):
            self._explainer.stop()
            self._show(self.explained.choosing(self._case[0], place))

    def _show(self, explained: Alternatives) -> None:
        self.explained, chosen, winner = explained, explained.chosen, explained.ranked[0]
        shown = MarkedSentence.of(chosen)
        self.sentence.show_sentence(
            shown if chosen is winner else shown.differing_from(MarkedSentence.of(winner))
        )
        parts = (f"{name}: {_short(text)}" for name, text in constituents(chosen).items())
        self.parts.setText(
            "   ·   ".join(parts) or "No subject: an imperative, heading or fragment"
        )
        self.alternatives.show_rows(
            len(explained.ranked), partial(_row, explained.ranked), keep_place=True
        )
        self.alternatives.select(explained.place, quietly=True)
        self.verdict.setText(explained.verdict)
        self.weights.show_table(explained.table)
        self._warn(explained)
        self.send_action.setEnabled(True)
        self._content.fill()

    def _warn(self, explained: Alternatives) -> None:
        self.notice.clear()
        if forbidding := explained.forbidding:
            rule = forbidding[0].rule
            remedy = action(self.notice, "Open the rule", partial(self.session.open_rule, rule))
            self.notice.say(
                f"Ruled out: {'; '.join(v.message for v in forbidding)}", "warning", remedy
            )
        elif found := warnings_of(explained.chosen):
            self.notice.say("; ".join(found), "warning")

    def _send(self) -> None:
        if self._case is None or self.explained is None or self._explainer.busy:
            return
        model, sentence = self._case
        with self.notice.catching():
            number, replaced = send_parse(self.project, model, sentence, self.explained.chosen)
            remedy = action(self.notice, "Open it", partial(self.session.open_sentence, number))
            if replaced:
                text = "This replaced the subject that you had marked. Undo brings it back"
                self.notice.say(text, "warning", remedy)
            else:
                self.notice.say("This analysis is now in the corpus", "good", remedy)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_PART else f"{text[: _LONGEST_PART - 1]}…"


def _row(ranked: Sequence[Parse], place: int) -> Row:
    parse, winner = ranked[place], ranked[0]
    shown = MarkedSentence(parse.words, (), parse.spans)
    if place:
        shown = shown.differing_from(MarkedSentence(winner.words, (), winner.spans))
    if parse.subject is not None:
        shown = shown.up_to(parse.subject[1] + _WORDS_PAST_SUBJECT)
    else:
        shown = MarkedSentence(("no subject",), faded_from=0)
    chance = "asked" if math.isnan(parse.confidence) else f"{parse.confidence:.0%}"
    return Row((shown,), (), str(place + 1), f"Γ {parse.gamma:.2f}  ·  {chance}")
