"""Which way text runs."""

import unicodedata
from collections.abc import Sequence


def is_right_to_left(words: Sequence[str]) -> bool:
    """Whether most of the words run right to left. Hebrew may well begin with a Latin name."""
    return sum(map(direction_of, words[:40])) < 0


def direction_of(word: str) -> int:
    """1 if its first letter runs from the left, -1 if from the right, and 0 if it has none."""
    kinds = map(unicodedata.bidirectional, word)
    return next((1 if kind == "L" else -1 for kind in kinds if kind in ("L", "R", "AL")), 0)


def isolated(text: str) -> str:
    """For quoting in an English sentence, whose numbers right-to-left text would draw into it."""
    return f"\u2067{text}\u2069" if is_right_to_left(text.split()) else text


def with_quotes_isolated(message: str) -> str:
    """With right-to-left quotations isolated, so that they do not reorder the words round them."""
    if all(direction_of(letter) >= 0 for letter in message):
        return message
    return "\u200e" + message.replace("“", "“\u2068").replace("”", "\u2069”")
