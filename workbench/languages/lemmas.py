"""Lemmas from a dictionary, for words whose lemmas neither a file nor a model gives."""

import functools

from workbench.corpus.folding import fold, lower_case, normalised
from workbench.languages.english.lemmas import english_lemma, is_verb_form

# simplemma's dictionaries, where they do not go by the language's own code.
_DICTIONARIES = {
    **dict.fromkeys(("bs", "hr", "sr"), ("hbs",)),
    "fil": ("tl",),
    "no": ("nb", "nn"),
}
_UNINFLECTED = ("PUNCT", "SYM", "X", "INTJ", "CCONJ", "SCONJ")
_LONGEST_WORD = 100


class LemmaDictionary:
    """simplemma's dictionary of a language. It knows no tags, so its answers are checked here."""

    def __init__(self, code: str) -> None:
        import langcodes
        from simplemma.strategies import DefaultStrategy

        # This drops region and script, and turns a code such as sh or ekk into the usual one.
        self._language = langcodes.Language.get(code).prefer_macrolanguage().language or ""
        self._strategy = DefaultStrategy()
        self._names = _DICTIONARIES.get(self._language, (self._language,))
        try:
            self._listed("a")
        except ValueError:  # simplemma lacks the language.
            self._names = ()

    def lemma(self, word: str, upos: str = "", feats: str = "") -> str:
        """The word's lemma, given its UPOS and any features where those are known.

        In a language without a dictionary, it is the word without its case.
        """
        if not self._names:
            return word if upos == "PROPN" else fold(word, self._language)
        word = normalised(word)
        lower, is_english = lower_case(word, self._language), self._language == "en"
        if not upos:
            listed = self._listed(word)
            if listed in (None, word, lower) or not (is_english and is_verb_form(lower)):
                return listed or word
            upos = "VERB"  # The dictionary has "thinke" for "thinking", and "singe" for "singing".
        if upos == "PROPN":  # A name may be inflected, but it is no form of a common word.
            listed = None if is_english else self._listed(word)
            return listed if listed and listed[0] == word[0] else word
        if upos in _UNINFLECTED:
            return lower
        if is_english:
            listed = self._listed(lower)
            if upos in ("NOUN", "ADJ") and listed == word != lower:  # such as "American"
                return word
            return english_lemma(lower, upos, feats, listed)
        # A capital tells a German noun from a verb, but not at the start of a sentence.
        return self._listed(word if upos == "NOUN" else lower) or word

    def has(self, word: str) -> bool:
        """Whether the word is a lemma in the dictionary."""
        is_member = any(self._strategy.is_dictionary_member(word, name) for name in self._names)
        return is_member and self._listed(word) == word

    def _listed(self, word: str) -> str | None:
        if not 0 < len(word) <= _LONGEST_WORD:
            return None
        return next(filter(None, (self._strategy.get_lemma(word, n) for n in self._names)), None)


@functools.cache
def lemma_dictionary(code: str) -> LemmaDictionary:
    return LemmaDictionary(code)
