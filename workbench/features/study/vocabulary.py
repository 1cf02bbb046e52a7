"""The corpus's distinct words and lemmas, and what can be told from their spelling."""

import functools

import numpy as np

from workbench.core.arrays import Mask, Numbering
from workbench.corpus.folding import fold
from workbench.corpus.scripts import UNSPACED
from workbench.services.fields import Coded

_SPLITTINGS, _LONGEST_WORD = 6, 20


class Vocabulary:
    """A word's number is its place in `forms`. The first form is empty."""

    def __init__(self, forms: list[str], language: str) -> None:
        self.forms, self.language = forms, language
        self._lemmas: dict[int, str] = {}

    @functools.cached_property
    def folded(self) -> Coded:
        """Each form without its case."""
        values = Numbering[str]()
        codes = values.encode([fold(form, self.language) for form in self.forms])
        return Coded(list(values), codes)

    @functools.cached_property
    def is_word(self) -> Mask:
        """Which forms have a letter or a digit."""
        return np.array([any(map(str.isalnum, form)) for form in self.forms])

    def splittings(self, typed: str, tokenised: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The runs of words that the corpus may have for a text without spaces."""
        found = [(typed,), tokenised]
        if UNSPACED.search(typed):  # Its words may have been cut otherwise than the splitter cuts.
            known, runs = set(self.folded.values), [[tuple[str, ...]()]]
            for end in range(1, len(typed) + 1):
                words = {n: typed[n:end] for n in range(max(end - _LONGEST_WORD, 0), end)}
                fitting = (n for n in words if fold(words[n], self.language) in known)
                longer = [(*run, words[n]) for n in fitting for run in runs[n]]
                runs.append(sorted(longer, key=len)[:_SPLITTINGS])
            found += runs[-1]
        return list(dict.fromkeys(filter(None, found)))

    def lemmas(self, numbers: list[int]) -> list[str]:
        """By simplemma's dictionary or, in a language that it lacks, the forms without case."""
        if missing := [number for number in numbers if number not in self._lemmas]:
            found = _lemmatise([self.forms[number] for number in missing], self.language)
            self._lemmas.update(zip(missing, found, strict=True))
        return [self._lemmas[number] for number in numbers]


def _lemmatise(forms: list[str], language: str) -> list[str]:
    from simplemma import Lemmatizer

    lemmatiser, code = Lemmatizer(), language.partition("-")[0]
    try:
        return [lemmatiser.lemmatize(form, code) for form in forms]
    except ValueError:
        return [fold(form, language) for form in forms]
