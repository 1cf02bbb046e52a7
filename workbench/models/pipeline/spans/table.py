"""A batch of tagged sentences as a table of numbers, with a row for each word."""

import functools
import itertools
import re
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.sentence import Kind
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import plain
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.columns import (
    CHANCES,
    COLUMNS,
    IN_PROPOSAL,
    IN_QUESTION,
    NOWHERE,
    NUMBERS,
    PADDING,
    PROPOSED_HEAD,
)
from workbench.models.pipeline.subject.spelling import mark_of, shape_of
from workbench.models.pipeline.subject.states import rule_arrays
from workbench.models.pipeline.subject.words import MAX_TERMS, RESERVED_TERMS

Rows: TypeAlias = NDArray[np.int32]

_SPELLING = struct.Struct(f"={NUMBERS['landmark'] + 1}H")
_POINTERS = [NUMBERS[name] for name, column in COLUMNS.items() if not column.values]
_NUMBER = re.compile(r"\d+")
_RARE, _LEAST_OCCURRENCES, _LONGEST_TERM = 1, 2, 30
_CACHED_WORDS = 50_000


class Table:
    """The columns of `columns.COLUMNS`, by name. Decisions fill them in as they are made."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self.lengths = np.array(lengths, np.int32)
        self.ends = (np.cumsum(self.lengths + PADDING) + PADDING).astype(np.int32)
        self.firsts = self.ends - self.lengths
        self.rows = ranges(self.firsts, self.ends)
        size = int(self.ends[-1]) + PADDING
        self.sentences = np.zeros(size, np.int32)
        self.sentences[self.rows] = self.by_word(np.arange(len(lengths)))
        self.cells = np.zeros((len(COLUMNS), size), np.int32)
        self.cells[_POINTERS] = NOWHERE
        self["start"][self.rows] = self.by_word(self.firsts - 1)
        self["stop"][self.rows] = self.by_word(self.ends)

    def __getitem__(self, column: str) -> Rows:
        found: Rows = self.cells[NUMBERS[column]]
        return found

    def by_word(self, by_sentence: NDArray[Any]) -> NDArray[Any]:
        return np.repeat(by_sentence, self.lengths)


def ranges(firsts: Rows, ends: Rows) -> Rows:
    """The numbers from each first up to its end, one run after another."""
    sizes = ends - firsts
    return (np.arange(sizes.sum()) + np.repeat(ends - np.cumsum(sizes), sizes)).astype(np.int32)


def band(chances: NDArray[np.floating]) -> Rows:
    return np.searchsorted(CHANCES, chances, side="right").astype(np.int32)


class TagFacts(NamedTuple):
    """What a net reads of a fine tag, under the names that it was trained with."""

    tag: str
    fine: str
    gloss: str  # the NOM of NOUN-NOM-PL, which other tags share
    number: int
    landmark: int


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numbers the words and tags of sentences. Numbers never change, so weights stay valid."""

    terms: Sequence[str]
    tags: Sequence[TagFacts]
    aliases: Mapping[str, str]  # for a fine tag that was renamed or split: the one that it was

    @classmethod
    def of(cls, tagset: Tagset) -> "Encoder":
        singular, plural = map(tagset.fine_members, ("singular", "plural"))
        landmarks = rule_arrays(tagset, Rules()).landmarks[1:].tolist()
        tags = [
            TagFacts(
                tagset.coarse[fine],
                fine,
                [*fine.split("-"), "none"][1],
                (fine in singular) + 2 * (fine in plural),
                landmark,
            )
            for fine, landmark in zip(tagset.fine_names, landmarks, strict=True)
        ]
        return cls(RESERVED_TERMS, tags, {})

    def including(self, sentences: Iterable[Sequence[str]]) -> "Encoder":
        """This encoder, with a number for each word, ending and shape that recurs."""
        counts = Counter[str]()
        for word, times in Counter(itertools.chain.from_iterable(sentences)).items():
            for term in dict.fromkeys(_terms(word)):
                counts[term] += times
        frequent = (term for term, times in counts.most_common() if times >= _LEAST_OCCURRENCES)
        return replace(self, terms=list(dict.fromkeys((*self.terms, *frequent)))[:MAX_TERMS])

    def retagged(self, sources: Mapping[str, str]) -> "Encoder":
        """For another tagset, each of whose fine tags is read as its source in the present one."""
        return replace(
            self, aliases={new: self.aliases.get(old, old) for new, old in sources.items()}
        )

    def names(self, field: str) -> list[str]:
        """The values of a field of `TagFacts`, by number."""
        return [RESERVED_TERMS[0], *dict.fromkeys(getattr(tag, field) for tag in self.tags)]

    def table(self, parses: Sequence[Parse]) -> Table:
        table = Table([len(parse.words) for parse in parses])
        words = itertools.chain.from_iterable([parse.words for parse in parses])
        spellings = np.frombuffer(b"".join(map(self._spellings.__getitem__, words)), np.uint16)
        columns = spellings.reshape(len(table.rows), -1).T
        table.cells[: len(columns), table.rows] = columns
        tags = itertools.chain.from_iterable([parse.fine_tags for parse in parses])
        numbers = np.zeros(table.cells.shape[1], np.uint8)
        numbers[table.rows] = np.frombuffer(bytes(map(self._numbers.__getitem__, tags)), np.uint8)
        *facts, landmarks = self._tag_facts.take(numbers, axis=1)
        table.cells[NUMBERS["tag"] : NUMBERS["number"] + 1] = facts
        np.copyto(table["landmark"], landmarks, where=table["landmark"] == 0)
        _add_proposals(table, parses)
        return table

    @functools.cached_property
    def _spellings(self) -> "_Spellings":
        return _Spellings({term: number for number, term in enumerate(self.terms)})

    @functools.cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {tag.fine: number for number, tag in enumerate(self.tags, 1)}
        return numbers | {new: numbers[old] for new, old in self.aliases.items()}

    @functools.cached_property
    def _tag_facts(self) -> Rows:
        tags, fine, glosses = (self.names(field).index for field in ("tag", "fine", "gloss"))
        rows = [(tags(t.tag), fine(t.fine), glosses(t.gloss), *t[-2:]) for t in self.tags]
        return np.array([[0] * len(TagFacts._fields), *rows], np.int32).T.copy()


class _Spellings(dict[str, bytes]):
    """Each word's first columns, made when it is first asked for."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._numbers = numbers

    def __missing__(self, word: str) -> bytes:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        numbers = map(self._numbers.get, _terms(word), itertools.repeat(_RARE))
        row = self[word] = _SPELLING.pack(*numbers, mark_of(word))
        return row


def _terms(word: str) -> tuple[str, ...]:
    written = (word if word.isalpha() else _NUMBER.sub("0", plain(word)))[-_LONGEST_TERM:]
    lower = written.lower() if word.isascii() else unicodedata.normalize("NFC", written.lower())
    endings = lower[-3:], lower[-2:], lower[-1:]
    return lower, *endings, lower[:4], lower[:2], lower[:1], shape_of(written)


def _add_proposals(table: Table, parses: Sequence[Parse]) -> None:
    asks = np.array([parse.kind is Kind.QUESTION for parse in parses])
    confidences = band(np.array([parse.confidence for parse in parses]))
    table["confidence"][table.rows] = table.by_word(confidences * ~asks)
    found = [(*span, p.head) if (span := p.subject) else (0, 0, 0) for p in parses]
    firsts, ends, heads = np.array(found, np.int32).T * ~asks + table.firsts
    proposed = ends > firsts
    table["proposal"][table.rows] = table.by_word(proposed + IN_QUESTION * asks)
    table["proposal"][ranges(firsts, ends)] = IN_PROPOSAL
    table["proposal"][heads[proposed]] = PROPOSED_HEAD
    table["proposed_first"][table.rows] = table.by_word(np.where(proposed, firsts, NOWHERE))
    table["proposed_last"][table.rows] = table.by_word(np.where(proposed, ends - 1, NOWHERE))
