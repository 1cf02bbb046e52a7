"""Characters as kinds: capitals, small letters, digits, and each script's letters."""

import re
import unicodedata

from workbench.corpus.scripts import UNSPACED, is_attached

CAPITAL, SMALL, CASELESS, DIGIT, ATTACHED = "A", "a", "b", "0", "m"
_RUN = re.compile(r"(.)\1+")
_DIGITS = re.compile(r"\d")


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        kind = self[code] = _kind(chr(code))
        return kind


def _kind(character: str) -> str:
    if character.isspace():
        return " "
    if is_attached(character):
        return ATTACHED
    if character.isdecimal():
        return DIGIT
    if not character.isalpha():
        return character
    if UNSPACED.match(character):
        name = unicodedata.name(character, "")
        return "h" if name.startswith("HIRAGANA") else "k" if "KATAKANA" in name else "z"
    return CAPITAL if character.isupper() else SMALL if character.islower() else CASELESS


_KINDS = _Kinds()


def kinds(text: str) -> str:
    """A character for each of the text's. Punctuation and symbols stand for themselves."""
    return text.translate(_KINDS)


def shape(text: str) -> str:
    """`Dr.` is `Aa.`, and `1984` is `0`."""
    return _RUN.sub(r"\1", kinds(text))[:6]


def generalised(text: str) -> str:
    """The text in lower case, with every digit as 0 and one kind of apostrophe, and as long."""
    return _DIGITS.sub("0", text.replace("İ", "i").replace("’", "'").lower())
