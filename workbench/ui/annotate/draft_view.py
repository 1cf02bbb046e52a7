"""Draws a draft: the sentence, its tags and tree, and the ranked alternatives."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workbench.core.direction import isolated
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.labels import TreeWork
from workbench.corpus.marks import NO_MARKS, WORD_COLUMNS
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.annotate.draft import Choice, Draft
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.formats.fields import GLOSS, TRANSLATION
from workbench.services.held_out import ABOUT_HELD_OUT
from workbench.services.shown import percent
from workbench.ui.annotate.draft_keeper import DraftEdit
from workbench.ui.annotate.span_commands import SpanCommands, SpansEdit
from workbench.ui.annotate.tag_palette import TagPalette
from workbench.ui.model_in_use import ModelInUse
from workbench.ui.widgets.arc_rows import arc_row
from workbench.ui.widgets.cards import Card, Notice, OrEmpty
from workbench.ui.widgets.controls import boxed, column, label, restyle, row, split, tooltip
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView
from workbench.ui.widgets.why import Why

_WORDS_PAST_SUBJECT = 6
_WORDS_AT_AN_EDGE = 3
_WORDS_A_LINE = 15
_TALL = 0.55  # of the view's height, for a tree with the tag buttons and any notice


class DraftView(QWidget):
    edited = Signal(object)  # a `DraftEdit`, by the pointer or a span's command

    def __init__(self, in_use: ModelInUse) -> None:
        super().__init__()
        self._in_use = in_use
        self.sentence = SentenceView(interactive=True, scale=1.45)
        self.tags, self.spans = TagPalette(), SpanCommands(self, self.sentence)
        self.translation = label(role="muted", wrap=True)
        self.dispute = label(role="warning", wrap=True)
        self.dispute.hide()
        self.candidates = SentenceList("Alternatives", max_lines=3, lead=1, trail=12)
        self.candidates.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.verdict = label(role="muted")
        self._waiting = OrEmpty(self.candidates, "timer-sand")
        self.tree_tools = boxed(row(gap=3))
        self._tools = boxed(row(self.spans, self.tree_tools, grow=self.spans))
        lines = self.translation, self.dispute
        self.likely_error = Notice()
        self.body = column(self.sentence, *lines, self._tools, self.tags, self.likely_error, gap=8)
        self.held_out = label("Held out  ", "muted")
        self.held_out.setToolTip(tooltip(ABOUT_HELD_OUT))
        self.top = Card("Sentence", self.body, self.held_out, self.verdict)
        self.bottom = Card("Alternatives", self._waiting)
        self.why = Why()
        self.why.hide()
        lower = split("arcs and why", {self.bottom: 45, self.why: 55})
        self.setLayout(column(self.top, lower, grow=lower))
        self.name = ""  # of the sentence, for messages
        self._number: int | None = None
        self.words_listed_for: Callable[[int], Sequence[int]] = lambda _: ()
        """Gives the words for which the queue has the sentence with an id, such as a hit's."""
        self._listed_words = frozenset[int]()
        in_use.summarised.connect(self._show_held_out)
        self.sentence.cursor_moved.connect(self._show_word)
        self.sentence.span_dragged.connect(self._stretch)
        self.sentence.span_clicked.connect(lambda span: self._edit_if_spans(lambda d: d.at(span)))
        self.sentence.word_double_clicked.connect(self._make_head)
        self.why.words_changed.connect(self._light_reason)
        self.spans.edited.connect(self._edit_spans)
        self.spans.stepped.connect(self._step_to_span)

    def show_draft(self, draft: Draft, place: int) -> None:
        """`place` is the sentence's in the corpus."""
        self._listed_words = frozenset(self.words_listed_for(draft.sentence.id or 0))
        shown = _in_hand(draft)
        self.sentence.show_sentence(replace(shown, lit=shown.lit | self._listed_words))
        if isinstance(draft, TreeDraft) and self.sentence.cursor_word != draft.word:
            self.sentence.move_cursor(draft.word)
        self._tools.setVisible(bool(draft.labels))
        self.fit_tags()
        self._show_title(place, draft.sentence.document)
        self._show_translation(draft.sentence)
        self.dispute.setText(_dispute(draft))
        self.dispute.setVisible(bool(self.dispute.text()))
        self._show_word()
        text, role = _verdict(draft)
        self.verdict.setText(f"{text}  ")
        self._number = draft.sentence.id
        self._show_held_out()
        restyle(self.verdict, "role", role)
        self.spans.hint.setText(_unlearned_note(draft))
        self._show_choices(draft)

    def fit_tags(self) -> None:
        """A tall tree takes the room of the tag buttons, whose keys still work."""
        needed = self.sentence.drawing.height + self.tags.sizeHint().height()
        if self.likely_error.text:
            needed += self.likely_error.heightForWidth(self.sentence.width())
        self.tags.setVisible(self.sentence.shown.tree is None or needed <= _TALL * self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_tags()

    def _show_choices(self, draft: Draft) -> None:
        rivals = draft.rivals if isinstance(draft, TreeDraft) else None
        self.why.setVisible(rivals is not None)
        if rivals is not None:
            self.why.show_reasons_soon(rivals)
        self.candidates.set_margins(1, 8 if isinstance(draft, TreeDraft) else 12)
        self.candidates.show_rows(len(draft.choices), lambda number: _row(draft, number))
        self.candidates.select(draft.place if draft.choices else None, quietly=True)
        self.bottom.title.setText(_title_of_choices(draft))
        if draft.choices:
            self._waiting.fill()
        elif isinstance(draft, TreeDraft):
            hint = "Drag it onto its governor, or press Space and type, for example, “4 obl”"
            model = self._in_use.model
            if model is None and not self._in_use.is_awaited:
                hint += ". Give the words their tags too, and the parser learns"
            is_coming = model and model.relations and draft.suggester is None
            title = "The parser's tree is on its way" if is_coming else "This word has no arc yet"
            self._waiting.say(title, hint)
        elif draft.labels:
            hint = "Select words and press a label's key, or press Enter if there is none to mark"
            self._waiting.say("No span is marked", hint)
        elif self._in_use.is_awaited:
            hint = "Meanwhile, press [ on the subject's first word and ] on its last"
            self._waiting.say("The parser's suggestions are on their way", hint)
        else:
            hint = (
                "Press each word's tag key in turn. On the way, press [ on the subject's first "
                "word, H on its head and ] on its last. Enter accepts, and the parser learns"
            )
            self._waiting.say("No suggestion yet", hint)

    def place_cursor(self) -> None:
        """For a sentence that has just been opened."""
        if self._listed_words:
            self.sentence.move_cursor(min(self._listed_words))
        else:
            self.rest_cursor()

    def rest_cursor(self) -> None:
        """Put the cursor on the current span's head, since most corrections are near it."""
        if self.sentence.shown.tree:
            return  # It is on the arc that is worked on.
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

    def _make_head(self, word: int) -> None:
        if not self.sentence.shown.tree:
            self._edit(lambda draft: draft.with_head(word))

    def _light_reason(self) -> None:
        lit = self.why.words if self.why.reasons.selectedItems() else self._listed_words
        self.sentence.show_sentence(replace(self.sentence.shown, lit=lit))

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


def _title_of_choices(draft: Draft) -> str:
    if isinstance(draft, TreeDraft):
        return f"Arcs for “{isolated(draft.sentence.words[draft.word])}”"
    return f"Alternatives for this {draft.current.label}" if draft.current else "Alternatives"


def _verdict(draft: Draft) -> tuple[str, str]:
    """What the analysis on screen is, and the role that colours it."""
    if draft.shown is None:
        return "", "muted"
    kind = "" if draft.labels else f": {draft.shown.kind}"
    if not draft.untouched:
        return f"Not yet accepted{kind}", "warning"
    if isinstance(draft, TreeDraft) and draft.stored is None:
        checked, count = len(draft.known.relations), len(draft.sentence.words)
        if checked or not (draft.suggests_trees or draft.shown.arcs):
            return f"{checked} of {count} arcs annotated", "muted"
    if draft.stored is None:
        is_offered = draft.offered and (draft.labels or draft.choices[0].parser)
        by = f" by {draft.offered.parser}" if draft.offered and is_offered else ""
        return f"Suggested{by}{kind}", "muted"
    if draft.shown != draft.stored:
        return "Annotated in part: Enter adds the guesses", "warning"
    return f"Annotated{kind}", "good"


def _dispute(draft: Draft) -> str:
    """What each parser says where they differ, with the digits that choose it."""
    if draft.disagreement is None:
        return ""
    numbered = [
        choice.arc
        or choice.span
        or next((span for span in choice.annotation.spans if span.is_main_subject), None)
        for choice in draft.choices
    ]
    return draft.disagreement.told(numbered, draft.word if isinstance(draft, TreeDraft) else None)


def _unlearned_note(draft: Draft) -> str:
    if isinstance(draft, TreeDraft):
        lacks_trees = draft.suggester and not draft.suggests_trees
        return "The model in use has learned no trees yet" if lacks_trees else ""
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
    tree = _tree(draft) if isinstance(draft, TreeDraft) else None
    doubted = draft.disagreement.disputed_words if draft.disagreement else drawn.doubted
    return replace(drawn, suggested=True, settled=settled, tree=tree, doubted=doubted)


def _tree(draft: TreeDraft) -> MarkedTree:
    """A lemma or features that the user has typed are drawn even if the others are not."""
    marks, words = draft.marks, range(len(draft.sentence.words))
    tree = MarkedTree.of(draft.shown, draft.work is TreeWork.MORPHOLOGY)
    typed = {name: tuple(map(getattr(marks, name).get, words)) for name in WORD_COLUMNS}
    return replace(
        tree,
        unsure=draft.unsure,
        marked={*marks.governors, *marks.relations},
        guessed={word for word in words if not draft.known.has_arc(word)},
        columns={**typed, **tree.columns},
        typed={(name, word) for name in WORD_COLUMNS for word in getattr(marks, name)},
    )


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
    if choice.arc is not None:
        probability = math.nan if choice.confidence is None else choice.confidence
        is_own = isinstance(draft, TreeDraft) and draft.known.has_arc(choice.arc.word)
        is_own = is_own and number == draft.place
        is_imported = given and given.origin is Origin.IMPORTED and choice.arc in given.arcs
        whose = "imported" if is_imported else "yours" if is_own else ""
        return arc_row(draft.sentence.words, choice.arc, number, probability, whose)
    drawn, digit = _drawn(draft, choice.annotation), str(number + 1)
    is_set_aside = choice.annotation.kind is Kind.OUT_OF_SCOPE
    if choice.confidence is not None:
        figure = percent(choice.confidence)
    elif choice.parser:
        figure = choice.parser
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
