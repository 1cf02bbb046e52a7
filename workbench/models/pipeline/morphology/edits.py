"""The edit that turns a word into its lemma, in a form that can be applied to other words."""

import difflib
import os
from typing import NamedTuple

_LONGEST_COMPARED = 60
_SURE_STEM = 3  # With so many first letters in common, no better match is sought.


class Edit(NamedTuple):
    """It exchanges the letters before and after a stem. All its texts are in lower case."""

    old_prefix: str = ""
    new_prefix: str = ""
    old_suffix: str = ""
    new_suffix: str = ""

    @classmethod
    def between(cls, word: str, lemma: str) -> "Edit":
        """The stem is the longest run of letters that the two share."""
        first = second = 0
        size = len(os.path.commonprefix((word, lemma)))  # noqa: RUF071
        if size < min(_SURE_STEM, len(word), len(lemma)) and len(word) <= _LONGEST_COMPARED:
            longest = difflib.SequenceMatcher(None, word, lemma).find_longest_match()
            if longest.size > size + 1:
                first, second, size = longest
        return cls(word[:first], lemma[:second], word[first + size :], lemma[second + size :])

    def fits(self, word: str) -> bool:
        has_stem = len(word) > len(self.old_prefix) + len(self.old_suffix)
        return has_stem and word.startswith(self.old_prefix) and word.endswith(self.old_suffix)

    def apply(self, word: str) -> str:
        stem = word[len(self.old_prefix) : len(word) - len(self.old_suffix)]
        return self.new_prefix + stem + self.new_suffix

    def __str__(self) -> str:
        old, new = f"{self.old_prefix}…{self.old_suffix}", f"{self.new_prefix}…{self.new_suffix}"
        return "none" if old == new else f"{old} → {new}"
