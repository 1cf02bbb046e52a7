"""Lemmas for words whose file gave none."""

from collections.abc import Sequence

from workbench.corpus.folding import fold

# simplemma's dictionaries, where they do not go by the language's own code.
_DICTIONARIES = {
    **dict.fromkeys(("bs", "hr", "sr"), ("hbs",)),
    "fil": ("tl",),
    "no": ("nb", "nn"),
}


def lemmatise(words: Sequence[str], code: str) -> list[str]:
    """The words' lemmas by simplemma or, in a language that it lacks, the words without case."""
    import langcodes
    from simplemma import Lemmatizer

    # This drops region and script, and turns a code such as sh or ekk into the usual one.
    language = langcodes.Language.get(code).prefer_macrolanguage().language or ""
    lemmatiser, dictionaries = Lemmatizer(), _DICTIONARIES.get(language, (language,))
    try:
        return [lemmatiser.lemmatize(word, dictionaries) for word in words]
    except ValueError:
        return [fold(word, code) for word in words]
