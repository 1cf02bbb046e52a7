"""A line of tagged text as words and tags, whichever way its file joins the two."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.formats import tokens

Pair = tuple[str, str | None]
Knows = Callable[[str], bool]

BREAK: Pair = ("", None)
"""Stands for a mark between sentences."""

_SEPARATORS = "/_|"
_TAG = re.compile(r"[A-Za-z][A-Za-z0-9$*+|@%-]{0,14}|-[A-Za-z]+-|[^\w\s]{1,2}(-\w\w)?|_")
_STUCK_STOP = re.compile(r"([A-Z][A-Z\d$]+)([.,;:!?])")
# The Penn Treebank's chunk brackets and rules, and the sentence marks of CLAWS.
_CHUNKS = ("[", "]")
_MARKUP = re.compile(
    r"(?<![^\s>])<(?:s|p|text)(?: [^<>]{0,200})?>(?![/_])|</(?:s|p|text)>(?![^\s<])", re.IGNORECASE
)
_BREAK = re.compile(r"={5,}|\^_\^|-{5}_(?:-{5}|PUN)|-DOCSTART-")
_LABEL = re.compile(r"\(?[A-Z]?\d[\d.:]*\)?")  # a line's number, or Brown's A01 0010
_SAMPLE_TOKENS = 500


class TagStyle(NamedTuple):
    separator: str

    @classmethod
    def of(cls, lines: Sequence[str], knows: Knows) -> "TagStyle":
        return max(map(cls, _SEPARATORS), key=lambda style: style.share(lines, knows))

    @staticmethod
    def is_possible(lines: Sequence[str]) -> bool:
        """A quick test, which prose fails: separators are frequent."""
        words = " ".join(lines).split(None, _SAMPLE_TOKENS)[:_SAMPLE_TOKENS]
        return 10 * sum(map("".join(words).count, _SEPARATORS)) >= len(words)

    def share(self, lines: Sequence[str], knows: Knows) -> float:
        """The share of the words that have what looks like a tag."""
        found = (pair for line in lines for pair in self.pairs(line) if pair != BREAK)
        sample = list(itertools.islice(found, _SAMPLE_TOKENS))
        return sum(_is_tag(tag, knows) for _, tag in sample) / max(len(sample), 1)

    def is_title(self, line: str, knows: Knows) -> bool:
        tags = [tag for _, tag in self.pairs(line)]
        return (None in tags or len(tags) < 2) and self.share([line], knows) < 0.5

    def pairs(self, line: str) -> list[Pair]:
        found = tokens.split(_MARKUP.sub(" ===== ", line) if "<" in line else line)
        if self.separator not in line:  # Files in two styles may have been joined.
            other = next((s for s in _SEPARATORS if all(s in token[1:] for token in found)), "")
            if other and len(found) > 1:
                return TagStyle(other).pairs(line)
        else:
            found = list(itertools.dropwhile(_LABEL.fullmatch, found))
        return [pair for token in found if token not in _CHUNKS for pair in self._split(token)]

    def _split(self, token: str) -> list[Pair]:
        if _BREAK.fullmatch(token):
            return [BREAK]
        word, tag = tokens.word_and_tag(token, self.separator)
        if stuck := tag and _STUCK_STOP.fullmatch(tag):
            return [(word, stuck[1]), (stuck[2], stuck[2])]
        if tag and word[-1] == tag and self.separator in word[1:-2] and "\\" not in token:
            # A stop may be stuck to the tag before it, as in stops/VBZ./.
            before, its_tag = tokens.word_and_tag(word, self.separator)
            if stuck := its_tag and _STUCK_STOP.fullmatch(its_tag):
                return [(before, stuck[1]), (tag, tag)]
        return [(word if token[0] == "\\" else tokens.PENN_BRACKETS.get(word.upper(), word), tag)]


def written_pair(word: str, tag: str | None) -> str:
    """As word/TAG, with a backslash before whatever `TagStyle` would not read as the word's own."""
    written = tokens.escape(word)
    if word.upper() in tokens.PENN_BRACKETS:
        written = f"\\{written}"
    elif _MARKUP.search(f"{written}/"):
        written = written.replace(">", "\\>")
    elif word[-1] == tag:
        written = written.replace("/", "\\/")
    return f"{written}/{tokens.escape_tag(tag)}"


def _is_tag(tag: str | None, knows: Knows) -> bool:
    """Prose has and/or too."""
    return bool(tag and _TAG.fullmatch(tag) and (not tag.islower() or knows(tag)))
