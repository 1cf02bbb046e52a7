"""Tags for a word that was never counted, learned from the words that were rarely counted."""

from collections.abc import Iterator, Mapping

from workbench.corpus.tagset import Tagset

_RARE = 3
_LONGEST_SUFFIX = 3
_BACK_OFF = 4.0  # how many words the vaguer clue is worth beside the sharper one
_NEGLIGIBLE = 0.002
_LISTED_SHARE = 0.15  # spread evenly over the tags that the word list gives


class Guesser:
    def __init__(
        self,
        tagset: Tagset,
        counts: Mapping[str, Mapping[str, int]],
        listed: Mapping[str, tuple[str, ...]],
    ) -> None:
        open_tags = sorted(tagset.fine_members("open")) or tagset.fine_names
        self._start = dict.fromkeys(open_tags, 1 / len(open_tags))
        self._tags_by_clue: dict[tuple[object, ...], dict[str, int]] = {}
        for word, tags in counts.items():
            if sum(tags.values()) <= _RARE:
                for clue in _clues(word, listed.get(word.lower(), ())):
                    tally = self._tags_by_clue.setdefault(clue, {})
                    for tag in tags:
                        tally[tag] = tally.get(tag, 0) + 1

    def guess(self, word: str, listed: tuple[str, ...]) -> dict[str, float]:
        """Shares of fine tags, given those that the word list has for the word."""
        shares = dict.fromkeys(listed, 1 / len(listed)) if listed else self._start
        for clue in _clues(word, listed):
            if (tally := self._tags_by_clue.get(clue)) is None:
                break
            total = sum(tally.values()) + _BACK_OFF
            shares = {
                tag: share
                for tag in shares | tally
                if (share := (tally.get(tag, 0) + _BACK_OFF * shares.get(tag, 0.0)) / total)
                > _NEGLIGIBLE
            }
        return shares | {tag: shares.get(tag, 0.0) + _LISTED_SHARE / len(listed) for tag in listed}


def _clues(word: str, listed: tuple[str, ...]) -> Iterator[tuple[object, ...]]:
    """What can be told of the word, from the vaguest to the sharpest."""
    if not any(map(str.isalnum, word)):
        shape = "marks"
    elif any(map(str.isdigit, word)):
        shape = "mixed" if any(map(str.isalpha, word)) else "digits"
    else:
        shape = "lower" if word[0].islower() else "upper" if word.isupper() else "title"
    yield shape, listed
    for length in range(1, min(len(word), _LONGEST_SUFFIX) + 1):
        yield shape, listed, word[-length:].lower()
