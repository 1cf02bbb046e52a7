"""Words as rows of the sheet. Each spelling is described once."""

import itertools
import math
import re
import struct
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import Tagset
from workbench.parsing.structured import sheet
from workbench.tagging.lexicon import Lexicon, plain

RESERVED_TERMS = ("(none)", "(rare)")
MAX_TERMS = 2**16

_RARE = 1
_CACHED_WORDS = 100_000
_LONGEST_TERM = 30
_FLOOR = 0.002  # far under the lexicon's own floor, since the context prunes the tags again
_LIKELY = 0.05
_ROW = struct.Struct(f"={sheet.WIDTH}H")
_BLANKS = ("\0blank",) * sheet.PADDING
_NUMBER = re.compile(r"\d+")
_RUN = re.compile(r"(.)\1+")
_ENDINGS = ("", "e", "s", "es", "ed", "ing")
_ENDING = re.compile(r"(?<=...)(?:e|(?<!s)s|es|ed|ing)$")
_FAMILIES = ("seldom verbs", "sometimes verbs", "often verbs", "mostly verbs")
_SHAPES = {
    code: "X" if chr(code).isupper() else "x" for code in range(0x500) if chr(code).isalpha()
}
_SPELLINGS = {"``": '"', "''": '"', "–": "--", "-LRB-": "(", "-RRB-": ")", "«": '"', "»": '"'}
_MARKS = {",": sheet.COMMA, ":": sheet.COLON, ";": sheet.COLON, '"': sheet.QUOTE, "-": sheet.DASH}
_MARKS |= dict.fromkeys(".!?", sheet.STOP)
_MARKS |= dict.fromkeys("([{", sheet.OPENING_BRACKET) | dict.fromkeys(")]}", sheet.CLOSING_BRACKET)


def tag_numbers(tagset: Tagset) -> dict[str, int]:
    """Fine tags count from 1, since 0 stands for the edge of a sentence."""
    return {tag: number for number, tag in enumerate(tagset.fine_names, 1)}


def terms_of(lexicon: Lexicon, word: str) -> tuple[str, ...]:
    """The word's facts that are text, in the order of the sheet's columns."""
    word = _respelt(word)
    written = _NUMBER.sub("0", word[:_LONGEST_TERM])
    lower, shape = written.lower(), _RUN.sub(r"\1", written.translate(_SHAPES))[:5]
    likely = sorted(tag for tag, share in lexicon.likelihoods(word) if share >= _LIKELY)
    candidates = "/".join(likely) + ("" if lexicon.knows(word) else "?")
    return lower, lower[-3:], lower[-2:], lower[:2], shape, candidates, _family(lexicon, lower)


def _family(lexicon: Lexicon, word: str) -> str:
    """What the word's other forms mostly were: “leaks” may be a verb, since “leaked” is one."""
    if len(lexicon.listed.get(word, ())) < 2:
        return "none"
    stem, verbs = _ENDING.sub("", word), lexicon.tagset.fine_members("verb")
    as_verb = seen = 0
    for form in {stem + ending for ending in _ENDINGS} | {stem + stem[-1:] + "ed"}:
        if form != word and form in lexicon.listed:
            for tag, times in lexicon.any_case.get(form, {}).items():
                as_verb, seen = as_verb + times * (tag in verbs), seen + times
    return _FAMILIES[int(len(_FAMILIES) * (as_verb + 0.5) / (seen + 1))] if seen else "unseen"


def _respelt(word: str) -> str:
    return _SPELLINGS.get(word) or plain(word) or "_"


class Rows(dict[str, bytes]):
    """Each word's row, made when it is first asked for."""

    def __init__(self, lexicon: Lexicon, terms: Mapping[str, int]) -> None:
        self._lexicon, self._terms, self._tags = lexicon, terms, tag_numbers(lexicon.tagset)

    def __missing__(self, word: str) -> bytes:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        row = self[word] = bytes(_ROW.size) if word in _BLANKS else self._describe(_respelt(word))
        return row

    def sheet(
        self, sentences: Sequence[Sequence[str]]
    ) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        """The sentences' sheet, and each one's first row and last + 1."""
        parts = itertools.chain.from_iterable(zip(sentences, itertools.repeat(_BLANKS)))
        words = itertools.chain(_BLANKS, *parts, _BLANKS)
        rows = np.frombuffer(bytearray().join(map(self.__getitem__, words)), np.uint16)
        lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        ends = np.cumsum(lengths + sheet.PADDING)
        return rows.reshape(-1, sheet.WIDTH), np.column_stack((ends - lengths, ends))

    def _describe(self, word: str) -> bytes:
        row = [0] * sheet.WIDTH
        terms = terms_of(self._lexicon, word)
        row[sheet.WORD : sheet.MARK] = [self._terms.get(term, _RARE) for term in terms]
        # A lone hyphen mostly joins two words.
        if word != "-" and not word.strip("".join(_MARKS)):
            row[sheet.MARK] = _MARKS[word[0]]
        for option, (tag, share) in enumerate(self._lexicon.likelihoods(word)[: sheet.OPTIONS - 1]):
            if share >= _FLOOR or not option:
                row[sheet.TAGS + option] = self._tags[tag]
                row[sheet.COSTS + option] = int(-math.log(share) / sheet.COST_UNIT)
        row[sheet.GUESS] = row[sheet.TAGS]
        return _ROW.pack(*row)
