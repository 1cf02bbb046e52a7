"""Draws a draft: the sentence, its tags, and the ranked candidate strings."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.corpus.marks import NO_MARKS
from workbench.features.annotate.draft import Draft, Proposal
from workbench.features.annotate.suggester import Suggester
from workbench.ui.annotate.tag_palette import TagPalette
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import column, label, restyle, tooltip
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_drawing import MarkedSentence
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView

_WORDS_PAST_SUBJECT = 6


class DraftView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = SentenceView(interactive=True, scale=1.45)
        self.tags = TagPalette()
        self.candidates = SentenceList("Candidate strings", max_lines=3, lead=1, trail=12)
        self.candidates.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verdict, self._source = label(role="muted"), label(role="caption")
        self._waiting = OrEmpty(self.candidates, "timer-sand")
        self.body = column(self.sentence, self.tags, gap=10)
        self.top = Card("Sentence", self.body, self.verdict)
        self.bottom = Card("Candidate strings", self._waiting, self._source)
        self.setLayout(column(self.top, self.bottom, grow=self.bottom))
        self.name = ""  # of the sentence, for messages
        self._suggester: Suggester | None = None
        self.sentence.cursor_moved.connect(self._show_word)

    def show_draft(self, draft: Draft, suggester: Suggester | None) -> None:
        self._suggester = suggester
        candidates, current = draft.candidates, draft.candidate
        shown = _shown(draft, current)
        suggested = current is not None and current.parse is not None
        pale = suggested and not draft.chosen and not draft.marks.places_subject
        self.sentence.show_sentence(
            replace(shown, pinned=frozenset(draft.marks.tags), suggested=pale)
        )
        self._show_word()
        self._show_verdict(draft, current)
        self.candidates.show_rows(len(candidates), lambda n: _row(draft, candidates, n))
        self.candidates.select(draft.chosen if candidates else None, quietly=True)
        learned = suggester.learned if suggester else 0
        self._source.setText(f"has learned from {learned:,} of your sentences" if learned else "")
        if candidates:
            self._waiting.fill()
        else:
            self._waiting.say("The parser is on its way", "You can mark the brackets meanwhile")

    def show_title(self, place: int, document: str) -> None:
        self.name, title = f"Sentence {place + 1:,}", self.top.title
        short = title.fontMetrics().elidedText(document, Qt.TextElideMode.ElideMiddle, 260)
        title.setText(f"{self.name}  ·  {short}" if short else self.name)
        title.setToolTip(tooltip(document))

    def ambiguous_words(self) -> list[int]:
        return [n for n in range(len(self.sentence.shown.words)) if len(self._likely_tags(n)) > 1]

    def jump(self, step: int) -> None:
        """To the nearest word that way which may have another tag."""
        here = self.sentence.cursor_word
        onwards = [word for word in self.ambiguous_words()[::step] if (word - here) * step > 0]
        self.sentence.move_cursor(next(iter(onwards), here))

    def _likely_tags(self, index: int) -> Sequence[str]:
        word = self.sentence.shown.words[index]
        return self._suggester.lexicon.candidates(word) if self._suggester else ()

    def _show_word(self) -> None:
        index = self.sentence.cursor_word
        self.tags.show_word(self.sentence.shown.tags[index], self._likely_tags(index))

    def _show_verdict(self, draft: Draft, current: Proposal | None) -> None:
        if current is None:
            text, role = "", "muted"
        elif draft.shows_stored and current.annotation != draft.stored:
            text, role = "Annotated in part: Enter adds the rest", "warning"
        elif draft.shows_stored:
            text, role = f"Annotated: {current.annotation.kind}", "good"
        elif draft.marks != NO_MARKS or draft.chosen:
            text, role = f"Not yet accepted: {current.annotation.kind}", "warning"
        else:
            text, role = f"Suggested: {current.annotation.kind}", "muted"
        self.verdict.setText(f"{text}  ")
        restyle(self.verdict, "role", role)


def _shown(draft: Draft, candidate: Proposal | None) -> MarkedSentence:
    words = draft.sentence.words
    if candidate is None:
        marks = draft.constraints
        edges = (marks.start, marks.end and marks.end - 1, marks.head)
        lit = frozenset[int | str](word for word in edges if word is not None)
        return MarkedSentence(words, tuple(map(marks.tags.get, range(len(words)))), (), lit)
    found = candidate.annotation
    return MarkedSentence(words, found.tags, found.spans)


def _row(draft: Draft, candidates: list[Proposal], number: int) -> Row:
    """Only the words as far as just past the subjects, where the candidates differ."""
    shown = _shown(draft, candidates[number])
    if number:
        shown = shown.differing_from(_shown(draft, candidates[0]))
    ends = [
        each.annotation.subject[1]
        for each in (candidates[0], candidates[number])
        if each.annotation.subject
    ]
    shown = shown.up_to(max(ends, default=0) + _WORDS_PAST_SUBJECT)
    parse = candidates[number].parse
    figure = "yours" if parse is None else f"{parse.confidence:.0%}"
    captions = () if shown.subject else ("No subject",)
    return Row((shown,), captions, str(number + 1), figure)
