"""Attaching each word to a governor, where a treebank has taught how.

The tree is never shown or stored. It tells the later decisions where phrases probably begin and
end. The moves are those of an arc-hybrid shift-reduce parser, and all sentences move in step.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.hashing import HashIndex, locate
from workbench.models.linear.layer import Layer
from workbench.models.linear.softmax import ByAnswer, add_weights
from workbench.models.linear.templates import COUNT_NAMES
from workbench.models.linear.word_table import (
    NOWHERE,
    Indices,
    Questions,
    ReadingPlan,
    TableTemplates,
    WordTable,
    ranges,
    read_features,
)
from workbench.models.pipeline.spans.columns import NUMBERS
from workbench.models.pipeline.subject.feature_matrix import PREPOSITION, SUBORDINATOR

MOVES = ("wait", "attach to the next word", "attach to the phrase before")
_SHIFT, _LEFT, _RIGHT = range(len(MOVES))
SLOTS = ("current", "next", "previous", "earlier")
"""The top of the stack, the first word not yet read, and the two phrases under the top."""

_PARENT, _LANDMARK, _MARKER = (NUMBERS[name] for name in ("parent", "landmark", "marker"))
_LEFTMOST, _LEFTMOST2, _RIGHTMOST, _RIGHTMOST2, _LEFT_COUNT, _RIGHT_COUNT = (
    NUMBERS[name]
    for name in ("leftmost", "leftmost2", "rightmost", "rightmost2", "left_count", "right_count")
)
_FIRST, _LAST, _FROM, _TO = (NUMBERS[f"phrase_{name}"] for name in ("first", "last", "from", "to"))


class Stacks(NamedTuple):
    states: Indices  # for each unfinished sentence: its top, its next word, and its end
    below: Indices  # by row: the word under it on the stack


def attach(
    table: WordTable, sentences: NDArray[np.intp], choose: Callable[[Questions, Stacks], ByAnswer]
) -> None:
    """Fill in these sentences' trees, by the moves that `choose` scores highest."""
    stacks = _start(table, sentences)
    while len(stacks.states):
        stacks = _move(table.cells, stacks, choose(_ask(stacks), stacks))


def attach_by(layer: Layer[TableTemplates], table: WordTable, sentences: NDArray[np.intp]) -> None:
    """The same by the layer's weights, without a return to Python after each move."""
    _attach(table.cells, _start(table, sentences), layer.templates.plan, layer.index, layer.weights)


def _start(table: WordTable, sentences: NDArray[np.intp]) -> Stacks:
    firsts, ends = table.firsts[sentences], table.ends[sentences]
    rows = ranges(firsts, ends)
    if (table["parent"][firsts] != NOWHERE).any():  # Training attaches the same words again.
        table.cells[_LEFT_COUNT : _RIGHT_COUNT + 1, rows] = 0
        table.cells[_PARENT : _MARKER + 1, rows] = NOWHERE
    table.cells[_FIRST : _TO + 1, rows] = rows
    return Stacks(
        np.column_stack([firsts, firsts + 1, ends]), np.full_like(table.sentences, NOWHERE)
    )


@kernel
def _attach(
    cells: Indices,
    stacks: Stacks,
    plan: ReadingPlan,
    index: HashIndex,
    weights: NDArray[np.float32],
) -> None:
    every_output = np.empty((0, 0), np.uint16)  # `EVERY_OUTPUT` would be read-only in a kernel.
    while len(stacks.states):
        slots, options, priors = _ask(stacks)
        inputs = locate(index, read_features(cells, slots, plan), options[:-1])
        stacks = _move(cells, stacks, add_weights(weights, inputs, priors, every_output))


@kernel
def _ask(stacks: Stacks) -> Questions:
    states, below = stacks
    slots = np.empty((len(SLOTS), len(states)), np.int32)
    priors = np.empty((len(states), len(MOVES)), np.float32)
    for place in range(len(states)):
        top, ahead, end = states[place, 0], states[place, 1], states[place, 2]
        slots[0, place], slots[1, place] = top, ahead
        slots[2, place], slots[3, place] = below[top], below[below[top]]
        priors[place, _SHIFT] = 0 if ahead < end else -np.inf
        # The last word left is attached to the sentence's end, and so is the root.
        priors[place, _LEFT] = 0 if ahead < end or below[top] == NOWHERE else -np.inf
        priors[place, _RIGHT] = -np.inf if below[top] == NOWHERE else 0
    return Questions(slots, np.arange(len(states) + 1), priors)


@kernel
def _move(cells: Indices, stacks: Stacks, scores: ByAnswer) -> Stacks:
    """The states after each one's best move, less those of the sentences that are finished."""
    states, below = stacks
    after, count = np.empty_like(states), 0
    for place in range(len(states)):
        top, ahead, end, move = states[place, 0], states[place, 1], states[place, 2], _SHIFT
        for other in (_LEFT, _RIGHT):
            if scores[place, other] > scores[place, move]:
                move = other
        if move != _SHIFT:
            governor = cells[_PARENT, top] = ahead if move == _LEFT else below[top]
            if governor < end:
                _add_dependant(cells, governor, top)
            top = below[top]
        if ahead < end and (move == _SHIFT or top == NOWHERE):
            below[ahead], top, ahead = top, ahead, ahead + 1
        after[count, 0], after[count, 1], after[count, 2] = top, ahead, end
        count += top != NOWHERE
    return Stacks(after[:count], below)


@inner
def _add_dependant(cells: Indices, governor: int, word: int) -> None:
    if word < governor:
        outer, second, count, edge, head = _LEFTMOST, _LEFTMOST2, _LEFT_COUNT, _FIRST, _FROM
    else:
        outer, second, count, edge, head = _RIGHTMOST, _RIGHTMOST2, _RIGHT_COUNT, _LAST, _TO
    cells[second, governor], cells[outer, governor] = cells[outer, governor], word
    cells[count, governor] = min(cells[count, governor] + 1, len(COUNT_NAMES) - 1)
    cells[edge, governor] = cells[edge, word]
    cells[head, cells[edge, word]] = governor
    if cells[_LANDMARK, word] in (PREPOSITION, SUBORDINATOR):
        cells[_MARKER, governor] = word


@kernel
def best_moves(parents: Indices, stacks: Stacks, priors: ByAnswer) -> NDArray[np.bool_]:
    """The moves that lose the fewest links to the right `parents` (Goldberg and Nivre's oracle)."""
    states, below = stacks
    best = np.empty(priors.shape, np.bool_)
    for place in range(len(states)):
        top, ahead, end = states[place, 0], states[place, 1], states[place, 2]
        orphans = waiting = 0
        for word in range(ahead, end):
            orphans += parents[word] == top
        word = top
        while word != NOWHERE:
            waiting += (parents[word] == ahead) + (word != top and parents[ahead] == word)
            word = below[word]
        shift = waiting - priors[place, _SHIFT]
        left = orphans + (parents[top] > ahead or parents[top] == below[top]) - priors[place, _LEFT]
        right = orphans + (parents[top] >= ahead) - priors[place, _RIGHT]
        least = min(shift, left, right)
        best[place, _SHIFT], best[place, _LEFT] = shift == least, left == least
        best[place, _RIGHT] = right == least
    return best
