"""Draws a draft: the sentence, its tags, and the ranked alternatives."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.marks import NO_MARKS
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.annotate.draft import Choice, Draft
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.formats.fields import GLOSS, TRANSLATION
from workbench.services.held_out import ABOUT_HELD_OUT
from workbench.services.shown import percent
from workbench.ui.annotate.draft_keeper import DraftEdit
from workbench.ui.annotate.span_commands import SpanCommands, SpansEdit
from workbench.ui.annotate.tag_palette import TagPalette
from workbench.ui.model_in_use import ModelInUse
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import column, label, restyle, tooltip
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView

_WORDS_PAST_SUBJECT = 6
_WORDS_AT_AN_EDGE = 3
_WORDS_A_LINE = 15


class DraftView(QWidget):
    edited = Signal(object)  # a `DraftEdit`, by the pointer or a span's command

    def __init__(self, in_use: ModelInUse) -> None:
        super().__init__()
        self._in_use = in_use
        self.sentence = SentenceView(interactive=True, scale=1.45)
        self.tags, self.spans = TagPalette(), SpanCommands(self, self.sentence)
        self.translation = label(role="muted", wrap=True)
        self.candidates = SentenceList("Alternatives", max_lines=3, lead=1, trail=12)
        self.candidates.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verdict = label(role="muted")
        self._waiting = OrEmpty(self.candidates, "timer-sand")
        self.body = column(self.sentence, self.translation, self.spans, self.tags, gap=8)
        self.held_out = label("Held out  ", "muted")
        self.held_out.setToolTip(tooltip(ABOUT_HELD_OUT))
        self.top = Card("Sentence", self.body, self.held_out, self.verdict)
        self.bottom = Card("Alternatives", self._waiting)
        self.setLayout(column(self.top, self.bottom, grow=self.bottom))
        self.name = ""  # of the sentence, for messages
        self._number: int | None = None
        in_use.summarised.connect(self._show_held_out)
        self.sentence.cursor_moved.connect(self._show_word)
        self.sentence.span_dragged.connect(self._stretch)
        self.sentence.span_clicked.connect(lambda span: self._edit_if_spans(lambda d: d.at(span)))
        self.sentence.word_double_clicked.connect(lambda n: self._edit(lambda d: d.with_head(n)))
        self.spans.edited.connect(self._edit_spans)
        self.spans.stepped.connect(self._step_to_span)

    def show_draft(self, draft: Draft, place: int) -> None:
        """`place` is the sentence's in the corpus."""
        self.sentence.show_sentence(_in_hand(draft))
        self._show_title(place, draft.sentence.document)
        self._show_translation(draft.sentence)
        self._show_word()
        text, role = _verdict(draft)
        self.verdict.setText(f"{text}  ")
        self._number = draft.sentence.id
        self._show_held_out()
        restyle(self.verdict, "role", role)
        self.spans.hint.setText(_unlearned_note(draft))
        self.candidates.show_rows(len(draft.choices), lambda number: _row(draft, number))
        self.candidates.select(draft.place if draft.choices else None, quietly=True)
        span = draft.current
        self.bottom.title.setText(f"Alternatives for this {span.label}" if span else "Alternatives")
        if draft.choices:
            self._waiting.fill()
        elif draft.labels:
            hint = "Select words and press a label's key, or press Enter if there is none to mark"
            self._waiting.say("No span is marked", hint)
        else:
            hint = (
                "Press each word's tag key in turn. On the way, press [ on the subject's first "
                "word, H on its head and ] on its last. Enter accepts, and the parser learns"
            )
            self._waiting.say("No suggestion yet", hint)

    def rest_cursor(self) -> None:
        """Put the cursor on the current span's head, since most corrections are near it."""
        span, head = self.sentence.shown.current, self.sentence.shown.head
        if span is not None:
            head = span.span[0] if span.head is None else span.head
        self.sentence.move_cursor(head or 0)

    def ambiguous_words(self) -> list[int]:
        return [n for n in range(len(self.sentence.shown.words)) if len(self._likely_tags(n)) > 1]

    def jump(self, step: int) -> None:
        """To the nearest word at the right, or the left, which may have another tag."""
        here, step = self.sentence.cursor_word, step * self.sentence.rightwards
        onwards = [word for word in self.ambiguous_words()[::step] if (word - here) * step > 0]
        self.sentence.move_cursor(next(iter(onwards), here))

    def _edit(self, edit: DraftEdit) -> None:
        self.edited.emit(edit)

    def _stretch(self, first: int, end: int) -> None:
        if not self.sentence.keeps_selection:  # Otherwise the words wait for a label's key.
            self._edit(lambda draft: draft.marking(lambda marks: marks.with_span(first, end)))

    def _edit_if_spans(self, edit: SpansEdit) -> None:
        self._edit(lambda draft: edit(draft) if isinstance(draft, SpansDraft) else draft)

    def _edit_spans(self, edit: SpansEdit) -> None:
        self._edit_if_spans(edit)
        self.sentence.move_cursor(self.sentence.cursor_word)  # This ends the selection.

    def _step_to_span(self, step: int) -> None:
        self._edit_if_spans(lambda draft: draft.at_span(step))
        self.rest_cursor()

    def _likely_tags(self, index: int) -> Sequence[str]:
        word, suggester = self.sentence.shown.words[index], self._in_use.suggester
        return suggester.lexicon.candidates(word) if suggester else ()

    def _show_title(self, place: int, document: str) -> None:
        self.name, title = f"Sentence {place + 1:,}", self.top.title
        short = title.fontMetrics().elidedText(document, Qt.TextElideMode.ElideMiddle, 260)
        title.setText(f"{self.name}  ·  {short}" if short else self.name)
        title.setToolTip(tooltip(document))

    def _show_held_out(self) -> None:
        self.held_out.setVisible(self._number in self._in_use.held_out)

    def _show_translation(self, sentence: Sentence) -> None:
        lines = filter(None, map(sentence.metadata.get, (GLOSS, TRANSLATION)))
        self.translation.setText("\n".join(line[:400] for line in lines))
        self.translation.setVisible(bool(self.translation.text()))

    def _show_word(self) -> None:
        index = self.sentence.cursor_word
        self.tags.show_word(self.sentence.shown.tags[index], self._likely_tags(index))


def _verdict(draft: Draft) -> tuple[str, str]:
    """What the analysis on screen is, and the role that colours it."""
    if draft.shown is None:
        return "", "muted"
    kind = "" if draft.labels else f": {draft.shown.kind}"
    if not draft.untouched:
        return f"Not yet accepted{kind}", "warning"
    if draft.stored is None:
        return f"Suggested{kind}", "muted"
    if draft.shown != draft.stored:
        return "Annotated in part: Enter adds the guesses", "warning"
    return f"Annotated{kind}", "good"


def _unlearned_note(draft: Draft) -> str:
    if draft.suggester is None:
        return ""
    model = draft.suggester.model
    if not (lacking := [name for name in draft.labels if name not in model.labels]):
        return ""
    if not model.settings.net.reads("spans"):
        return "The model in use suggests only the main subject"
    return f"Suggestions for {', '.join(lacking)} begin after a few dozen sentences"


def _in_hand(draft: Draft) -> MarkedSentence:
    pinned, settled = frozenset(draft.marks.tags), draft.settled
    drawn = replace(_drawn(draft, draft.shown), pinned=pinned, current=draft.current)
    if not draft.labels and (draft.chosen or draft.marks.places_subject or draft.shows_stored):
        settled = drawn.spans  # The model may have filled it in, but the user has placed it.
    return replace(drawn, suggested=True, settled=settled)


def _drawn(draft: Draft, annotation: Annotation | None) -> MarkedSentence:
    plain = MarkedSentence(draft.sentence.words).written_as(draft.sentence)
    if annotation is not None:
        return replace(plain, tags=annotation.tags, spans=annotation.spans)
    marks = draft.marks
    edges = (marks.start, marks.end and marks.end - 1, marks.head)
    lit = frozenset(word for word in edges if word is not None)
    return replace(plain, tags=draft.known_tags, lit=lit)


def _row(draft: Draft, number: int) -> Row:
    choice, given = draft.choices[number], draft.sentence.annotation
    drawn, digit = _drawn(draft, choice.annotation), str(number + 1)
    is_set_aside = choice.annotation.kind is Kind.OUT_OF_SCOPE
    if choice.confidence is not None:
        figure = percent(choice.confidence)
    elif given is None or draft.marks != NO_MARKS or is_set_aside:
        figure = "yours"
    else:
        figure = {Origin.IMPORTED: "imported", Origin.UNKNOWN: "checked"}.get(given.origin, "yours")
    if (span := choice.span) is not None:
        near = replace(drawn, tags=()).around(span.span, span.head, _WORDS_AT_AN_EDGE + 1)
        return Row((near,), (), digit, figure)
    if number:
        drawn = drawn.differing_from(_drawn(draft, draft.choices[0].annotation))
    notes = ("Out of scope",) if is_set_aside else () if drawn.subject else ("No subject",)
    return Row((_shortened(drawn, draft.choices[0]),), notes, digit, figure)


def _shortened(drawn: MarkedSentence, best: Choice) -> MarkedSentence:
    """Only the words up to just past both subjects or, if those fill a line, near the edges."""
    ends = [subject[1] for subject in (drawn.subject, best.annotation.subject) if subject]
    end = min(max(ends, default=0) + _WORDS_PAST_SUBJECT, len(drawn.words))
    if drawn.subject and end > _WORDS_A_LINE:
        return drawn.around(drawn.subject, drawn.head, _WORDS_AT_AN_EDGE)
    return drawn.up_to(min(end, _WORDS_A_LINE))
