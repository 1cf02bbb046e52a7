"""The places at which ICU breaks a text into words or sentences."""

import itertools
from typing import Literal


def icu_breaks(text: str, code: str, unit: Literal["word", "sentence"]) -> list[int]:
    """The offsets at which the units begin and end, from 0 to the text's length.

    Spaces and marks count as words.
    """
    import icu

    breakers = icu.BreakIterator
    create = breakers.createWordInstance if unit == "word" else breakers.createSentenceInstance
    breaker, utf16 = create(icu.Locale(code)), icu.UnicodeString(text)
    breaker.setText(utf16)
    breaks = [0, *breaker]
    if len(utf16) == len(text):
        return breaks
    # ICU counts UTF-16 units, of which an emoji or a rare character takes two.
    lengths = (utf16.countChar32(start, end - start) for start, end in itertools.pairwise(breaks))
    return list(itertools.accumulate(lengths, initial=0))
