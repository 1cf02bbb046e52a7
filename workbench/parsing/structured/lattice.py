"""The best path for each of the best placements of subject and head, by dynamic programming.

A path has a node for the start, one for each word, and one for the sentence's end.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.grammar.rules import MAX_SEMI_LOCAL_RULES
from workbench.parsing.structured.sheet import FINITE, NONFINITE, OPTIONS, TAGS
from workbench.parsing.structured.states import (
    CLOSES,
    CONSTITUENT_OF,
    FOLLOWERS,
    GAP,
    HEAD,
    LACKS,
    MEMORIES,
    OPENS,
    PARTS,
    START,
    VERB,
    Grammar,
    event_between,
    move_links,
    remember,
    symbol_links,
)

PART, MEMORY, PENDING, OPTION, TAG, PRIOR, _SLOT, _FIELDS = range(8)
"""A node's fields. The prior is the symbol before its tag."""

_STATES = 2**MAX_SEMI_LOCAL_RULES * PARTS * len(MEMORIES) * OPTIONS
_NODES_A_WORD = 48  # to begin with
_EDGES_A_NODE = 3
_MOVES = OPTIONS * FOLLOWERS.shape[1]
_BITS = 12  # of each word number in a packed placement


class Scores(NamedTuple):
    """What each word adds to a path. Minus infinity forbids."""

    tags: NDArray[np.float32]  # by word and option
    roles: NDArray[np.float32]  # by word and role


class Paths(NamedTuple):
    scores: NDArray[np.float64]
    placements: NDArray[np.int64]  # first, end and head; all -1 for no subject
    nodes: NDArray[np.int32]  # by path, step and field


class _Lattice(NamedTuple):
    nodes: NDArray[np.int32]
    best: NDArray[np.float64]  # of the paths that reach each node
    edges: NDArray[np.int32]  # source, target and word
    gains: NDArray[np.float32]
    last: int  # the first of the nodes that end a path


@kernel
def best_paths(
    grammar: Grammar,
    tuples: NDArray[np.float32],
    rows: NDArray[np.uint16],
    scores: Scores,
    count: int,
    margin: float,
) -> Paths:
    """Up to `count` paths within `margin` of the best. `rows` ends with a blank one."""
    room = _NODES_A_WORD * len(rows) + _MOVES
    while True:
        lattice = _forward(grammar, tuples, rows, scores, room)
        if lattice.last >= 0:
            return _backward(lattice, len(rows), count, margin)
        room *= 4


@kernel
def hypertag_of(event: int, symbols: int) -> int:
    """The symbol that an event writes, or -1. Symbols end with `<`, `[`, `]` and the edge."""
    return symbols - 3 if event == OPENS else symbols - 2 if event == CLOSES else -1


@kernel
def _forward(
    grammar: Grammar,
    tuples: NDArray[np.float32],
    rows: NDArray[np.uint16],
    scores: Scores,
    room: int,
) -> _Lattice:
    """Every node that can be reached. This is the parser's hottest loop, so it is all in one."""
    symbol_of, landmarks, opens, closes, banned = grammar
    tag_scores, role_scores = scores
    symbols, tags = len(banned), len(symbol_of)
    nodes, best = np.empty((room, _FIELDS), np.int32), np.empty(room)
    edges = np.empty((_EDGES_A_NODE * room, 3), np.int32)
    gains = np.empty(len(edges), np.float32)
    # Never cleared: an entry counts only if its node points back to it.
    node_in = np.empty(_STATES * symbols, np.int32)
    for field in range(_FIELDS):
        nodes[0, field] = 0
    nodes[0, PART], nodes[0, PRIOR], best[0] = START, symbols - 4, 0.0
    first, made, joined = 0, 1, 0
    for word in range(len(rows)):
        end = made
        for option in range(OPTIONS):
            if tag_scores[word, option] == -np.inf:
                continue
            tag = np.int64(rows[word, TAGS + option])
            symbol, landmark = symbol_of[tag], landmarks[tag]
            for node in range(first, end):
                if made + _MOVES > room or joined + _MOVES > len(edges):
                    return _Lattice(nodes, best, edges, gains, -1)
                part, last_tag = np.int64(nodes[node, PART]), np.int64(nodes[node, TAG])
                for choice in range(FOLLOWERS.shape[1]):
                    follower = FOLLOWERS[part, choice]
                    if follower < 0:
                        break
                    if follower == GAP and FINITE <= landmark <= NONFINITE:
                        follower = VERB
                    memory, pending = np.int64(nodes[node, MEMORY]), np.int64(nodes[node, PENDING])
                    one = np.int64(nodes[node, PRIOR])
                    two = symbol_of[last_tag] if word else one
                    a, b = move_links(symbols, tags, part, memory, last_tag, follower, tag)
                    gain = tag_scores[word, option] + role_scores[word, follower]
                    gain += tuples[a] + tuples[b]
                    event = event_between(part, follower)
                    if event:
                        gain += role_scores[word, event]
                        memory = 0
                        if event != LACKS:
                            hypertag = hypertag_of(event, symbols)
                            if pending or banned[one, two, hypertag]:
                                continue
                            a, b, c = symbol_links(
                                symbols, CONSTITUENT_OF[part], one, two, hypertag
                            )
                            gain += tuples[a] + tuples[b] + tuples[c]
                            one, two = two, hypertag
                    if gain == -np.inf or banned[one, two, symbol]:
                        continue
                    a, b, c = symbol_links(symbols, CONSTITUENT_OF[follower], one, two, symbol)
                    gain += tuples[a] + tuples[b] + tuples[c]
                    if follower < GAP:
                        pending = pending & ~closes[tag] | opens[tag]
                    memory = 0 if follower == VERB else remember(memory, landmark)
                    state = (pending * PARTS + follower) * len(MEMORIES) + memory
                    slot = (state * OPTIONS + option) * symbols + two
                    target = np.int64(node_in[slot])
                    if not (end <= target < made and nodes[target, _SLOT] == slot):
                        target, made = made, made + 1
                        node_in[slot], best[target] = target, -np.inf
                        nodes[target, PART], nodes[target, MEMORY] = follower, memory
                        nodes[target, PENDING], nodes[target, OPTION] = pending, option
                        nodes[target, TAG], nodes[target, PRIOR] = tag, two
                        nodes[target, _SLOT] = slot
                    edges[joined, 0], edges[joined, 1], edges[joined, 2] = node, target, word
                    gains[joined] = gain
                    best[target] = max(best[target], best[node] + gains[joined])
                    joined += 1
        first = end
    return _Lattice(nodes[:made], best[:made], edges[:joined], gains, first)


@kernel
def _backward(lattice: _Lattice, steps: int, count: int, margin: float) -> Paths:
    """Each node keeps its best few endings, no two of which place the subject alike."""
    nodes, best, edges, gains, last = lattice
    kept = np.zeros(len(nodes), np.int64)
    totals = np.empty(len(nodes) * count)
    placed, onward = np.empty(len(totals), np.int64), np.empty(len(totals), np.int64)
    floor = -np.inf
    for node in range(last, len(nodes)):
        kept[node], totals[node * count], placed[node * count] = 1, 0.0, 0
        floor = max(floor, best[node] - margin - 1e-6)
    for edge in range(len(edges) - 1, -1, -1):
        source, target, word = edges[edge, 0], edges[edge, 1], np.int64(edges[edge, 2])
        for ending in range(target * count, target * count + kept[target]):
            total = totals[ending] + gains[edge]
            if best[source] + total < floor:
                break
            event = event_between(np.int64(nodes[source, PART]), np.int64(nodes[target, PART]))
            marks = (event == OPENS) | (event == CLOSES) << _BITS
            marks |= (nodes[target, PART] == HEAD) << 2 * _BITS
            placement = placed[ending] | marks * (word + 1)
            # Take the place of the same placement, or a free one, or that of the worst.
            top = place = source * count
            while place < top + kept[source] and placed[place] != placement:
                place += 1
            if place == top + kept[source] and kept[source] < count:
                kept[source] += 1
            else:
                place = min(place, top + count - 1)
                if total <= totals[place]:
                    continue
            while place > top and totals[place - 1] < total:
                totals[place], placed[place] = totals[place - 1], placed[place - 1]
                onward[place] = onward[place - 1]
                place -= 1
            totals[place], placed[place], onward[place] = total, placement, ending
    placements = np.empty((kept[0], 3), np.int64)
    paths = np.empty((kept[0], steps + 1, _FIELDS), np.int32)
    for path in range(kept[0]):
        for mark in range(3):
            placements[path, mark] = (placed[path] >> mark * _BITS & 2**_BITS - 1) - 1
        ending = path
        for step in range(steps + 1):
            for field in range(_FIELDS):
                paths[path, step, field] = nodes[ending // count, field]
            ending = onward[ending]
    return Paths(totals[: kept[0]], placements, paths)


@kernel
def tuple_links(grammar: Grammar, path: NDArray[np.int32]) -> NDArray[np.int64]:
    """The dense weights that a path reads, as often as it reads them."""
    symbols, tags = len(grammar.banned), len(grammar.symbols)
    found, count = np.empty(5 * len(path) + 6, np.int64), 0
    one = two = symbols - 4
    for step in range(1, len(path)):
        part, memory = np.int64(path[step - 1, PART]), np.int64(path[step - 1, MEMORY])
        follower, tag = np.int64(path[step, PART]), np.int64(path[step, TAG])
        last_tag = np.int64(path[step - 1, TAG])
        for link in move_links(symbols, tags, part, memory, last_tag, follower, tag):
            found[count], count = link, count + 1
        hypertag = hypertag_of(event_between(part, follower), symbols)
        for where, symbol in ((part, hypertag), (follower, grammar.symbols[tag])):
            if symbol >= 0:
                for link in symbol_links(symbols, CONSTITUENT_OF[where], one, two, symbol):
                    found[count], count = link, count + 1
                one, two = two, symbol
    return found[:count]
