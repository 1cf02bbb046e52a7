"""Tokens written between spaces, as `word` or `word/TAG`. A backslash protects a character."""

import functools
import re

NO_TAG = "_"
PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_SPECIAL = re.compile(r"[\\\[\]{}\s]|^#")
_ESCAPE = re.compile(r"\\([\\\[\]{}\s#/*])")
_TOKEN = re.compile(r"(?:\\.|\S)+")


@functools.lru_cache(100_000)
def escape(word: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", word)


def unescape(token: str) -> str:
    return _ESCAPE.sub(r"\1", token) if "\\" in token else token


def split(line: str) -> list[str]:
    return _TOKEN.findall(line) if "\\" in line else line.split()


def word_and_tag(token: str, separator: str = "/") -> tuple[str, str | None]:
    """Split at the last separator that has something on both sides. The tag may be `NO_TAG`."""
    cut = token.rfind(separator, 1, -1)
    return (unescape(token), None) if cut < 0 else (unescape(token[:cut]), token[cut + 1 :])
