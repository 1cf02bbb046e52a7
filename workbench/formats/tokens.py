"""Tokens written between spaces, as `word` or `word/TAG`. A backslash protects a character."""

import functools
import re

NO_TAG = "_"
PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SPECIAL = re.compile(r"[\\\[\]{}\s]|^#|^\*(?=x\*)")
_ESCAPE = re.compile(r"\\([\\\[\]{}\s#/*>-])")
# A stop at the end of a tag would be taken for the sentence's.
_SPECIAL_IN_TAG = re.compile(r"[\\\[\]{}/]|^_$|(?<=[^\W_])[.,;:!?]$")
_ESCAPE_IN_TAG = re.compile(r"\\([\\\[\]{}/_.,;:!?])")
_TOKEN = re.compile(r"(?:\\.|\S)+")
_PROTECTED = re.compile(r"\\[\\/]")


@functools.lru_cache(100_000)
def escape(word: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", word)


def unescape(token: str) -> str:
    return _ESCAPE.sub(r"\1", token) if "\\" in token else token


def split(line: str) -> list[str]:
    return _TOKEN.findall(line) if "\\" in line else line.split()


def escape_tag(tag: str | None) -> str:
    return _SPECIAL_IN_TAG.sub(r"\\\g<0>", tag) if tag else NO_TAG


def unescape_tag(written: str | None) -> str | None:
    return None if written in (None, NO_TAG) else _ESCAPE_IN_TAG.sub(r"\1", written or "")


def word_and_tag(token: str, separator: str = "/") -> tuple[str, str | None]:
    """Split at the last separator that has something on both sides, preferring an unprotected one.

    The tag is as written, for `unescape_tag`.
    """
    cut = _PROTECTED.sub("  ", token).rfind(separator, 1, -1) if "\\" in token else -1
    if cut < 0:
        cut = token.rfind(separator, 1, -1)
    return (unescape(token), None) if cut < 0 else (unescape(token[:cut]), token[cut + 1 :])
