"""Comparing words without regard to case, or to how their accents are encoded."""

import unicodedata

_DOTLESS_I_LANGUAGES = frozenset(("tr", "az", "crh", "gag", "kk", "tt"))
_BASE_LETTERS = str.maketrans("ıłŁøØđĐħĦ", "ilLoOdDhH")  # Unicode does not decompose these.


def fold(text: str, language: str = "") -> str:
    """The text in the form in which it is compared: `Straße` and `STRASSE` give `strasse`.

    `language` is a BCP 47 code. In Turkish and its like, `I` is the capital of `ı`, not of `i`.
    """
    if text.isascii() and "I" not in text:  # So common that it is worth a short cut.
        return text.lower()
    lower = lower_case(text, language)
    return lower if lower.isascii() else composed(unicodedata.normalize("NFD", lower).casefold())


def lower_case(text: str, language: str = "") -> str:
    """The text in small letters, spelled as a dictionary would: `straße`, `λόγος`, `ışık`."""
    if "I" in text and language.partition("-")[0] in _DOTLESS_I_LANGUAGES:
        text = composed(text).replace("I", "ı")
    # Unicode lowers İ to i and a combining dot, which nobody types.
    return text.lower() if text.isascii() else composed(text.lower().replace("i\u0307", "i"))


def unaccented(text: str) -> str:
    """The text as it is typed without accents: `Zoë` gives `Zoe`, and `łódź` gives `lodz`."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text).translate(_BASE_LETTERS)
    return composed("".join(letter for letter in letters if not unicodedata.combining(letter)))


def composed(text: str) -> str:
    """The text with each letter and its accents as one character, where Unicode has one."""
    return unicodedata.normalize("NFC", text)
