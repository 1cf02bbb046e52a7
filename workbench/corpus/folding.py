"""Comparing words without regard to case, or to how accents and apostrophes are encoded."""

import re
import unicodedata

_DOTLESS_I_LANGUAGES = frozenset(("tr", "az", "crh", "gag", "kk", "tt"))
_BASE_LETTERS = str.maketrans(  # Unicode does not decompose these.
    dict(zip("ıłŁøØđĐħĦœŒæÆ", [*"ilLoOdDhH", "oe", "Oe", "ae", "Ae"], strict=True))
)
# An opening quote or an accent is an apostrophe only inside a word.
_APOSTROPHES = re.compile(r"[’ʼ＇]|(?<=\w)[‘´`](?=\w)")


def normalised(text: str) -> str:
    """The text with its accents composed, and with one kind of apostrophe. Case is kept."""
    return text if text.isascii() and "`" not in text else _APOSTROPHES.sub("'", composed(text))


def fold(text: str, language: str = "") -> str:
    """The text in the form in which it is searched and counted: normalised, and without case."""
    return fold_case(normalised(text), language)


def fold_case(text: str, language: str = "") -> str:
    """The text without its case: `Straße` and `STRASSE` give `strasse`.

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
