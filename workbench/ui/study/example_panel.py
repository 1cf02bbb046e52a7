"""By example: the user picks the words of a sentence that matter, and the pattern is written."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QScrollArea, QWidget

from workbench.features.study.example import Example, corpus_example, reattached, typed_example
from workbench.features.study.example_pattern import (
    ANY_WORD,
    LEMMA,
    TAG,
    WORD,
    Arrangement,
    Picks,
    criteria,
)
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.study.concordance import Concordance
from workbench.ui.theme import theme
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    choose,
    chosen,
    column,
    field,
    icon_button,
    label,
    offer,
    row,
)
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.sentence_view import SentenceView

EXAMPLE_KEYS = {
    "Space, on a word of the example": "Pick it, or let it go",
    "W, L, T or A, on a word of the example": "Its word, lemma or tag counts, or any word will do",
    "G, on a word of a typed example": "Give it its next likeliest arc; or drag it to its governor",
    "O, in the example": "Change whether order and links count",
}
_COUNTING = {"W": WORD, "L": LEMMA, "T": TAG, "A": ANY_WORD}
_HINT = "Click the words that matter. To mend an arc, drag a word to its governor."
_NO_TREE = (
    "This example has no tree, so its words are matched by their order. "
    "To match by relations, use a line that has a tree"
)
_SENTENCE_HEIGHT, _CHOICES_WIDTH = 170, 320
_MOST_OF_WINDOW = 0.23


class ExamplePanel(Panel):
    written = Signal(str)  # the pattern, which is empty when no word is picked
    results_wanted = Signal()
    closed = Signal()

    def __init__(self, session: Session, owner: QWidget, concordance: Concordance) -> None:
        super().__init__(session)
        self._concordance = concordance
        self.picks: Picks | None = None
        self.choices: dict[int, QComboBox] = {}  # for each picked word, what counts of it
        self._names: dict[int, QLabel] = {}
        self._reading = self.worker("Parsing the example")
        self.text = self.focus_target = field("Type a sentence with the construction; then Enter")
        self.sentence = SentenceView(interactive=True, scale=1.0)
        self.arrangement = choice("Order and links", {})
        self.line_action = action(
            owner, "Use the chosen &line as the example", self._read_line, "Ctrl+U"
        )
        self._close_action = action(self, "Close", self._close, "Esc", "close", local=True)
        self._choices = QScrollArea(widgetResizable=True)
        self._lay_out()
        self._connect()
        self.hide()

    def begin(self) -> None:
        """Open the panel, ready for a sentence to be typed."""
        self.show()
        self.text.setFocus()
        self.text.selectAll()

    def follow(self, query: str) -> None:
        """Let the words go if the query is no longer the one that they stand for."""
        if self.picks is not None and query != self.picks.pattern:
            self._show(replace(self.picks, words={}))

    def _lay_out(self) -> None:
        self._choices.setFrameShape(QScrollArea.Shape.NoFrame)
        self._choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._side = boxed(column(self._choices, self.arrangement, grow=self._choices, gap=4))
        self._picking = boxed(row(self.sentence, self._side, grow=self.sentence))
        self._picking.hide()
        top = row(
            self.text,
            button(self.line_action, "Use the chosen line"),
            icon_button(self._close_action),
            grow=self.text,
        )
        self.setLayout(column(Card("", column(top, self.notice, self._picking, gap=4))))
        self._fit()

    def _fit(self) -> None:
        """Large text gets a taller panel only if the window has the room."""
        wanted = min(_SENTENCE_HEIGHT * theme().zoom, self.window().height() * _MOST_OF_WINDOW)
        self._picking.setFixedHeight(round(max(wanted, _SENTENCE_HEIGHT)))
        self._side.setFixedWidth(round(_CHOICES_WIDTH * theme().zoom))

    def _connect(self) -> None:
        view = self.sentence
        self.text.returnPressed.connect(self._read_text)
        for clicked in view.word_clicked, view.word_double_clicked:
            clicked.connect(self._toggle)
        view.span_dragged.connect(self._pick_span)
        action(view, "Pick the word", lambda: self._toggle(view.cursor_word), "Space", local=True)
        for key, counting in _COUNTING.items():
            action(view, f"Count: {counting}", partial(self._count_here, counting), key, local=True)
        view.arc_dragged.connect(self._reattach)
        action(view, "Next arc", lambda: self._reattach(view.cursor_word, None), "G", local=True)
        action(view, "Change the order and links", self._next_arrangement, "O", local=True)
        action(view, "Go to the results", self.results_wanted.emit, "Down; Return", local=True)
        action(view, "Type another sentence", self.begin, "Up", local=True)
        self.arrangement.currentIndexChanged.connect(self._arrange)
        theme().changed.connect(self._fit)

    def _close(self) -> None:
        self._reading.stop()
        self.hide()
        self.closed.emit()

    def _read_line(self) -> None:
        hits, number = self._concordance.hits, self._concordance.current
        if hits is not None and number is not None and (line := self._concordance.current_line):
            self.show()
            self.text.setText(line.text)
            self.text.setCursorPosition(0)
            place = int(hits.sentences[number])
            self._reading.run(partial(corpus_example, hits.index, place), self._show_example)

    def _read_text(self) -> None:
        work = partial(typed_example, self.project, self.text.text())
        self._reading.run(work, self._show_example)

    def _show_example(self, example: Example) -> None:
        if example.has_tree:
            self.notice.clear()
        else:
            self.notice.say(_NO_TREE)
        possible = (each for each in Arrangement if example.has_tree or not each.needs_tree)
        offer(self.arrangement, {each.value.capitalize(): each for each in possible})
        self.picks = None
        self._show(Picks.none_of(example))
        self._fit()
        self._picking.show()
        self.sentence.setFocus()

    def _reattach(self, word: int, governor: int | None) -> None:
        if self.picks is not None:
            work = partial(reattached, self.project, self.picks.example, word, governor)
            self._reading.run(work, self._show_corrected)

    def _show_corrected(self, example: Example) -> None:
        if self.picks is not None:
            self._write(self.picks.of(example))

    def _toggle(self, word: int) -> None:
        if self.picks is not None:
            self._write(self.picks.toggling(word))

    def _pick_span(self, first: int, end: int) -> None:
        if (picks := self.picks) is not None:
            for word in range(first, end):
                picks = picks.picking(word, picks.words.get(word, ""))
            self._write(picks)

    def _count_here(self, counting: str) -> None:
        self._count(self.sentence.cursor_word, counting)

    def _count(self, word: int, counting: str) -> None:
        if self.picks is not None:
            self._write(self.picks.picking(word, counting))

    def _next_arrangement(self) -> None:
        box = self.arrangement
        box.setCurrentIndex((box.currentIndex() + 1) % box.count())

    def _arrange(self) -> None:
        if self.picks is not None and chosen(self.arrangement) is not self.picks.arrangement:
            self._write(replace(self.picks, arrangement=chosen(self.arrangement)))

    def _write(self, picks: Picks) -> None:
        before = self.picks.pattern if self.picks else ""
        self._show(picks)
        if picks.pattern != before:
            self.written.emit(picks.pattern)

    def _show(self, picks: Picks) -> None:
        before, self.picks = self.picks, picks
        analysis, tree = picks.example.analysis, None
        if picks.example.has_tree:
            used, every = {arc.word for arc in picks.arcs}, range(len(picks.example.words))
            tree = replace(MarkedTree.of(analysis), marked=used, guessed=every)
        tags = tuple(tag or "" for tag in analysis.tags)
        lit = frozenset(picks.words)
        self.sentence.show_sentence(MarkedSentence(picks.example.words, tags, lit=lit, tree=tree))
        choose(self.arrangement, picks.arrangement)
        # The drop-downs are kept where they can be, since one of them may have the focus.
        if before is None or _rows(before) != _rows(picks):
            self._choices.setWidget(self._word_choices(picks))
        for word, name in picks.names.items():
            self._names[word].setText(name)
        for word, box in self.choices.items():
            with QSignalBlocker(box):
                choose(box, picks.words[word])

    def _word_choices(self, picks: Picks) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(1, 1)
        self.choices, self._names = {}, {word: label(role="title") for word in picks.names}
        for line, (word, name) in enumerate(self._names.items()):
            grid.addWidget(name, line, 0)
            form = picks.example.words[word]
            if word not in picks.words:
                joining = label(f"any word that links them, as “{form}”", "muted", elide=True)
                grid.addWidget(joining, line, 1)
                continue
            options = {each.title: key for key, each in criteria(picks.example, word).items()}
            box = self.choices[word] = choice(f"What counts of “{form}”", options)
            box.currentIndexChanged.connect(partial(self._read_choice, word))
            grid.addWidget(box, line, 1)
        empty = [] if picks.words else [label(_HINT, "muted", wrap=True)]
        return boxed(column(*empty, grid, STRETCH))

    def _read_choice(self, word: int, _: int) -> None:
        self._count(word, chosen(self.choices[word]))


def _rows(picks: Picks) -> list[object]:
    """All that the list beside the sentence is built from."""
    return [(word, word in picks.words and criteria(picks.example, word)) for word in picks.names]
