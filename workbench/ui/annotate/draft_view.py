"""Draws a draft: the sentence, its tags, and the ranked alternatives."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.corpus.marks import NO_MARKS
from workbench.corpus.sentence import Origin, Sentence
from workbench.features.annotate.draft import Draft, Proposal
from workbench.features.annotate.span_draft import SpanDraft
from workbench.formats.fields import GLOSS, TRANSLATION
from workbench.services.shown import percent
from workbench.services.suggester import Suggester
from workbench.ui.annotate.span_commands import SpanCommands
from workbench.ui.annotate.tag_palette import TagPalette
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
    def __init__(self) -> None:
        super().__init__()
        self.sentence = SentenceView(interactive=True, scale=1.45)
        self.tags, self.spans = TagPalette(), SpanCommands(self, self.sentence)
        self.translation = label(role="muted", wrap=True)
        self.candidates = SentenceList("Alternatives", max_lines=3, lead=1, trail=12)
        self.candidates.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verdict = label(role="muted")
        self._waiting = OrEmpty(self.candidates, "timer-sand")
        self.body = column(self.sentence, self.translation, self.spans, self.tags, gap=8)
        self.top = Card("Sentence", self.body, self.verdict)
        self.bottom = Card("Alternatives", self._waiting)
        self.setLayout(column(self.top, self.bottom, grow=self.bottom))
        self.name = ""  # of the sentence, for messages
        self._suggester: Suggester | None = None
        self.sentence.cursor_moved.connect(self._show_word)

    def show_draft(self, draft: Draft, suggester: Suggester | None) -> None:
        self._suggester = suggester
        candidates, current = draft.candidates, draft.candidate
        self.sentence.show_sentence(_in_hand(draft))
        self._show_translation(draft.sentence)
        self._show_word()
        self._show_verdict(draft, current)
        self.spans.hint.setText(_unlearned_note(draft) if isinstance(draft, SpanDraft) else "")
        self.candidates.show_rows(len(candidates), lambda n: _row(draft, candidates, n))
        self.candidates.select(draft.place if candidates else None, quietly=True)
        span = draft.current if isinstance(draft, SpanDraft) else None
        self.bottom.title.setText(f"Alternatives for this {span.label}" if span else "Alternatives")
        if candidates:
            self._waiting.fill()
        elif isinstance(draft, SpanDraft):
            hint = "Select words and press a label's key, or press Enter if there is none to mark"
            self._waiting.say("No span is marked", hint)
        else:
            hint = "Press [ on the subject's first word and ] on its last, and the parser learns"
            self._waiting.say("No suggestion yet", hint)

    def show_title(self, place: int, document: str) -> None:
        self.name, title = f"Sentence {place + 1:,}", self.top.title
        short = title.fontMetrics().elidedText(document, Qt.TextElideMode.ElideMiddle, 260)
        title.setText(f"{self.name}  ·  {short}" if short else self.name)
        title.setToolTip(tooltip(document))

    def ambiguous_words(self) -> list[int]:
        return [n for n in range(len(self.sentence.shown.words)) if len(self._likely_tags(n)) > 1]

    def jump(self, step: int) -> None:
        """To the nearest word at the right, or the left, which may have another tag."""
        here, step = self.sentence.cursor_word, step * self.sentence.rightwards
        onwards = [word for word in self.ambiguous_words()[::step] if (word - here) * step > 0]
        self.sentence.move_cursor(next(iter(onwards), here))

    def _likely_tags(self, index: int) -> Sequence[str]:
        word = self.sentence.shown.words[index]
        return self._suggester.lexicon.candidates(word) if self._suggester else ()

    def _show_translation(self, sentence: Sentence) -> None:
        lines = filter(None, map(sentence.metadata.get, (GLOSS, TRANSLATION)))
        self.translation.setText("\n".join(line[:400] for line in lines))
        self.translation.setVisible(bool(self.translation.text()))

    def _show_word(self) -> None:
        index = self.sentence.cursor_word
        self.tags.show_word(self.sentence.shown.tags[index], self._likely_tags(index))

    def _show_verdict(self, draft: Draft, current: Proposal | None) -> None:
        kind = (
            ""
            if current is None or isinstance(draft, SpanDraft)
            else f": {current.annotation.kind}"
        )
        if current is None:
            text, role = "", "muted"
        elif draft.shows_stored and current.annotation != draft.stored:
            text, role = "Annotated in part: Enter adds the rest", "warning"
        elif draft.shows_stored:
            text, role = f"Annotated{kind}", "good"
        elif draft.marks != NO_MARKS or draft.chosen:
            text, role = f"Not yet accepted{kind}", "warning"
        else:
            text, role = f"Suggested{kind}", "muted"
        self.verdict.setText(f"{text}  ")
        restyle(self.verdict, "role", role)


def _unlearned_note(draft: SpanDraft) -> str:
    model = draft.model
    if model is None or not (
        lacking := [name for name in draft.labels if name not in model.labels]
    ):
        return ""
    if not model.settings.net.reads("spans"):
        return "The model in use suggests only the main subject"
    return f"Suggestions for {', '.join(lacking)} begin after a few dozen"


def _in_hand(draft: Draft) -> MarkedSentence:
    candidate = draft.candidate
    shown = replace(_shown(draft, candidate), pinned=frozenset(draft.marks.tags))
    if isinstance(draft, SpanDraft):
        return replace(shown, suggested=True, settled=draft.settled, current=draft.current)
    suggested = candidate is not None and candidate.confidence is not None
    untouched = not draft.chosen and not draft.marks.places_subject
    return replace(shown, suggested=suggested and untouched)


def _shown(draft: Draft, candidate: Proposal | None) -> MarkedSentence:
    plain = MarkedSentence(draft.sentence.words).written_as(draft.sentence)
    if candidate is not None:
        return replace(plain, tags=candidate.annotation.tags, spans=candidate.annotation.spans)
    marks = draft.constraints
    edges = (marks.start, marks.end and marks.end - 1, marks.head)
    lit = frozenset(word for word in edges if word is not None)
    return replace(plain, tags=draft.known_tags(), lit=lit)


def _row(draft: Draft, candidates: list[Proposal], number: int) -> Row:
    candidate, stored = candidates[number], draft.sentence.annotation
    if candidate.confidence is not None:
        figure = percent(candidate.confidence)
    elif stored is None or draft.marks != NO_MARKS:
        figure = "yours"
    else:
        figure = {Origin.IMPORTED: "imported", Origin.UNKNOWN: "checked"}.get(
            stored.origin, "yours"
        )
    if candidate.span is not None:
        shown = replace(_shown(draft, candidate), spans=(candidate.span,), tags=())
        shown = shown.around(candidate.span.span, candidate.span.head, _WORDS_AT_AN_EDGE + 1)
        return Row((shown,), (), str(number + 1), figure)
    shown = _string(draft, candidates, number)
    return Row((shown,), () if shown.subject else ("No subject",), str(number + 1), figure)


def _string(draft: Draft, candidates: list[Proposal], number: int) -> MarkedSentence:
    """Only the words up to just past the subjects or, if those fill a line, near the edges."""
    shown = _shown(draft, candidates[number])
    if number:
        shown = shown.differing_from(_shown(draft, candidates[0]))
    ends = [
        each.annotation.subject[1]
        for each in (candidates[0], candidates[number])
        if each.annotation.subject
    ]
    end = min(max(ends, default=0) + _WORDS_PAST_SUBJECT, len(shown.words))
    if shown.subject and end > _WORDS_A_LINE:
        return shown.around(shown.subject, shown.head, _WORDS_AT_AN_EDGE)
    return shown.up_to(min(end, _WORDS_A_LINE))
