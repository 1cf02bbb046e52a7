"""Whether a sentence that an English model is given is in another language."""

import functools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from workbench.corpus.scripts import OTHER_SCRIPT
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.lexicon.word_cache import WordCache

_SUSPECT, _ENOUGH = 1.0, 4.0
_ENGLISH_ENDINGS = ("ed", "ing", "ly", "ates", "ize", "izes", "ness", "ous", "ity", "ic", "ase")
_COMMON = 300  # occurrences, as function words have
_WORDS_A_COMMON_ONE = 8


class ForeignCheck:
    """Sums each word's evidence against English. Names, numbers and marks give next to none."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        # With few counts, the lexicon would not know English when it saw it.
        knows_english = sum(lexicon.counts.get("the", {}).values()) >= _COMMON and lexicon.listed
        self._applies = lexicon.language.is_english and bool(knows_english)
        self._evidence = WordCache(functools.partial(_evidence_of, lexicon))

    def __call__(self, words: Sequence[str]) -> bool:
        if not self._applies:
            return False
        common = len(self._common_words.intersection(words))
        if common > 1 and common * _WORDS_A_COMMON_ONE >= len(words):  # Most English ends here.
            return False
        total = sum(map(self._evidence.__getitem__, words))
        if total < _SUSPECT or (total < 3.5 and sum(map(str.isalpha, words)) < 3):
            return False
        total += sum(map(self._odd_spelling, words))
        # A few words are enough if they are all that there is.
        return total >= min(_ENOUGH, max(3.0, 0.7 * len(words)))

    def _odd_spelling(self, word: str) -> float:
        """More evidence, from the runs of three letters that few English words have."""
        is_english = self._lexicon.knows(word) or word.endswith(_ENGLISH_ENDINGS)
        if is_english or not word.isalpha() or word.isupper():
            return 0.0
        odd = sum(trigram not in self._trigrams for trigram in _trigrams_of(word.lower()))
        return min(odd, 2) * (0.2 if word[0].isupper() else 1.0)

    @functools.cached_property
    def _common_words(self) -> frozenset[str]:
        """Without most of the shortest, which other languages share."""
        counts = self._lexicon.counts.items()
        common = (word for word, tags in counts if len(word) > 2 and sum(tags.values()) >= _COMMON)
        return frozenset(("I", "of", "to", "is", "it", *filter(str.isalpha, common)))

    @functools.cached_property
    def _trigrams(self) -> frozenset[tuple[str, str, str]]:
        words = filter(self._lexicon.listed.__contains__, self._lexicon.counts)
        times = Counter(_trigrams_of(" ".join(words)))
        return frozenset(trigram for trigram, count in times.items() if count > 1)


def _evidence_of(lexicon: Lexicon, word: str) -> float:
    """Above 0 for an unknown word, and the further below it the commoner the word is."""
    word = plain(word)
    lower = word.lower()
    if len(lower) > 1 and OTHER_SCRIPT.match(lower):
        return 4.0
    letters = lower.replace("'", "")
    if not letters.isalpha() or (len(letters) < 2 and letters.isascii()):
        return 0.0
    times = sum(lexicon.any_case.get(lower, {}).values())
    is_capitalised = word[0].isupper()
    if lower in lexicon.listed or lower in lexicon.edited or times > 2:
        length = min(len(lower), 5)
        if length < 4 and times < 30:  # as de, en, die and son are, by chance
            return 0.0 if is_capitalised or length > 2 else 1.0
        weight = (0, 0, 0.12, 0.3, 0.35, 0.4)[length] * math.log(times + 20)
        if times >= _COMMON:
            return -1.6 * weight
        return -weight / 3 if is_capitalised else -weight
    if times:
        return 0.0 if is_capitalised or len(lower) > 4 else 1.0
    accented = not lower.isascii()
    if is_capitalised:
        return 0.0 if word.isupper() else 0.5 if accented else 0.3
    return 3.0 if accented else 0.3 if lower.endswith(_ENGLISH_ENDINGS) else 1.7


def _trigrams_of(text: str) -> Iterator[tuple[str, str, str]]:
    """Each character with its two neighbours. A space stands beyond either end."""
    return zip(f" {text}", text, f"{text[1:]} ", strict=False)
