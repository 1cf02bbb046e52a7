"""Tags for a word that was never counted, learned from the words that were rarely counted."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

from workbench.corpus.tagset import Tagset
from workbench.corpus.tokens import has_letter_or_digit
from workbench.lexicon.tallies import Counts, Tags, retallied

_RARE = 3
_LONGEST_SUFFIX = 3
_BACK_OFF = 4.0  # how many words the shorter suffix is worth beside the longer
_NEGLIGIBLE = 0.002
_LISTED_SHARE = 0.15  # spread evenly over the tags that the word list gives

Signature: TypeAlias = tuple[str, tuple[str, ...], str]
"""A word's shape, its tags in the word list, and its last letters."""


class Guesser:
    def __init__(
        self,
        tagset: Tagset,
        counts: Counts,
        listed: Mapping[str, tuple[str, ...]],
        like: "Guesser | None" = None,
        marks: Collection[str] = (),
    ) -> None:
        """It is made sooner given one `like` it, with the same word list and similar counts.

        `marks` are the tags that a punctuation mark starts out with, if not the open ones.
        """
        open_tags = sorted(tagset.fine_members("open")) or tagset.fine_names
        self._start = dict.fromkeys(open_tags, 1 / len(open_tags))
        self._start_of_marks = {tag: 1 / len(marks) for tag in sorted(marks)} or self._start
        self._shares_by_signature: dict[Signature, dict[str, float]] = {}
        self._counts, self._listed = counts, listed
        tally, old = (like._tags_by_ending, like._counts) if like else ({}, {})
        # Many words share their longest ending, so the shorter ones are summed from those sums.
        self._tags_by_ending: Mapping[Signature, Tags] = retallied(
            tally, old, counts, self._rare_entry
        )
        self._tags_by_signature: Mapping[Signature, Tags] = retallied(
            like._tags_by_signature if like else {}, tally, self._tags_by_ending, _shortenings
        )

    def guess(self, word: str, listed: tuple[str, ...]) -> dict[str, float]:
        """Shares of fine tags, given those that the word list has for the word."""
        shares = self._shares(signature_of(word, listed)).copy()
        for tag in listed:
            shares[tag] = shares.get(tag, 0.0) + _LISTED_SHARE / len(listed)
        return shares

    def _rare_entry(self, word: str, tags: Tags) -> list[tuple[Signature, Tags]]:
        """A rare word's signature, with each of its tags counted once. Other words give none."""
        if sum(tags.values()) > _RARE:
            return []
        return [(signature_of(word, self._listed.get(word.lower(), ())), dict.fromkeys(tags, 1))]

    def _shares(self, signature: Signature) -> dict[str, float]:
        """The tag shares of rare words with this signature, smoothed by a shorter suffix's."""
        if (known := self._shares_by_signature.get(signature)) is not None:
            return known
        shape, listed, suffix = signature
        if suffix:
            back_off = self._shares((shape, listed, suffix[1:]))
        elif listed:
            back_off = dict.fromkeys(listed, 1 / len(listed))
        else:
            back_off = self._start_of_marks if shape == "marks" else self._start
        if (tally := self._tags_by_signature.get(signature)) is None:
            return back_off
        total = sum(tally.values()) + _BACK_OFF
        shares = self._shares_by_signature[signature] = {
            tag: share
            for tag in {**back_off, **tally}
            if (share := (tally.get(tag, 0) + _BACK_OFF * back_off.get(tag, 0.0)) / total)
            > _NEGLIGIBLE
        }
        return shares


def _shortenings(signature: Signature, tags: Tags) -> list[tuple[Signature, Tags]]:
    shape, listed, suffix = signature
    return [((shape, listed, suffix[cut:]), tags) for cut in range(len(suffix) + 1)]


def signature_of(word: str, listed: tuple[str, ...]) -> Signature:
    is_letters = word.isalpha()
    if not is_letters and any(map(str.isdigit, word)):
        shape = "mixed" if any(map(str.isalpha, word)) else "digits"
    elif is_letters or has_letter_or_digit(word):
        shape = "lower" if word[0].islower() else "upper" if word.isupper() else "title"
    else:
        shape = "marks"
    return shape, listed, word[-_LONGEST_SUFFIX:].lower()
