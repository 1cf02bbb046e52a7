"""A random sample of a treebank's passages, drawn in one pass and in bounded memory."""

import copy
import functools
import heapq
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from workbench.corpus.sentence import Sentence
from workbench.features.languages.treebank_files import TreebankFile
from workbench.formats import conllu, decoding
from workbench.formats.conllu_columns import in_ten_columns
from workbench.formats.context import MADE_BY, Context
from workbench.formats.inputs import PERSON
from workbench.formats.limits import MAX_SENTENCE_LINES
from workbench.formats.records import Guess, Item, NumberedLine, Problem

_PASSAGE_WORDS = 200
"""Neighbours are drawn together, since the splitter learns where one sentence meets the next."""


@dataclass(frozen=True, order=True)
class Passage:
    """Some neighbouring sentences of a file, not yet parsed."""

    lot: float
    place: tuple[str, int]  # its file's name, and its first line
    words: int = field(compare=False)
    text: str = field(compare=False)
    context: Context = field(compare=False)


class PassageSample:
    """It keeps the passages with the highest lots, so each has the same chance of staying."""

    def __init__(self, most_words: int) -> None:
        self.offered = 0  # words
        self._most, self._kept_words = most_words, 0
        self._kept: list[Passage] = []

    def read(self, file: TreebankFile, context: Context) -> Iterator[Passage]:
        """Offer the file's passages, and yield each, whether it stays or not."""
        blocks = iter(functools.partial(file.content.read, decoding.BLOCK), b"")
        for first_line, text, words in _passages(decoding.decoded_lines(blocks, context)):
            place = PurePath(file.name).name, first_line
            lot = random.Random(repr(place)).random()  # The same files give the same sample.
            self._keep(passage := Passage(lot, place, words, text, context))
            self.offered += words
            yield passage

    @classmethod
    def pooled(cls, samples: Sequence["PassageSample"], most_words: int) -> "PassageSample":
        """The sample that would have been drawn from all their files together."""
        pool = cls(most_words)
        for sample in samples:
            pool.offered += sample.offered
            for passage in sample.passages:
                pool._keep(passage)
        return pool

    def _keep(self, passage: Passage) -> None:
        heapq.heappush(self._kept, passage)
        self._kept_words += passage.words
        while self._kept_words - self._kept[0].words >= self._most:
            self._kept_words -= heapq.heappop(self._kept).words

    @property
    def is_whole(self) -> bool:
        return self._kept_words == self.offered

    @property
    def passages(self) -> list[Passage]:
        """In the order of the files."""
        return sorted(self._kept, key=lambda passage: passage.place)


def _passages(lines: Iterable[NumberedLine]) -> Iterator[tuple[int, str, int]]:
    """The first line's number, the text and the number of words of each passage that has any."""
    kept, words, first = list[str](), 0, 0
    for number, line in in_ten_columns(lines):
        first = first if kept else number
        kept.append(line)
        words += "".join(line.split(None, 1)[:1]).isdecimal()
        if (words >= _PASSAGE_WORDS and not line.strip()) or len(kept) > MAX_SENTENCE_LINES:
            if words:
                yield first, "\n".join(kept), words
            kept, words = [], 0
    if words:
        yield first, "\n".join(kept), words


def parser_of(passage: Passage) -> str:
    """The parser that made the passage's analyses, if it says so."""
    apart = replace(passage, context=copy.copy(passage.context))
    apart.context.take_notes()  # The copy must not add its notes to those of the file.
    makers = (g.taken for g in _items(apart) if isinstance(g, Guess) and g.choice == MADE_BY)
    return next((maker for maker in makers if maker != PERSON), "")


def _items(passage: Passage) -> Iterator[Item]:
    lines = enumerate(passage.text.split("\n"), passage.place[1])
    return passage.context.interleave(conllu.read(lines, passage.context))


def sentences_of(passage: Passage, warn: Callable[[Problem], object]) -> Iterator[Sentence]:
    for item in _items(passage):
        if isinstance(item, Sentence):
            yield item
        elif isinstance(item, Problem):
            warn(item)
