"""Strings as evidence: one listing, or several in tabs."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.sentence import Sentence
from workbench.features.inspect.rules.examples import Example, Listing
from workbench.ui.session import Session
from workbench.ui.widgets.controls import column, label
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList

NOTHING = Listing("", (), list[list[Example]]().__getitem__)

_UNREAD_WORDS = 3  # shown past the end of a string
_LATEST_ARC, _WORDS_BEFORE_ARC = 25, 5  # An arc that begins later would lie past the row's end.


def row_of(
    examples: Sequence[Example],
    icon: str = "",
    tone: str = "muted",
    sentence: Sentence | None = None,
) -> Row:
    """The examples side by side, with the multiword tokens of their `sentence`."""
    captions = tuple(example.caption for example in examples)
    return Row(
        tuple(_shown(_from_first_arc(example), sentence) for example in examples),
        captions if any(captions) else (),
        icon=icon,
        tone=tone,
    )


def _from_first_arc(example: Example) -> Example:
    """Without the opening of a long sentence, if the arcs that are drawn come late in it."""
    arcs = [arc for arc in example.arcs if arc.word in example.arcs_drawn]
    lit = [word for word in example.lit if isinstance(word, int)]
    ends = [end for arc in arcs for end in (arc.word, arc.governor) if end != ROOT]
    if not arcs or (first := min(*ends, *lit, len(example.words))) < _LATEST_ARC:
        return example
    cut = first - _WORDS_BEFORE_ARC - 1  # The ellipsis takes this word's place.
    moved = [Arc(word - cut, ROOT if to == ROOT else to - cut, name) for word, to, name in arcs]
    return Example(
        ("…", *example.words[cut + 1 :]),
        (None, *example.tags[cut + 1 :]),
        lit=frozenset(word - cut for word in lit),
        arcs=moved,
        arcs_drawn=[arc.word for arc in moved],
    )


def _shown(example: Example, sentence: Sentence | None) -> MarkedSentence:
    words, tags, spans, cut = example.words, example.tags, example.spans, example.cut
    shown = MarkedSentence(words, tags, spans, example.lit, labels=example.labels)
    if example.arcs_drawn:
        arcs = [arc for arc in example.arcs if arc.word in example.arcs_drawn]
        shown = replace(shown, spans=(), tree=MarkedTree.of_arcs(arcs, len(words)))
    if sentence and sentence.words == tuple(words):
        shown = shown.written_as(sentence)
    return replace(shown if cut is None else shown.up_to(cut + _UNREAD_WORDS), faded_from=cut)


class ListingView(QWidget):
    """Enter or a double click opens a row's sentence in Annotate."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self.listing = session, NOTHING
        self.note, self.list = label(role="caption", wrap=True), SentenceList(name, max_lines=6)
        self.list.row_opened.connect(self._open)
        self.setLayout(column(self.note, self.list, grow=self.list, gap=4))

    def show_listing(self, listing: Listing) -> None:
        self.listing = listing
        self.note.setText(listing.note)
        self.note.setVisible(bool(listing.note))
        self.list.show_rows(len(listing.ids), self._row)

    def _row(self, place: int) -> Row:
        number = self.listing.ids[place]
        sentence = None if number is None else self._session.sentence(number)
        return row_of(self.listing.row(place), sentence=sentence)

    def _open(self, place: int) -> None:
        if (number := self.listing.ids[place]) is not None:
            self._session.open_sentence(number)


class ListingTabs(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: dict[str, ListingView] = {}

    def show_listings(self, listings: Sequence[Listing]) -> None:
        """Tabs are known by their titles. The current one stays if it is still among them."""
        for listing in listings:
            if listing.title not in self.views:
                self.views[listing.title] = ListingView(self._session, listing.title)
                self.addTab(self.views[listing.title], listing.title)
            self.views[listing.title].show_listing(listing)
