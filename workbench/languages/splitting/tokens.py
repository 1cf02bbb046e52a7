"""Where the tokens of a sentence end: at ICU's breaks, unless learned weights say otherwise."""

import itertools
import re
from collections.abc import Iterator, Sequence, Set

from workbench.corpus.spans import Span
from workbench.languages.splitting.breaks import icu_breaks
from workbench.languages.splitting.choices import (
    FeatureWeights,
    KnownChoice,
    Option,
    score,
    yes_or_no,
)
from workbench.languages.splitting.shapes import generalised, kinds

_TRUST = 2.0  # the log odds that ICU is right
_LONGEST_WORD = 7  # in pieces
_CHUNK = re.compile(r"\S+")
# In a string of kinds: the end of any character but a letter before a letter, or a digit before
# a digit. An attached character stays with its base.
_GAP = re.compile(r"(?<=[^ ])(?=[^ m])(?:(?<![Aabm])|(?![Aab]))(?:(?<!0)|(?!0))")


def icu_tokens(text: str, code: str) -> list[Span]:
    breaks = icu_breaks(text, code, "word")
    return [
        token.span() for a, b in itertools.pairwise(breaks) for token in _CHUNK.finditer(text, a, b)
    ]


class Gaps:
    """The places in one sentence where a token may end, and the inputs that describe each.

    A space is among them only beside a part of a known word with a space in it, such as `10 000`.
    """

    def __init__(self, text: str, code: str, words: Set[str], spaced_parts: Set[str]) -> None:
        self._text, self._words = generalised(text), words
        self._kinds = kinds(text)
        self._chunks = [chunk.span() for chunk in _CHUNK.finditer(text)]
        breaks = icu_breaks(text, code, "word")
        self._segments = [span for span in itertools.pairwise(breaks) for _ in range(*span)]
        inner = (at for at in breaks[1:-1] if " " not in self._kinds[at - 1 : at + 1])
        self.inner = sorted({*inner, *(gap.start() for gap in _GAP.finditer(self._kinds))})
        self._spaced_parts = spaced_parts

    def tokens(self, weights: FeatureWeights) -> list[Span]:
        ends = {at for at, option in self._options() if score(weights, option) > 0}
        joined = {at for at, option in self._space_options() if score(weights, option) < 0}
        starts = ends.union(start for start, _ in self._chunks if start - 1 not in joined)
        ends.update(end for _, end in self._chunks if end not in joined)
        return list(zip(sorted(starts), sorted(ends), strict=True))

    def examples(self, tokens: Sequence[Span]) -> Iterator[KnownChoice]:
        ends = {end for _, end in tokens}
        for at, option in itertools.chain(self._options(), self._space_options()):
            yield yes_or_no(option, at in ends)

    def _options(self) -> Iterator[tuple[int, Option]]:
        places = iter(self.inner)
        at = next(places, None)
        for start, end in self._chunks:
            cuts = [start]
            while at is not None and at < end:
                cuts.append(at)
                at = next(places, None)
            if len(cuts) > 1:
                cuts.append(end)
                known = self._known_words(cuts)
                for place in range(1, len(cuts) - 1):
                    yield cuts[place], self._option(cuts, place, known[place])

    def _known_words(self, cuts: Sequence[int]) -> list[list[int]]:
        """For each cut, the sizes of the longest known words that end, begin and cross there."""
        lengths = [[0, 0, 0] for _ in cuts]
        for first, start in enumerate(cuts):
            for last in range(first + 1, min(first + _LONGEST_WORD + 1, len(cuts))):
                if self._text[start : cuts[last]] in self._words:
                    size = min(last - first, 4)
                    lengths[last][0] = max(lengths[last][0], size)
                    lengths[first][1] = size
                    for inside in lengths[first + 1 : last]:
                        inside[2] = max(inside[2], size)
        return lengths

    def _option(self, cuts: Sequence[int], place: int, known: Sequence[int]) -> Option:
        text, at = self._text, cuts[place]
        (first, _), (start, end) = self._segments[at - 1], self._segments[at]
        icu = start == at
        pieces = [
            text[cuts[n] : cuts[n + 1]][:20] if 0 <= n < len(cuts) - 1 else " "
            for n in range(place - 2, place + 2)
        ]
        far_left, left, right, far_right = pieces
        near = self._kinds[max(at - 3, 0) : at].rjust(3) + self._kinds[at : at + 3].ljust(3, "$")
        before, after = text[max(first, at - 20) : at], text[at : min(end, at + 20)]
        sizes = f"{min(at - first, 5)}{min(end - at, 5)}"
        ending, beginning, crossing = known
        features = [
            f"icu {icu} {near[2:4]}",
            f"kinds {near[1:4]}|",
            f"kinds |{near[2:5]}",
            f"kinds {near[1:5]}",
            f"kinds {near}",
            f"left {left} {near[3]}",
            f"right {right} {near[2]}",
            f"far left {far_left} {near[2:4]}",
            f"far right {far_right} {near[2:4]}",
            f"two left {far_left} {left}",
            f"two right {right} {far_right}",
            f"pair {left} {right}",
            f"three left {far_left} {left} {right}",
            f"three right {left} {right} {far_right}",
            f"icu left {icu} {left} {sizes}",
            f"icu right {icu} {right} {sizes}",
            f"icu before {icu} {before}",
            f"icu after {icu} {after}",
            f"icu sizes {icu} {sizes} {near[2:4]}",
            f"known before {icu} {before in self._words} {after in self._words} {sizes}",
            f"known across {icu} {crossing} {near[2:4]}",
            f"known {icu} {ending} {beginning} {crossing}",
        ]
        if not icu:
            features.append(f"known segment {before + after in self._words} {sizes}")
        if at - cuts[place - 1] < 4:
            features.append(f"short {at - cuts[place - 1]} {near[1:5]}")
        return Option(_TRUST if icu else -_TRUST, features)

    def _space_options(self) -> Iterator[tuple[int, Option]]:
        if not self._spaced_parts:
            return
        for (_, at), (start, _) in itertools.pairwise(self._chunks):
            left = self._text[self._segments[at - 1][0] : at]
            right = self._text[start : self._segments[start][1]]
            if start == at + 1 and not self._spaced_parts.isdisjoint((f"{left} ", f" {right}")):
                near = self._kinds[at - len(left)] + self._kinds[start]
                features = [
                    f"space {near}",
                    f"space after {left}",
                    f"space before {right}",
                    f"space between {left} {right}",
                    f"space known {f'{left} {right}' in self._words}",
                    f"space parts {left in self._words} {right in self._words} {near}",
                ]
                yield at, Option(_TRUST, features)


def spaced_parts(words: Set[str]) -> frozenset[str]:
    """Each part of the words that hold spaces, with the space that follows or precedes it."""
    pairs = (pair for word in words if " " in word for pair in itertools.pairwise(word.split()))
    return frozenset(part for left, right in pairs for part in (f"{left} ", f" {right}"))
