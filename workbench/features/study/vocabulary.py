"""The corpus's distinct words and lemmas, and what can be told from their spelling."""

import functools
from collections.abc import Callable, Iterable

import numpy as np

from workbench.core.arrays import Ints, Mask
from workbench.corpus.anchors import letter_bounds
from workbench.corpus.folding import composed, fold, normalised
from workbench.corpus.scripts import UNSPACED
from workbench.corpus.tokens import has_letter_or_digit
from workbench.languages.alphabet import alphabetical
from workbench.languages.lemmas import lemma_dictionary
from workbench.languages.splitting.elision import split_elisions
from workbench.services.fields import Coded

_SPLITTINGS = 6  # that are tried, of a text without spaces
_LONGEST_WORD, _LONGEST_TEXT = 20, 200  # in characters


class WordForms:
    """A word's number is its place in `forms`. The first form is empty."""

    def __init__(self, forms: list[str], language: str) -> None:
        self.forms, self.language = forms, language
        self._lemmas: dict[tuple[int, str, str], str] = {}

    @functools.cached_property
    def composed(self) -> Coded:
        """Each form as it looks, however its accents are encoded."""
        return self._respelled(composed)

    @functools.cached_property
    def normalised(self) -> Coded:
        """Each form composed, and with one kind of apostrophe."""
        return self._respelled(normalised)

    @functools.cached_property
    def folded(self) -> Coded:
        """Each form normalised, and without its case."""
        return Coded.of(fold(form, self.language) for form in self.forms)

    @functools.cached_property
    def ranks(self) -> Ints:
        """The place of each of `folded.values` in the language's alphabet."""
        keys = list(map(alphabetical(self.language), self.folded.values))
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))

    @functools.cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.folded.values)

    @functools.cached_property
    def is_word(self) -> Mask:
        """Which forms have a letter or a digit."""
        return np.array(list(map(has_letter_or_digit, self.forms)))

    @functools.cached_property
    def letter_counts(self) -> Ints:
        return np.diff(letter_bounds(self.forms))

    def spelled_as(self, words: Iterable[str]) -> Mask:
        """Which forms are one of these words, in any case."""
        wanted = {fold(word, self.language) for word in words}
        passes = np.fromiter(map(wanted.__contains__, self.folded.values), np.bool_)
        return passes[self.folded.codes]

    def splittings(self, typed: str, tokenised: tuple[str, ...]) -> list[tuple[str, ...]]:
        """The runs of words that the corpus may have for a text without spaces."""
        unelided = (word for token in tokenised for word in split_elisions(token, self.language))
        options = [(typed,), tokenised, tuple(unelided)]
        if UNSPACED.search(typed) and len(typed) <= _LONGEST_TEXT:
            # Its words may have been cut otherwise than the splitter cuts.
            runs = [[tuple[str, ...]()]]
            for end in range(1, len(typed) + 1):
                words = {n: typed[n:end] for n in range(max(end - _LONGEST_WORD, 0), end)}
                fitting = (n for n in words if fold(words[n], self.language) in self._known)
                longer = [(*run, words[n]) for n in fitting for run in runs[n]]
                runs.append(sorted(longer, key=len)[:_SPLITTINGS])
            options += runs[-1]
        return list(dict.fromkeys(filter(None, options)))

    def _respelled(self, change: Callable[[str], str]) -> Coded:
        """For a change that few forms undergo. One that becomes another leaves its value unused."""
        changed = {n: new for n, form in enumerate(self.forms) if (new := change(form)) != form}
        codes = np.arange(len(self.forms), dtype=np.int32)
        if not changed:
            return Coded(self.forms, codes)
        values, wanted = self.forms.copy(), set(changed.values())
        numbers = {form: number for number, form in enumerate(values) if form in wanted}
        for number, new in changed.items():
            codes[number] = numbers.setdefault(new, number)
            values[codes[number]] = new
        return Coded(values, codes)

    def lemma(self, number: int, upos: str, feats: str) -> str:
        """The dictionary's lemma of a form, normalised. `upos` and `feats` may be empty."""
        if (key := (number, upos, feats)) not in self._lemmas:
            lemma = lemma_dictionary(self.language).lemma(self.forms[number], upos, feats)
            self._lemmas[key] = normalised(lemma)
        return self._lemmas[key]
