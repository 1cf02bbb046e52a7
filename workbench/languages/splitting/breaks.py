"""The places at which ICU breaks a text into words or sentences."""

import itertools
from typing import Literal


def icu_breaks(text: str, code: str, unit: Literal["word", "sentence"]) -> list[int]:
    """The offsets at which the units begin and end, from 0 to the text's length.

    Spaces and marks count as words.
    """
    from icu4py.breakers import SentenceBreaker, WordBreaker

    breaker = WordBreaker if unit == "word" else SentenceBreaker
    # The breaker's own offsets count UTF-16 units, not characters.
    return list(itertools.accumulate(map(len, breaker(text, code)), initial=0))
