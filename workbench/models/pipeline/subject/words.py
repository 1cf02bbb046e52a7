"""Each word's own features, as a row of the feature matrix."""

import functools
import itertools
import math
import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import Tagset
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.lexicon.word_cache import WordCache
from workbench.models.pipeline.subject import feature_matrix
from workbench.models.pipeline.subject.spelling import (
    LONGEST_TERM,
    NUMBER,
    RARE,
    SPELLINGS,
    mark_of,
    shape_of,
)

_FLOOR = 0.002  # far under the lexicon's own floor, since the context prunes the tags again
_LIKELY = 0.05
_BLANKS = ("\0blank",) * feature_matrix.PADDING
_WORD_FEATURES = struct.Struct(f"=2x{feature_matrix.GUESS - feature_matrix.WORD}H")
_TAG_FEATURES = struct.Struct(
    f"=H{2 * (feature_matrix.TAGS - feature_matrix.GUESS - 1)}x{2 * feature_matrix.OPTIONS}H"
)

_ENDINGS = ("", "e", "s", "es", "ed", "ing")
_ENDING = re.compile(r"(?<=...)(?:e|(?<!s)s|es|ed|ing)$")
_FAMILIES = ("seldom verbs", "sometimes verbs", "often verbs", "mostly verbs")


def tag_numbers(tagset: Tagset) -> dict[str, int]:
    """Each fine tag's number, from 1, since 0 stands for the edge of a sentence."""
    return {tag: number for number, tag in enumerate(tagset.fine_names, 1)}


class WordFeatures(NamedTuple):
    terms: tuple[str, ...]  # the features that are text, in the order of the matrix's columns
    mark: int
    tags: bytes  # the rest of the row


class Describer:
    """Finds a word's own features, from its spelling and a lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._numbers = lexicon, tag_numbers(lexicon.tagset)
        members = lexicon.tagset.fine_members
        self._verbs, self._numbered = members("verb"), members("singular") | members("plural")
        self._options_by_guess: dict[object, tuple[str, bytes]] = {}

    def __call__(self, word: str) -> WordFeatures:
        word, lexicon = SPELLINGS.get(word) or plain(word) or "_", self._lexicon
        written, mark = word[:LONGEST_TERM], 0
        if not word.isalpha():
            written, mark = NUMBER.sub("0", written), mark_of(word)
        lower, shares = lexicon.language.fold(written), lexicon.likelihoods(word)
        if lexicon.knows(word):
            candidates, tags = self._options(tuple(self._plausible(word, shares)), "")
        else:  # Many unknown words get the same guess.
            if not (options := self._options_by_guess.get(shares)):
                options = self._options_by_guess[shares] = self._options(shares, "?")
            candidates, tags = options
        affixes = lower[-3:], lower[-2:], lower[-1:], lower[:2], lower[:1]
        terms = lower, *affixes, shape_of(written), candidates, self._family(lower)
        return WordFeatures(terms, mark, tags)

    def _plausible(
        self, word: str, shares: Sequence[tuple[str, float]]
    ) -> Iterator[tuple[str, float]]:
        """The `shares` without a listed word's guessed number, which could hide a disagreement."""
        lexicon = self._lexicon
        listed = () if word in lexicon.edited else lexicon.listed.get(word, ())
        counted, coarse = lexicon.any_case.get(word, ()), lexicon.tagset.coarse
        settled = {coarse[tag] for tag in listed if tag in self._numbered}
        for rank, (tag, share) in enumerate(shares):
            if share < _FLOOR and rank:
                break
            is_guess = tag not in listed and tag not in counted
            if not (rank and is_guess and tag in self._numbered and coarse[tag] in settled):
                yield tag, share

    def _options(self, shares: Sequence[tuple[str, float]], unknown_mark: str) -> tuple[str, bytes]:
        tags, costs, likely = [0] * feature_matrix.OPTIONS, [0] * feature_matrix.OPTIONS, []
        for option, (tag, share) in enumerate(shares[: feature_matrix.OPTIONS - 1]):
            if share < _FLOOR and option:
                break
            tags[option], costs[option] = (
                self._numbers[tag],
                int(-math.log(share) / feature_matrix.COST_UNIT),
            )
            if share >= _LIKELY:
                likely.append(tag)
        return "/".join(sorted(likely)) + unknown_mark, _TAG_FEATURES.pack(tags[0], *tags, *costs)

    def _family(self, word: str) -> str:
        """How often the word's other forms were verbs: “leaked” suggests that “leaks” is one."""
        listed, counted = self._lexicon.listed, self._lexicon.any_case
        if len(listed.get(word, ())) < 2:
            return "none"
        stem, as_verb, seen = _ENDING.sub("", word), 0, 0
        for ending in (*_ENDINGS, stem[-1] + "ed"):
            if (form := stem + ending) in counted and form in listed and form != word:
                for tag, times in counted[form].items():
                    as_verb, seen = as_verb + times * (tag in self._verbs), seen + times
        return _FAMILIES[int(len(_FAMILIES) * (as_verb + 0.5) / (seen + 1))] if seen else "unseen"


def _word_row(
    describe: Callable[[str], WordFeatures], terms: Mapping[str, int], word: str
) -> bytes:
    if word in _BLANKS:
        return bytes(_WORD_FEATURES.size + _TAG_FEATURES.size)
    own_terms, mark, tags = describe(word)
    return _WORD_FEATURES.pack(*map(terms.get, own_terms, itertools.repeat(RARE)), mark) + tags


class WordRows(WordCache[bytes]):
    """Makes the feature matrix of some sentences, with each word's own features filled in."""

    def __init__(self, describe: Callable[[str], WordFeatures], terms: Mapping[str, int]) -> None:
        super().__init__(functools.partial(_word_row, describe, terms))

    def matrix(
        self, sentences: Sequence[Sequence[str]]
    ) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        """The sentences' matrix, and each one's first row and last + 1."""
        parts = itertools.chain.from_iterable(zip(sentences, itertools.repeat(_BLANKS)))
        words = itertools.chain(_BLANKS, *parts, _BLANKS)
        rows = np.frombuffer(bytearray().join(map(self.__getitem__, words)), np.uint16)
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        ends = np.cumsum(lengths + feature_matrix.PADDING)
        return rows.reshape(-1, feature_matrix.WIDTH), np.column_stack((ends - lengths, ends))
