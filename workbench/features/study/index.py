"""The corpus as flat arrays, in which every search and count is made.

A position is a word's place in the whole corpus. One empty position follows each sentence, so no
hit runs on into the next, and a sentence's end is never the next one's start.
"""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Ints, Mask, Numbering, running_count
from workbench.corpus.anchors import Anchors
from workbench.corpus.checked import MAIN_SUBJECT, TAGS
from workbench.corpus.spans import SUBJECT
from workbench.corpus.tagset import CLASS_PREFIX, Tagset
from workbench.features.study.vocabulary import WordForms
from workbench.languages import Language
from workbench.lexicon.lexicon import Lexicon
from workbench.services.fields import Coded, Fields
from workbench.store.parses import ParsedLayer

SEARCHED_COLUMNS = ("upos", "xpos", "feats", "relations")
PART_OF = {name: f"<{name}>" for name in SEARCHED_COLUMNS}
"""The name of each column as a part of the analysis, which a sentence may have or lack."""
TREES = PART_OF["relations"]
FINE_TAGS = "<fine tags>"
"""A part of its own, since a person who checks a word as NOUN has not said that it is plural."""
WORD_PARTS = (TAGS, FINE_TAGS, *PART_OF.values())
AT_ROOT = np.iinfo(np.int16).min
NO_HEAD = NO_CLAUSE = -1
_AT_ONCE = 2_000_000  # positions whose lemmas are looked up at a time
SPAN = np.dtype(
    {
        "names": ["label", "first", "end", "head", "clause", "checked"],
        "formats": [np.int8, np.int32, np.int32, np.int32, np.int16, np.int8],
    }
)
SpanTable: TypeAlias = NDArray[Any]


def labels_among(parts: Collection[str]) -> list[str]:
    return sorted(part for part in parts if part not in (*WORD_PARTS, MAIN_SUBJECT))


class Provenance(IntEnum):
    """Where the part of a sentence's analysis that a query reads comes from."""

    NONE, PARSED, CHECKED, PARTLY_CHECKED = range(4)

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ") if self else "not analysed"


@dataclass(frozen=True, eq=False)
class AnalysisArrays:
    """The analyses of many sentences, end to end."""

    tags: Ints  # at each position, the finest that is known; 0 is none
    spans: SpanTable  # by first position, a span before those inside it
    columns: Mapping[str, Ints]  # those of `UD_COLUMNS` that any sentence has

    def column(self, name: str) -> Ints:
        """At each position, a number for the word's value, or 0 where that is not known.

        A lemma is numbered as a word is. A governor is its distance from the word, or `AT_ROOT`.
        """
        return self.columns[name] if name in self.columns else np.zeros(len(self.tags), np.int32)


@dataclass(frozen=True, eq=False)
class Index:
    """An index never changes, so threads may share it. It knows a sentence by its place."""

    ids: Ints
    starts: Ints  # each sentence's first position, and then the number of positions
    words: Ints  # at each position, as numbers in `vocabulary`; 0 is the empty position
    analysis: AnalysisArrays  # checked where it has been checked, and parsed elsewhere
    parsed: Callable[[], AnalysisArrays]  # It is put together only when it is needed.
    checked_parts: Ints  # for each sentence, a bit for each of `labels`
    parsed_parts: Ints
    vocabulary: WordForms
    tag_names: list[str]  # with every fine tag of the tagset
    column_values: list[str]
    labels: list[str]  # with `WORD_PARTS` and `MAIN_SUBJECT`
    tagset: Tagset
    layer: ParsedLayer | None
    fields: Fields
    language: Callable[[], Language]  # with a splitter that cuts as the corpus was cut
    lexicon: Callable[[], Lexicon]  # It is loaded only if a word is left without a fine tag.
    anchors: Mapping[int, Anchors]  # of the sentences that have been edited, by id

    @functools.cached_property
    def lengths(self) -> Ints:
        return np.diff(self.starts) - 1

    @functools.cached_property
    def first_spans(self) -> Ints:
        """The row of each sentence's first span, and then the number of spans."""
        return np.searchsorted(self.analysis.spans["first"], self.starts.astype(np.int32))

    @functools.cached_property
    def real_words_before(self) -> Ints:
        """At each position, the number of earlier words that are not punctuation."""
        return running_count(self.vocabulary.is_word[self.words])

    @functools.cached_property
    def letters_before(self) -> Ints:
        """At each position, the number of letters in all earlier words."""
        return np.append(0, np.cumsum(self.vocabulary.letter_counts[self.words]))

    @functools.cached_property
    def neighbours(self) -> Ints:
        """For each sentence, the places of those before and after it in its document, or -1."""
        documents = self.fields.documents.codes
        order = np.argsort(documents, kind="stable")
        together = np.flatnonzero(np.diff(documents[order]) == 0)
        earlier, later = order[together], order[together + 1]
        neighbours = np.full((len(order), 2), -1)
        neighbours[later, 0], neighbours[earlier, 1] = earlier, later
        return neighbours

    @functools.cached_property
    def numbers_in_document(self) -> Ints:
        """Each sentence's number in its document, counted from 1."""
        documents = self.fields.documents.codes
        order = np.argsort(documents, kind="stable")
        numbers = np.empty(len(order), np.int64)
        numbers[order] = np.arange(len(order)) - np.searchsorted(documents[order], documents[order])
        return numbers + 1

    @functools.cached_property
    def forms(self) -> Coded:
        composed = self.vocabulary.composed
        is_unchanged = composed.values is self.vocabulary.forms  # So it takes no memory.
        return Coded(composed.values, self.words) if is_unchanged else composed[self.words]

    @functools.cached_property
    def folded_forms(self) -> Coded:
        return self.vocabulary.folded[self.words]

    @functools.cached_property
    def lemmas(self) -> Coded:
        """The lemma at each position: checked, or parsed, or else the dictionary's for its tag."""
        given = self.vocabulary.normalised[self.analysis.column("lemmas")]
        if np.count_nonzero(given.codes) == self.lengths.sum():
            return given
        values, codes = Numbering(*given.values), given.codes
        size = len(self.tag_names)
        # A tag that several UPOS share, like no tag, tells the dictionary nothing.
        tagset = self.tagset
        grammar = [
            (tagset.upos_of(tag, "") or "", tagset.inflection(tag))
            if tag in tagset.coarse
            else ("", "")
            for tag in self.tag_names
        ]
        for start in range(0, len(codes), _AT_ONCE):
            own = slice(start, start + _AT_ONCE)
            lacking = start + np.flatnonzero((codes[own] == 0) & (self.words[own] > 0))
            tagged = self.words[lacking].astype(np.int64) * size + self.analysis.tags[lacking]
            pairs, places = np.unique(tagged, return_inverse=True)
            lemmas = (self.vocabulary.lemma(n // size, *grammar[n % size]) for n in pairs.tolist())
            codes[lacking] = values.encode(lemmas)[places]
        return Coded(list(values), codes)

    @functools.cached_property
    def tags(self) -> Coded:
        """The tag at each position. A fine tag is given as the tag that it refines."""
        coarse = Coded.of(self.tagset.coarse.get(tag, tag) for tag in self.tag_names)
        return Coded(coarse.values, coarse.codes.astype(np.int16)[self.analysis.tags])

    @functools.cached_property
    def fine_tags(self) -> Ints:
        """At each position, the number of the fine tag: checked, or parsed, or else the lexicon's.

        The lexicon decides where the parse has another tag than the checked one, or no fine tag.
        """
        tags, names, size = self.analysis.tags, self.tag_names, len(self.tag_names)
        if not len(unrefined := self._unrefined()):
            return tags
        tagged = self.words[unrefined].astype(np.int64) * size + tags[unrefined]
        pairs, places = np.unique(tagged, return_inverse=True)
        refine, forms = self.lexicon().refine, self.vocabulary.forms
        refined = [names.index(refine(forms[n // size], names[n % size])) for n in pairs.tolist()]
        fine_tags = tags.astype(np.int16)
        fine_tags[unrefined] = np.array(refined)[places]
        return fine_tags

    def _unrefined(self) -> Ints:
        """The positions in parsed sentences that are left without a fine tag."""
        tags, names = self.analysis.tags, self.tag_names
        is_open = ~self.checked([FINE_TAGS]) & ~self.lacking([FINE_TAGS])
        coarse = np.isin(names, list(self.tagset.divided))[tags] & self.spread(is_open)
        # A tag that is a fine tag too stands as it is, unless it has overruled the parse.
        also_fine = np.isin(names, self.tagset.fine_names)[tags]
        annotated = np.flatnonzero(coarse & also_fine & self.spread(self.checked_parts != 0))
        if len(annotated):
            also_fine[annotated] = tags[annotated] == self.parsed().tags[annotated]
        return np.flatnonzero(coarse & ~also_fine)

    def column(self, name: str) -> Coded:
        """The values of one of `SEARCHED_COLUMNS` at each position."""
        return Coded(self.column_values, self.analysis.column(name))

    def values_of(self, name: str) -> list[str]:
        """The values that one of `SEARCHED_COLUMNS` has in the corpus, commonest first."""
        if name not in self._values:
            column = self.column(name)
            order = np.argsort(-(counts := column.counts()), kind="stable")
            self._values[name] = [column.values[n] for n in order.tolist() if n and counts[n]]
        return self._values[name]

    @functools.cached_property
    def _values(self) -> dict[str, list[str]]:
        return {}

    def governors(self, positions: Ints) -> Ints:
        """The position of each word's governor, or -1 for a root and where it is not known."""
        steps = self.analysis.column("governors")[positions]
        return np.where((steps == 0) | (steps == AT_ROOT), -1, positions + steps)

    def splittings(self, typed: str) -> list[tuple[str, ...]]:
        return self.vocabulary.splittings(typed, self.language().splitter.tokenise(typed))

    def sentences_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, "right") - 1

    def spread(self, flags: Mask) -> Mask:
        """A mask of positions, in which each word has the flag of its sentence."""
        return np.repeat(flags, self.lengths + 1) & (self.words > 0)

    def spans_of(self, label: str) -> SpanTable:
        spans = self.analysis.spans
        return spans[spans["label"] == (self.labels.index(label) if label in self.labels else -1)]

    def tagged(self, tags: Collection[str]) -> Mask:
        """The positions whose tag or fine tag is one of `tags`, which may name classes."""
        return self.tags_among(tags)[self.tag_numbers(tags)]

    def tag_numbers(self, tags: Collection[str]) -> Ints:
        """At each position, a number in `tag_names` that is fine enough to test for `tags`."""
        return self.fine_tags if FINE_TAGS in self.parts_for(tags) else self.analysis.tags

    def parts_for(self, tags: Collection[str]) -> set[str]:
        """The parts of the analysis that a test for these tags, fine tags and classes reads."""
        wanted = self._with_members(tags)
        is_fine = any(self.tagset.coarse.get(tag, tag) not in wanted for tag in wanted)
        return {TAGS, FINE_TAGS} if is_fine else {TAGS}

    def tags_among(self, tags: Collection[str]) -> Mask:
        """Which of `tag_names` are one of `tags`, refine one, or are in a class that one names."""
        wanted = self._with_members(tags)
        fits = [bool(wanted & {tag, self.tagset.coarse.get(tag)}) for tag in self.tag_names]
        return np.array(fits)

    def needed(self, parts: Collection[str]) -> frozenset[str]:
        """The parts that a sentence must have to be searched for `parts`.

        Subjects include the main subject. If the corpus has no others, that alone is needed.
        """
        if SUBJECT not in parts:
            return frozenset(parts)
        any_other = ((self.checked_parts | self.parsed_parts) & self._bits([SUBJECT])).any()
        return frozenset({*parts, MAIN_SUBJECT} - (set() if any_other else {SUBJECT}))

    def sources(self, parts: Collection[str]) -> Ints:
        """The `Provenance` of these parts of each sentence's analysis."""
        bits = self._bits(parts)
        checked, parsed = self.checked_parts & bits, self.parsed_parts & ~self.checked_parts & bits
        return Provenance.CHECKED * (checked != 0) + Provenance.PARSED * (parsed != 0)

    def checked(self, parts: Collection[str]) -> Mask:
        """The sentences that have been checked for all of `parts`."""
        return ~self.checked_parts & self._bits(parts) == 0

    def is_parsed_for(self, part: str) -> bool:
        """Whether the parses give this part of the analysis."""
        return bool((self.parsed_parts & self._bits([part])).any())

    def lacking(self, parts: Collection[str]) -> Mask:
        """The sentences for which one of `parts` is neither checked nor parsed."""
        return ~(self.checked_parts | self.parsed_parts) & self._bits(parts) != 0

    def as_parsed(self) -> "Index":
        """The corpus as the model reads it, with no correction."""
        # The lemmas of a file are no correction, and a parse may have none of its own.
        parsed = self.parsed()
        columns = {"lemmas": self.analysis.column("lemmas"), **parsed.columns}
        analysis = replace(parsed, columns=columns)
        return replace(self, analysis=analysis, checked_parts=np.zeros_like(self.checked_parts))

    def _with_members(self, tags: Collection[str]) -> set[str]:
        classes = (self.tagset.classes.get(t[1:], ()) for t in tags if t.startswith(CLASS_PREFIX))
        return {*tags, *(tag for members in classes for tag in members)}

    def _bits(self, parts: Collection[str]) -> int:
        return sum(1 << self.labels.index(part) for part in parts)
