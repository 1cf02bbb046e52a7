"""Comparing words without regard to case, or to how their accents are encoded."""

import unicodedata

_DOTLESS_I_LANGUAGES = frozenset(("tr", "az", "crh", "gag", "kk", "tt"))


def fold(text: str, language: str = "") -> str:
    """The text in the form in which it is compared: `Straße` and `STRASSE` give `strasse`.

    `language` is a BCP 47 code. In Turkish and its like, `I` is the capital of `ı`, not of `i`.
    """
    if "I" in text and language.partition("-")[0] in _DOTLESS_I_LANGUAGES:
        text = composed(text).replace("I", "ı")
    if text.isascii():
        return text.lower()
    # Unicode folds İ to i and a combining dot, which nobody types.
    return composed(unicodedata.normalize("NFD", text).casefold().replace("i\u0307", "i"))


def composed(text: str) -> str:
    """The text with each letter and its accents as one character, where Unicode has one."""
    return unicodedata.normalize("NFC", text)
