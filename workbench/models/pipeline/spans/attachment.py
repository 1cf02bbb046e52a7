"""A first attachment of each word to a governor, where a treebank has taught how.

It tells the spans where phrases probably begin and end, and guides the tree. The moves are those
of an arc-hybrid shift-reduce parser with a beam, and several sentences move in step. Each
hypothesis has a lane: its own copy of the sentence's rows, in which templates read its arcs.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.hashing import HashIndex, locate
from workbench.models.linear.layer import Layer
from workbench.models.linear.softmax import ByAnswer, add_weights
from workbench.models.linear.word_table import (
    NOWHERE,
    PADDING,
    Indices,
    Pointer,
    ReadingPlan,
    TableTemplates,
    WordTable,
    read_features,
)
from workbench.models.pipeline.spans.columns import COLUMNS, NUMBERS
from workbench.models.pipeline.spans.phrases import (
    BELOW,
    LEFTMOST,
    PARENT,
    RIGHTMOST,
    TREE_COLUMNS,
    add_dependant,
    clear,
)

MOVES = ("wait", "attach to the next word", "attach to the phrase before")
SHIFT, LEFT, RIGHT = range(len(MOVES))
SLOTS = ("current", "next", "previous", "earlier")
"""The top of the stack, the first word not yet read, and the two phrases under the top."""

WIDTH = 8
"""The most hypotheses that a newly trained net keeps of a sentence."""
MARGIN = 3.5
"""A hypothesis that is further behind the best is dropped, so an easy sentence has few."""

TOP, AHEAD, END, SENTENCE = range(4)
"""A hypothesis is the rows of its stack's top, next word and lane's end, and its sentence."""
_TOGETHER = 250  # sentences that move in step
_FOR_MARK = np.float32(100)  # taken from a hypothesis for each marked arc that it loses
_PHRASES_IN_VIEW = 3  # the next word's, and the top two of the stack
_SPREAD = 1_000_003
_IS_POINTER = np.array([isinstance(column, Pointer) for column in COLUMNS.values()])

MoveLayer: TypeAlias = Layer[TableTemplates]


class MoveWeights(NamedTuple):
    plan: ReadingPlan
    known_inputs: HashIndex
    weights: NDArray[np.float32]
    columns: NDArray[np.int64]  # those that the templates read, or that moves change
    width: int

    @classmethod
    def of(cls, layer: MoveLayer, width: int) -> "MoveWeights":
        steps, features = plan = layer.templates.plan
        read = [*steps[:, 1], *features[:, 3], *TREE_COLUMNS, NUMBERS["landmark"]]
        return cls(plan, layer.index, layer.weights, np.unique(np.clip(read, 0, None)), width)


class Lanes(NamedTuple):
    cells: Indices
    bounds: Indices  # by sentence: its first row and its end in the word table
    ends: Indices  # by sentence and lane


class Successors(NamedTuple):
    """The hypotheses of the next step. Those of a sentence are together, with the best first."""

    sources: Indices  # the hypothesis that each one continues
    moves: Indices
    scores: NDArray[np.float32]


def attach(
    weights: MoveWeights,
    table: WordTable,
    sentences: NDArray[np.intp],
    marked: Indices | None = None,
) -> None:
    """Fill in these sentences' trees, with as many of the `marked` governors as moves can give."""
    bounds = bounds_of(table, sentences[np.argsort(table.lengths[sentences])])
    for low in range(0, len(bounds), _TOGETHER):
        lanes, states = start(weights, table.cells, bounds[low : low + _TOGETHER])
        totals = np.zeros(len(states), np.float32)
        while len(states):
            _, _, scores = score_moves(weights, lanes, states, totals)
            if marked is not None:
                scores -= _FOR_MARK * lost_arcs(lanes, states, scores, marked)
            successors = best_successors(states, scores, weights.width, MARGIN)
            states = advance(lanes, states, successors)
            survivors = _survivors(lanes, states, table.cells)
            states, totals = states[survivors], successors.scores[survivors]


def bounds_of(table: WordTable, sentences: NDArray[np.intp]) -> Indices:
    return np.column_stack([table.firsts[sentences], table.ends[sentences]])


def is_finished(states: Indices) -> NDArray[np.bool_]:
    finished: NDArray[np.bool_] = (states[:, TOP] == NOWHERE) & (states[:, AHEAD] == states[:, END])
    return finished


@kernel
def _survivors(lanes: Lanes, states: Indices, cells: Indices) -> NDArray[np.int64]:
    """The hypotheses that go on. A finished sentence's best one is copied to the table's `cells`.

    Two hypotheses often differ only in a phrase that is closed. Later moves would score the same
    for both, so the worse one could never catch up, and it is dropped.
    """
    survivors, count, first = np.empty(len(states), np.int64), 0, 0
    outlooks = np.empty(len(states), np.int64)
    below, leftmost, rightmost = lanes.cells[BELOW], lanes.cells[LEFTMOST], lanes.cells[RIGHTMOST]
    for place in range(len(states)):
        word, end, sentence = states[place, AHEAD], states[place, END], states[place, SENTENCE]
        is_best = place == 0 or states[place - 1, SENTENCE] != sentence
        if states[place, TOP] == NOWHERE and word == end:
            if is_best:
                low, high = lanes.bounds[sentence, 0], lanes.bounds[sentence, 1]
                _copy(lanes.cells, end, cells, high, high - low, TREE_COLUMNS)
            continue
        # A hash of the next word and the stack, with the outer dependants of the nearest words.
        outlook = depth = 0
        while word != NOWHERE:
            outlook = outlook * _SPREAD + end - word
            for dependant in (leftmost[word], rightmost[word]):
                if dependant != NOWHERE and depth < _PHRASES_IN_VIEW:
                    outlook = outlook * _SPREAD + dependant - end
            word, depth = below[word] if depth else states[place, TOP], depth + 1
        first = rival = count if is_best else first
        while rival < count and outlooks[rival] != outlook:
            rival += 1
        if rival == count:
            survivors[count], outlooks[count], count = place, outlook, count + 1
    return survivors[:count]


@kernel
def start(weights: MoveWeights, cells: Indices, bounds: Indices) -> tuple[Lanes, Indices]:
    """The lanes of these sentences, and one hypothesis for each, with its first word read."""
    ends, row = np.empty((len(bounds), weights.width), np.int32), PADDING
    for sentence in range(len(bounds)):
        for lane in range(weights.width):
            row += PADDING + bounds[sentence, 1] - bounds[sentence, 0]
            ends[sentence, lane] = row
    lanes, states = (
        np.empty((len(cells), row + PADDING), np.int32),
        np.empty((len(bounds), 4), np.int32),
    )
    for column in weights.columns:
        lanes[column] = cells[column, NOWHERE]
    for sentence in range(len(bounds)):
        length = bounds[sentence, 1] - bounds[sentence, 0]
        for end in ends[sentence]:
            _copy(cells, bounds[sentence, 1], lanes, end, length, weights.columns)
        first = ends[sentence, 0] - length
        clear(lanes, first, first + length)
        states[sentence, TOP], states[sentence, AHEAD] = first, first + 1
        states[sentence, END], states[sentence, SENTENCE] = first + length, sentence
    return Lanes(lanes, bounds, ends), states


@inner
def score_moves(
    weights: MoveWeights, lanes: Lanes, states: Indices, totals: NDArray[np.float32]
) -> tuple[NDArray[np.uint16], NDArray[np.int32], ByAnswer]:
    """The columns of features and of inputs, and each hypothesis's total after each move."""
    slots, priors = _possible_moves(lanes, states, totals)
    every_output = np.empty((0, 0), np.uint16)  # `EVERY_OUTPUT` would be read-only in a kernel.
    values = read_features(lanes.cells, slots, weights.plan)
    inputs = locate(weights.known_inputs, values)
    return values, inputs, add_weights(weights.weights, inputs, priors, every_output)


@kernel
def _possible_moves(
    lanes: Lanes, states: Indices, totals: NDArray[np.float32]
) -> tuple[Indices, ByAnswer]:
    """The slots of each hypothesis, and its total as the prior of each move that it may make."""
    slots, below = np.empty((len(SLOTS), len(states)), np.int32), lanes.cells[BELOW]
    priors = np.empty((len(states), len(MOVES)), np.float32)
    for place in range(len(states)):
        top, ahead, end = states[place, TOP], states[place, AHEAD], states[place, END]
        slots[0, place], slots[1, place] = top, ahead
        slots[2, place], slots[3, place] = below[top], below[below[top]]
        # The last word left is attached to the sentence's end, and so is the root.
        has_governor_ahead = top != NOWHERE and (ahead < end or below[top] == NOWHERE)
        priors[place, SHIFT] = totals[place] if ahead < end else -np.inf
        priors[place, LEFT] = totals[place] if has_governor_ahead else -np.inf
        priors[place, RIGHT] = totals[place] if below[top] != NOWHERE else -np.inf
    return slots, priors


@kernel
def best_successors(states: Indices, scores: ByAnswer, width: int, margin: float) -> Successors:
    sources, moves = np.empty(scores.size, np.int32), np.empty(scores.size, np.int32)
    totals, count, first = np.empty(scores.size, np.float32), 0, 0
    for source in range(len(states)):
        if source and states[source, SENTENCE] != states[source - 1, SENTENCE]:
            while totals[count - 1] < totals[first] - margin:
                count -= 1
            first = count
        for move in range(len(MOVES)):
            total, place = scores[source, move], count
            while place > first and totals[place - 1] < total:
                sources[place], moves[place] = sources[place - 1], moves[place - 1]
                totals[place] = totals[place - 1]
                place -= 1
            sources[place], moves[place], totals[place] = source, move, total
            count = min(count + 1, first + width)
    while totals[count - 1] < totals[first] - margin:
        count -= 1
    return Successors(sources[:count], moves[:count], totals[:count])


@kernel
def advance(lanes: Lanes, states: Indices, successors: Successors) -> Indices:
    """Make the moves. A hypothesis leaves its lane to one successor, and others get a copy."""
    cells, bounds, ends = lanes
    after, is_taken = states[successors.sources], np.zeros(cells.shape[1], np.bool_)
    needs_lane = np.empty(len(after), np.bool_)
    for place in range(len(after)):
        needs_lane[place], is_taken[after[place, END]] = is_taken[after[place, END]], True
    for place in range(len(after)):
        if needs_lane[place]:
            sentence, lane, old = after[place, SENTENCE], 0, after[place, END]
            while is_taken[ends[sentence, lane]]:
                lane += 1
            new = ends[sentence, lane]
            _copy(cells, old, cells, new, bounds[sentence, 1] - bounds[sentence, 0], TREE_COLUMNS)
            is_taken[new], after[place, END] = True, new
            after[place, AHEAD] += new - old
            after[place, TOP] += (new - old) * (after[place, TOP] != NOWHERE)
    for place in range(len(after)):
        top, ahead, move = after[place, TOP], after[place, AHEAD], successors.moves[place]
        if move == SHIFT:
            cells[BELOW, ahead], after[place, TOP], after[place, AHEAD] = top, ahead, ahead + 1
        else:
            governor = cells[PARENT, top] = ahead if move == LEFT else cells[BELOW, top]
            if governor < after[place, END]:
                add_dependant(cells, governor, top)
            after[place, TOP] = cells[BELOW, top]
    return after


@kernel
def lost_arcs(lanes: Lanes, states: Indices, scores: ByAnswer, parents: Indices) -> ByAnswer:
    """How many more of the right arcs each move rules out than the best move does.

    This is Goldberg and Nivre's oracle. `parents` goes by the rows of the word table, and has
    `NOWHERE` where the governor is not known. A move that is not allowed loses one.
    """
    below, losses = lanes.cells[BELOW], np.zeros_like(scores)
    for place in range(len(states)):
        end = lanes.bounds[states[place, SENTENCE], 1]
        shift = end - states[place, END]  # from a row of the lane to that of the table
        stacked = states[place, TOP]
        top, ahead = stacked + shift, states[place, AHEAD] + shift
        if stacked != NOWHERE:
            is_under = below[stacked] != NOWHERE and parents[top] == below[stacked] + shift
            losses[place, LEFT] = parents[top] > ahead or is_under
            losses[place, RIGHT] = parents[top] >= ahead
            for word in range(ahead, end):
                losses[place, LEFT] += parents[word] == top
                losses[place, RIGHT] += parents[word] == top
        while stacked != NOWHERE:
            losses[place, SHIFT] += parents[stacked + shift] == ahead
            losses[place, SHIFT] += stacked + shift != top and parents[ahead] == stacked + shift
            stacked = below[stacked]
        least = np.inf
        for move in range(len(MOVES)):
            if scores[place, move] > -np.inf:
                least = min(least, losses[place, move])
        for move in range(len(MOVES)):
            losses[place, move] = (
                losses[place, move] - least if scores[place, move] > -np.inf else 1
            )
    return losses


@inner
def _copy(
    source: Indices,
    old_end: int,
    target: Indices,
    new_end: int,
    length: int,
    columns: NDArray[np.int64],
) -> None:
    """Copy a sentence's rows in these columns. Its pointers move with it."""
    old, new = np.uint64(old_end - length), np.uint64(new_end - length)
    for column in columns:
        shift = np.int32((new_end - old_end) * _IS_POINTER[column])
        for word in range(np.uint64(length)):
            cell = source[column, old + word]
            target[column, new + word] = cell + shift if cell != NOWHERE else cell
