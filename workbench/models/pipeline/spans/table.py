"""From tagged sentences and their proposed subjects to the word table that decisions read."""

import functools
import itertools
import struct
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.analysis import Kind
from workbench.corpus.tagset import MAX_TAGS, Tagset
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import plain
from workbench.lexicon.word_cache import WordCache
from workbench.models.linear.templates import MAX_TERMS, RESERVED_TERMS, NameList, NameLists
from workbench.models.linear.word_table import NOWHERE, Indices, WordTable, ranges
from workbench.models.parse_columns import UNSET, ParseColumns
from workbench.models.pipeline.spans.columns import (
    BANDS,
    COLUMNS,
    IN_PROPOSAL,
    IN_QUESTION,
    NUMBERS,
    PROPOSED_HEAD,
)
from workbench.models.pipeline.subject.feature_matrix import LANDMARKS
from workbench.models.pipeline.subject.spelling import (
    LONGEST_TERM,
    NUMBER,
    RARE,
    mark_of,
    shape_of,
    with_recurring,
)
from workbench.models.pipeline.subject.states import rule_arrays

_SPELLING = struct.Struct(f"={NUMBERS['landmark'] + 1}H")


def band(probabilities: NDArray[np.floating]) -> Indices:
    return np.searchsorted(BANDS, probabilities, side="right").astype(np.int32)


class TagFeatures(NamedTuple):
    """What a net reads of a fine tag, under the names that it was trained with."""

    tag: str
    fine: str
    gloss: str  # its inflection, such as Case=Nom, which other tags share
    number: int
    landmark: int


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numbers the words and tags of sentences. Numbers never change, so weights stay valid."""

    terms: Sequence[str]
    tags: Sequence[TagFeatures]
    aliases: Mapping[str, str]  # for a fine tag that was renamed or split: the one that it was

    @classmethod
    def of(cls, tagset: Tagset) -> "Encoder":
        singular, plural = map(tagset.fine_members, ("singular", "plural"))
        landmarks = rule_arrays(tagset, Rules()).landmarks[1:].tolist()
        tags = [
            TagFeatures(
                tagset.coarse[fine],
                fine,
                tagset.inflection(fine) or "none",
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
        return replace(self, terms=with_recurring(self.terms, counts))

    def retagged(self, sources: Mapping[str, str]) -> "Encoder":
        """For another tagset, each of whose fine tags is read as its source in the present one."""
        return replace(
            self, aliases={new: self.aliases.get(old, old) for new, old in sources.items()}
        )

    def _names(self, field: str) -> list[str]:
        """The values of a field of `TagFeatures`, by number."""
        return [RESERVED_TERMS[0], *dict.fromkeys(getattr(tag, field) for tag in self.tags)]

    @functools.cached_property
    def name_lists(self) -> NameLists:
        fields = {NameList.TAGS: "tag", NameList.FINE_TAGS: "fine", NameList.GLOSSES: "gloss"}
        return {NameList.TERMS: self.terms} | {key: self._names(own) for key, own in fields.items()}

    def check(self, tagset: Tagset) -> None:
        """Raises `ValueError` unless it can number every tag of the tagset, within range."""
        known = {tag.fine for tag in self.tags}
        if not (
            len(self.tags) <= MAX_TAGS
            and len(self.terms) <= MAX_TERMS
            and all(t.number in range(4) and t.landmark in range(len(LANDMARKS)) for t in self.tags)
            and known.issuperset(self.aliases.values())
            and known.issuperset(set(tagset.fine_names) - set(self.aliases))
        ):
            raise ValueError("the tags or terms of the clauses do not fit")

    def table(self, parses: ParseColumns) -> WordTable:
        table = WordTable(COLUMNS, parses.lengths.tolist())
        words = parses.all_words()
        spellings = np.frombuffer(b"".join(map(self._spellings.__getitem__, words)), np.uint16)
        columns = spellings.reshape(len(table.rows), -1).T
        table.cells[: len(columns), table.rows] = columns
        tags = parses["fine_tags"].tolist()
        numbers = np.zeros(table.cells.shape[1], np.uint8)
        numbers[table.rows] = np.frombuffer(bytes(map(self._numbers.__getitem__, tags)), np.uint8)
        *features, landmarks = self._tag_features.take(numbers, axis=1)
        table.cells[NUMBERS["tag"] : NUMBERS["number"] + 1] = features
        np.copyto(table["landmark"], landmarks, where=table["landmark"] == 0)
        _add_proposals(table, parses)
        return table

    @functools.cached_property
    def _spellings(self) -> WordCache[bytes]:
        numbers = {term: number for number, term in enumerate(self.terms)}
        return WordCache(functools.partial(_spelling_row, numbers))

    @functools.cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {tag.fine: number for number, tag in enumerate(self.tags, 1)}
        return numbers | {new: numbers[old] for new, old in self.aliases.items()}

    @functools.cached_property
    def _tag_features(self) -> Indices:
        tags, fine, glosses = (self._names(field).index for field in ("tag", "fine", "gloss"))
        rows = [(tags(t.tag), fine(t.fine), glosses(t.gloss), *t[-2:]) for t in self.tags]
        return np.array([[0] * len(TagFeatures._fields), *rows], np.int32).T.copy()


def _spelling_row(numbers: Mapping[str, int], word: str) -> bytes:
    return _SPELLING.pack(*map(numbers.get, _terms(word), itertools.repeat(RARE)), mark_of(word))


def _terms(word: str) -> tuple[str, ...]:
    written = (word if word.isalpha() else NUMBER.sub("0", plain(word)))[-LONGEST_TERM:]
    lower = written.lower() if word.isascii() else unicodedata.normalize("NFC", written.lower())
    endings = lower[-3:], lower[-2:], lower[-1:]
    return lower, *endings, lower[:2], lower[:1], shape_of(written), lower[:4]


def _add_proposals(table: WordTable, parses: ParseColumns) -> None:
    is_question, subjects = parses["kind"] == Kind.QUESTION, parses.main_subjects
    table["confidence"][table.rows] = table.by_word(band(parses["confidence"]) * ~is_question)
    firsts, ends, heads = subjects.T * ((subjects[:, 0] != UNSET) & ~is_question) + table.firsts
    proposed = ends > firsts
    table["proposal"][table.rows] = table.by_word(proposed + IN_QUESTION * is_question)
    table["proposal"][ranges(firsts, ends)] = IN_PROPOSAL
    table["proposal"][heads[proposed]] = PROPOSED_HEAD
    table["proposed_first"][table.rows] = table.by_word(np.where(proposed, firsts, NOWHERE))
    table["proposed_last"][table.rows] = table.by_word(np.where(proposed, ends - 1, NOWHERE))
