"""Sums over a lexicon's counts. Training makes many lexicons that differ in a few words, so the
sums of one are worked out from those of another."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeAlias, TypeVar

TallyKey = TypeVar("TallyKey", bound=Hashable)
Counted = TypeVar("Counted", bound=Hashable)
Tags: TypeAlias = Mapping[str, int]
Counts: TypeAlias = Mapping[str, Tags]


def retallied(
    tally: Mapping[TallyKey, Tags],
    old: Mapping[Counted, Tags],
    new: Mapping[Counted, Tags],
    entries: Callable[[Counted, Tags], Iterable[tuple[TallyKey, Tags]]],
) -> dict[TallyKey, Tags]:
    """The sums of every word's `entries` in the `new` counts, given their `tally` in the `old`."""
    changed: dict[TallyKey, dict[str, int]] = {}
    for counts, others, sign in (new, old, 1), (old, new, -1):
        # A recount leaves the words that it does not touch as the same objects.
        for word in [word for word, tags in counts.items() if others.get(word) is not tags]:
            for key, amounts in entries(word, counts[word]):
                if (sums := changed.get(key)) is None:
                    if key not in tally:  # as most are, when a lexicon is first summed
                        changed[key] = dict(amounts)
                        continue
                    sums = changed[key] = dict(tally.get(key, ()))
                for tag, amount in amounts.items():
                    if total := sums.get(tag, 0) + sign * amount:
                        sums[tag] = total
                    else:
                        sums.pop(tag, None)
    result = {**tally, **changed}
    for key in [key for key, sums in changed.items() if not sums]:
        del result[key]
    return result
