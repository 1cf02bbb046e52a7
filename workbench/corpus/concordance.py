"""Searching a corpus for a run of words, tags and hypertags, and listing the hits in context."""

import fnmatch
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import Spans
from workbench.corpus.tagset import (
    ANY_TAG,
    CLASS_PREFIX,
    CLOSE,
    CLOSE_HEAD,
    OPEN,
    OPEN_HEAD,
    START,
    Tagset,
)

MAX_TERMS = 20
_EDGES = {START: 1, CLOSE_HEAD: 2, CLOSE: 4, OPEN: 8, OPEN_HEAD: 16}  # in the order of writing
_SORTED_WORDS = 4
_END = ""  # follows each sentence, so that no hit runs into the next


class Order(Enum):
    CORPUS = "In corpus order"
    LEFT = "By left context"
    HIT = "By the hit"
    RIGHT = "By right context"


class Entry(NamedTuple):
    """A sentence as the index needs it."""

    number: int
    words: Sequence[str]
    tags: Sequence[str] | None
    spans: Spans


class Line(NamedTuple):
    number: int
    word: int
    left: str
    hit: str
    right: str
    tags: str


@dataclass(frozen=True, eq=False)
class Hits:
    starts: NDArray[np.intp]
    length: int


class Concordance:
    """The whole corpus as flat arrays. A hypertag is a property of the gap before a word."""

    def __init__(self, tagset: Tagset, entries: Sequence[Entry]) -> None:
        self._tagset = tagset
        numbers, words, tags, spans = zip(*entries, strict=True) if entries else ((),) * 4
        lengths = np.fromiter(map(len, words), np.intp, len(words))
        self._numbers = np.array(numbers, np.int64)
        self._starts = np.cumsum(lengths + 1) - lengths - 1
        filled = [given or [ANY_TAG] * len(own) for given, own in zip(tags, words, strict=True)]
        self._vocabulary, self._words = _numbered(words, np.cumsum(lengths))
        self._tag_names, self._tags = _numbered(filled, np.cumsum(lengths))
        self._folded = [word.casefold() for word in self._vocabulary]
        self._edges = np.zeros(len(self._words), np.uint8)
        edges = [
            next(((*s.span, s.head) for s in own if s.is_main_subject), (None,) * 3)
            for own in spans
        ]
        first, end, head = np.array(edges, float).reshape(-1, 3).T  # What is absent is NaN.
        offsets = (np.zeros(len(head)), head + 1, end, first, head)
        for bit, offset in zip(_EDGES.values(), offsets, strict=True):
            known = ~np.isnan(offset)
            self._edges[self._starts[known] + offset[known].astype(np.intp)] |= bit

    def search(self, query: str, order: Order = Order.CORPUS) -> Hits:
        terms = query.split()
        if len(terms) > MAX_TERMS:
            raise WorkbenchError(f"a search has at most {MAX_TERMS} terms")
        starts, length = np.arange(len(self._words) if terms else 0), 0
        for term in terms:
            places = starts + length
            if term in _EDGES:
                starts = starts[self._edges[places] & _EDGES[term] != 0]
            else:
                starts = starts[self._matches(term, places)]
                length += 1
        if order is not Order.CORPUS:
            starts = starts[np.lexsort(self._sort_keys(starts, length, order)[::-1])]
        return Hits(starts, length)

    def sentences(self, hits: Hits) -> NDArray[np.int64]:
        return np.unique(self._numbers[self._sentence_at(hits.starts)])

    def line(self, hits: Hits, index: int, reach: int = 9) -> Line:
        start = int(hits.starts[index])
        end, sentence = start + hits.length, int(self._sentence_at(start))
        first = int(self._starts[sentence])
        last = end + int(np.argmin(np.append(self._words[end : end + reach], 0) != 0))
        return Line(
            int(self._numbers[sentence]),
            start - first,
            self._text(max(first, start - reach), start),
            self._text(start, end),
            self._text(end, last),
            " ".join(self._tag_names[tag] for tag in self._tags[start:end]).replace(ANY_TAG, "·"),
        )

    def _sentence_at(self, places: Any) -> Any:
        return np.searchsorted(self._starts, places, side="right") - 1

    def _matches(self, term: str, places: NDArray[np.intp]) -> NDArray[np.bool_]:
        found = np.zeros(len(places), np.bool_)
        quoted = len(term) > 2 and term[0] == term[-1] == '"'
        for option in [term] if quoted or term in self._tagset.names else term.split("|"):
            word, tags = (term[1:-1], None) if quoted else self._parse(option)
            fits = self._words_like(word, literally=quoted)[self._words[places]]
            if tags is not None:
                fits &= np.isin(self._tag_names, tags)[self._tags[places]]
            found |= fits
        return found

    def _parse(self, term: str) -> tuple[str, Sequence[str] | None]:
        word, slash, tag = ("", "", term) if term in self._tagset.names else term.rpartition("/")
        if tag in self._tagset.names or (tag.startswith(CLASS_PREFIX) and len(tag) > 1):
            return word if slash and word else "*", self._tagset.expand(tag)
        return term, None

    def _words_like(self, pattern: str, literally: bool) -> NDArray[np.bool_]:
        """A lone ? is the question mark, and a square bracket in a word is only itself."""
        pattern = pattern.casefold()
        wild = not literally and pattern != "?"
        source = fnmatch.translate(pattern.replace("[", "[[]")) if wild else re.escape(pattern)
        fits = np.array(list(map(bool, map(re.compile(source).fullmatch, self._folded))))
        fits[0] = False
        return fits

    def _sort_keys(self, starts: NDArray[np.intp], length: int, order: Order) -> list[NDArray[Any]]:
        alphabet = {word: rank for rank, word in enumerate(sorted(set(self._folded)))}
        ranks = np.array([alphabet[word] for word in self._folded], np.int32)
        origin, step = {Order.LEFT: (-1, -1), Order.HIT: (0, 1), Order.RIGHT: (length, 1)}[order]
        keys, inside = [], np.ones(len(starts), np.bool_)
        for distance in range(_SORTED_WORDS):
            words = self._words.take(starts + origin + step * distance, mode="wrap")
            inside &= words != 0
            keys.append(ranks[words] * inside)
        return keys

    def _text(self, start: int, end: int) -> str:
        parts = []
        for place in range(start, end):
            before, after = self._edges[place : place + 2] & (_EDGES[OPEN], _EDGES[CLOSE])
            parts += [OPEN] * bool(before) + [self._vocabulary[self._words[place]]]
            parts += [CLOSE] * bool(after)
        return " ".join(parts)


def _numbered(
    sentences: Sequence[Sequence[str]], ends: NDArray[np.intp]
) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct items, and each item's number. Number 0 ends each sentence."""
    flat = list(itertools.chain.from_iterable(sentences))
    numbers = {item: number for number, item in enumerate(dict.fromkeys(flat), 1)}
    found = np.fromiter(map(numbers.__getitem__, flat), np.int32, len(flat))
    return [_END, *numbers], np.insert(found, ends, 0)
