"""The columns of the word table that describe a tree: governors, dependants and phrases' edges."""

import numpy as np

from workbench.core.compiled import inner, kernel
from workbench.models.linear.templates import MOST_COUNTED
from workbench.models.linear.word_table import NOWHERE, Indices
from workbench.models.pipeline.spans.columns import NUMBERS
from workbench.models.pipeline.subject.feature_matrix import PREPOSITION, SUBORDINATOR

PARENT, BELOW, _LANDMARK, _MARKER = (
    NUMBERS[name] for name in ("parent", "below", "landmark", "marker")
)
LEFTMOST, _LEFTMOST2, RIGHTMOST, _RIGHTMOST2, _LEFT_COUNT, _RIGHT_COUNT = (
    NUMBERS[name]
    for name in ("leftmost", "leftmost2", "rightmost", "rightmost2", "left_count", "right_count")
)
_FIRST, _LAST, _FROM, _TO = (NUMBERS[f"phrase_{name}"] for name in ("first", "last", "from", "to"))
TREE_COLUMNS = np.arange(_LEFT_COUNT, _TO + 1)


@inner
def clear(cells: Indices, first: int, end: int) -> None:
    """Make each of these words a phrase by itself."""
    for row in range(first, end):
        cells[_LEFT_COUNT, row] = cells[_RIGHT_COUNT, row] = 0
        for column in range(PARENT, _FIRST):
            cells[column, row] = NOWHERE
        for column in range(_FIRST, _TO + 1):
            cells[column, row] = row


@inner
def add_dependant(cells: Indices, governor: int, word: int) -> None:
    """The word must have all its own dependants, and be the governor's furthest on its side."""
    if word < governor:
        outer, second, count, edge, head = LEFTMOST, _LEFTMOST2, _LEFT_COUNT, _FIRST, _FROM
    else:
        outer, second, count, edge, head = RIGHTMOST, _RIGHTMOST2, _RIGHT_COUNT, _LAST, _TO
    cells[second, governor], cells[outer, governor] = cells[outer, governor], word
    cells[count, governor] = min(cells[count, governor] + 1, MOST_COUNTED)
    cells[edge, governor] = cells[edge, word]
    cells[head, cells[edge, word]] = governor
    if cells[_LANDMARK, word] in (PREPOSITION, SUBORDINATOR):
        cells[_MARKER, governor] = word


@kernel
def describe_trees(cells: Indices, firsts: Indices, ends: Indices, parents: Indices) -> None:
    """Fill in the columns from each row's governor. A root's is its sentence's end."""
    depths = np.zeros(len(parents), np.int64)
    for sentence in range(len(firsts)):
        first, end = firsts[sentence], ends[sentence]
        clear(cells, first, end)
        for word in range(first, end):
            above = cells[PARENT, word] = parents[word]
            while above != end:
                above, depths[word] = parents[above], depths[word] + 1
        for depth in range(depths[first:end].max(), 0, -1):
            for word in range(end - 1, first - 1, -1):
                if depths[word] == depth and word < parents[word]:
                    add_dependant(cells, parents[word], word)
            for word in range(first, end):
                if depths[word] == depth and word > parents[word]:
                    add_dependant(cells, parents[word], word)
