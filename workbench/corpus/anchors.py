"""Addresses for words that no edit of their sentence changes.

A letter's address is the id of the sentence in which it was first stored, and its number among
that sentence's letters. Spaces do not count, so dividing the words otherwise changes no address.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.corpus.editing import Revised
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import Span
from workbench.corpus.tokens import tokens_of

LETTERS = 10**8
"""The addresses that each sentence has. Those of sentence 0 are for words typed in later."""
MOST_TWINS = 10**9 - 1

_RUN = r"(?:s(\d{1,10}))?w(\d{1,8})n([1-9]\d{0,7})"
_PLACE = re.compile(rf"(?=s)(?:{_RUN})+(?:t(?P<twin>[1-9]\d{{0,8}}))?", re.ASCII)


def letters_of(words: Iterable[str]) -> str:
    return "".join("".join(words).split())


def letter_bounds(words: Iterable[str]) -> list[int]:
    """The number of letters before each word, and then that of all the letters."""
    return list(itertools.accumulate((len("".join(word.split())) for word in words), initial=0))


def joined_runs(runs: Iterable[Span]) -> tuple[Span, ...]:
    """The same numbers, as the fewest runs, in order."""
    joined: list[Span] = []
    for first, end in sorted(runs):
        if joined and first <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        elif first < end:
            joined.append((first, end))
    return tuple(joined)


def overlap(ours: Iterable[Span], theirs: Sequence[Span]) -> bool:
    return any(a < d and c < b for a, b in ours for c, d in theirs)


class Place(NamedTuple):
    """Some words of a sentence, by their addresses."""

    runs: tuple[Span, ...]
    twin: int = 0  # tells apart the hits that have the same words in different roles

    def __str__(self) -> str:
        """`s12w4n3` is the word of 3 letters that had 4 before it in sentence 12."""
        pieces, named = [], None
        for first, end in self.runs:
            sentence, letter = divmod(first, LETTERS)
            if sentence != named:
                pieces.append(f"s{sentence}")
            pieces.append(f"w{letter}n{end - first}")
            named = sentence
        return "".join(pieces) + (f"t{self.twin}" if self.twin else "")

    @classmethod
    def read(cls, text: str) -> "Place | None":
        if not (match := _PLACE.fullmatch(text)):
            return None
        runs, sentence = [], 0
        for named, letter, count in re.findall(_RUN, text):
            sentence = int(named or sentence)
            first = sentence * LETTERS + int(letter)
            runs.append((first, first + int(count)))
        return cls(tuple(runs), int(match["twin"] or 0))


class Stretch(NamedTuple):
    """Letters in a row. If they are not as many as their addresses, they are a respelled word."""

    letters: int
    first: int
    end: int

    @property
    def is_respelled(self) -> bool:
        return self.letters != self.end - self.first


@dataclass(frozen=True)
class Anchors:
    """The addresses of a sentence's letters."""

    stretches: tuple[Stretch, ...]

    @classmethod
    def unedited(cls, sentence: int, letters: int) -> "Anchors":
        return cls((Stretch(letters, sentence * LETTERS, sentence * LETTERS + letters),))

    @classmethod
    def of(cls, stretches: Iterable[Stretch]) -> "Anchors":
        """Stretches that continue each other become one."""
        joined: list[Stretch] = []
        for own in stretches:
            last = joined[-1] if joined else None
            if last and last.end == own.first and not (last.is_respelled or own.is_respelled):
                joined[-1] = Stretch(last.letters + own.letters, last.first, own.end)
            elif own.letters:
                joined.append(own)
        return cls(tuple(joined))

    def cut(self, first: int, end: int) -> list[Stretch]:
        """The stretches of the letters from `first` to `end`."""
        found, start = [], 0
        for own in self.stretches:
            low, high = max(first - start, 0), min(end - start, own.letters)
            if low < high:
                extent = own[1:] if own.is_respelled else (own.first + low, own.first + high)
                found.append(Stretch(high - low, *extent))
            start += own.letters
        return found

    def addresses(self, letters: Iterable[Span]) -> tuple[Span, ...]:
        return joined_runs((own.first, own.end) for span in letters for own in self.cut(*span))

    def letters(self, addresses: Sequence[Span]) -> tuple[Span, ...]:
        """The letters that have these addresses, as far as they are still in the sentence."""
        found, start = [], 0
        for own in self.stretches:
            for first, end in addresses:
                low, high = max(first, own.first) - own.first, min(end, own.end) - own.first
                if low < high:
                    low, high = (0, own.letters) if own.is_respelled else (low, high)
                    found.append((start + low, start + high))
            start += own.letters
        return joined_runs(found)

    def revised(self, old: Sequence[str], part: Revised, fresh: Callable[[int], int]) -> "Anchors":
        """After an edit of the words `old`. `fresh` gives the first of so many unused addresses."""
        bounds, stretches = letter_bounds(old), []
        for (first, end), group in itertools.groupby(enumerate(part.origins), lambda each: each[1]):
            places = [place for place, _ in group]
            letters = letters_of(part.sentence.words[place] for place in places)
            own = self.cut(bounds[first], bounds[end])
            runs = joined_runs((each.first, each.end) for each in own)
            if letters == letters_of(old[first:end]):
                stretches += own
            elif len(places) == len(runs) == 1 and places[0] not in part.replaced:
                stretches.append(Stretch(len(letters), *runs[0]))
            else:
                start = fresh(len(letters))
                stretches.append(Stretch(len(letters), start, start + len(letters)))
        return Anchors.of(stretches)

    def resplit(
        self, old: Sequence[Sentence], new: Sequence[Sentence], fresh: Callable[[int], int]
    ) -> list["Anchors"]:
        """Those of each of `new`, which are the text of `old` cut into other sentences and words.

        Their letters differ only where a token is read otherwise, as “du” may become “de le”.
        """
        ours, theirs = _letters_by_written(old), _letters_by_written(new)
        before, after = (letters_of(w for s in each for w in s.words) for each in (old, new))
        shared = [(ours[end], theirs[end]) for end in ours if end in theirs]
        stretches = []
        for (a, c), (b, d) in itertools.pairwise([*shared, (len(before), len(after))]):
            if before[a:b] == after[c:d]:
                stretches += self.cut(a, b)
            else:
                start = fresh(d - c)
                stretches.append(Stretch(d - c, start, start + d - c))
        whole, bounds = Anchors.of(stretches), letter_bounds(letters_of(s.words) for s in new)
        return [Anchors.of(whole.cut(*extent)) for extent in itertools.pairwise(bounds)]


def anchors_of(edited: Mapping[int, Anchors], number: int, words: Sequence[str]) -> Anchors:
    """Those of the sentence with this id and these words. `edited` has those that are stored."""
    return edited.get(number) or Anchors.unedited(number, len(letters_of(words)))


def _letters_by_written(sentences: Sequence[Sentence]) -> dict[int, int]:
    """At each edge of a token: the letters of the words before it, by those of the written text."""
    tokens = [token for sentence in sentences for token in tokens_of(sentence)]
    written = letter_bounds(token.written for token in tokens)
    return dict(zip(written, letter_bounds("".join(token.words) for token in tokens), strict=True))
