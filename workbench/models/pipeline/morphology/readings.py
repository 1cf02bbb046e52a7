"""The readings that words had in training, which are evidence when they are met again."""

import functools
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from workbench.corpus.folding import lower_case, normalised
from workbench.models.pipeline.morphology.edits import Edit

SIGHTINGS = (
    "the word is new",
    "never",
    "with another UPOS",
    "less often than another",
    "most often",
    "always, once",
    "always",
)
"""How often the word had a candidate lemma or bundle in training."""
NEW_WORD, NEVER, OTHER_UPOS, _SELDOM, _MOSTLY, _ONCE, _ALWAYS = range(len(SIGHTINGS))

_EDITS_PER_ENDING = 5
_LEAST_WORDS_PER_EDIT = 2


def sighting(counts: Counter[Any], candidate: object) -> int:
    """The candidate's place in `SIGHTINGS`, given the counts of all that the word had."""
    if candidate not in counts:
        return NEVER if counts else NEW_WORD
    if len(counts) == 1:
        return _ONCE if counts[candidate] == 1 else _ALWAYS
    return _MOSTLY if counts[candidate] == max(counts.values()) else _SELDOM


class Reading(NamedTuple):
    """A word as written, with what was checked of it."""

    word: str
    upos: str
    feats: str | None
    lemma: str | None


@dataclass(frozen=True, eq=False)
class Readings:
    counts: Mapping[Reading, int]
    language: str  # its code

    def lower(self, word: str) -> str:
        return lower_case(normalised(word), self.language)

    def of(self, word: str, upos: str = "") -> list[tuple[Reading, int]]:
        """The word's readings in any letter case, with their counts, the commonest first."""
        readings = self._by_word.get(self.lower(word), [])
        return [entry for entry in readings if entry[0].upos == upos] if upos else readings

    def edits_for(self, lower: str, upos: str) -> list[Edit]:
        """The usual edits of this UPOS that fit the word, those of the longest endings first."""
        endings = (lower[first:] for first in range(1, len(lower) + 1))
        edits = (edit for ending in endings for edit in self._edits.get((upos, ending), ()))
        return [edit for edit in edits if edit.fits(lower)]

    @functools.cached_property
    def by_lemma(self) -> dict[str, dict[str, str | None]]:
        """For each lemma in lower case, and each UPOS that it had: its commonest features."""
        lemmas = defaultdict[str, dict[str, str | None]](dict)
        for (_, upos, feats, lemma), _ in self._commonest_first:
            if lemma:
                lemmas[self.lower(lemma)].setdefault(upos, feats)
        return dict(lemmas)

    @functools.cached_property
    def edit_counts(self) -> Counter[tuple[str, Edit]]:
        """How many different words of each UPOS have each edit."""
        lemmatised = dict.fromkeys(
            (lower, reading.upos, self.lower(reading.lemma))
            for lower, readings in self._by_word.items()
            for reading, _ in readings
            if reading.lemma
        )
        return Counter((upos, Edit.between(word, lemma)) for word, upos, lemma in lemmatised)

    @functools.cached_property
    def _edits(self) -> dict[tuple[str, str], list[Edit]]:
        """By UPOS and the ending that they take away."""
        edits, taken = defaultdict[tuple[str, str], list[Edit]](list), Counter[object]()
        for (upos, edit), words in self.edit_counts.most_common():
            removal = upos, edit.old_prefix, edit.old_suffix
            if words >= _LEAST_WORDS_PER_EDIT and taken[removal] < _EDITS_PER_ENDING:
                taken[removal] += 1
                edits[upos, edit.old_suffix].append(edit)
        return dict(edits)

    @functools.cached_property
    def _by_word(self) -> dict[str, list[tuple[Reading, int]]]:
        readings = defaultdict[str, list[tuple[Reading, int]]](list)
        for entry in self._commonest_first:
            readings[self.lower(entry[0].word)].append(entry)
        return dict(readings)

    @property
    def _commonest_first(self) -> list[tuple[Reading, int]]:
        return Counter(self.counts).most_common()
