"""The spans that a label may not have in a sentence whose tags are settled."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.rule import Ban, FoldedAnalysis


def forbidden_spans(bans: Iterable[Ban], analysis: FoldedAnalysis) -> NDArray[np.bool_]:
    """By first word and end: whether a span there would break one of the bans."""
    words = len(analysis.tags)
    forbidden = np.zeros((words + 1, words + 1), np.bool_)
    for ban in bans:
        for start in range(words + 1):
            if (spans := _spans(ban, analysis, start)) is not None:
                forbidden[spans] = True
    return forbidden


def _spans(
    ban: Ban, analysis: FoldedAnalysis, start: int
) -> tuple[int | slice, int | slice] | None:
    """The firsts and the ends of the spans in which the ban matches from that word on."""
    end, hypertags = start, dict[str, int]()
    for slot in ban.slots:
        if START in slot.symbols:
            if start:
                return None
        elif slot.symbols & {OPEN, CLOSE}:
            (hypertag,) = slot.symbols
            if hypertag in hypertags or CLOSE in hypertags:  # No string has them in that order.
                return None
            hypertags[hypertag] = end
        elif end < len(analysis.tags) and analysis.fits(slot, end):
            end += 1
        else:
            return None
    if OPEN not in hypertags and START in ban.slots[0].symbols:
        return None
    # A hypertag that the ban does not name must not come between its symbols.
    return hypertags.get(OPEN, slice(start + 1)), hypertags.get(CLOSE, slice(end, None))
