"""One sentence's lattice as a graph, with the rules applied while it grows.

A node is a position, a constituent, the last two symbols and the pending semi-local rules.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel

MOST_CANDIDATES = 12
"""A word's further tags, which are its least likely, are left out of its strings."""

_HYPERTAG = MOST_CANDIDATES  # the slot of a symbol that is no word's candidate
_SLOTS = MOST_CANDIDATES + 1
_BEFORE, _INSIDE, _AFTER = 0, 1, 2


class Constraints(NamedTuple):
    """Rules by symbol number. The last three symbols are the start symbol and the hypertags."""

    banned: NDArray[np.bool_]  # by triple
    opens: NDArray[np.int64]  # a bit for each semi-local rule that the symbol leaves pending
    settles: NDArray[np.int64]
    longest: int  # words between the hypertags
    past: int


class Graph(NamedTuple):
    """Node 0 is the start symbol, and every edge leads to a later node."""

    symbol: NDArray[np.int32]  # by node: the symbol just written
    opened: NDArray[np.int32]  # by node: where the opening hypertag was just put, or -1
    closed: NDArray[np.int32]
    after: NDArray[np.bool_]  # by node: whether both hypertags have been written
    final: NDArray[np.bool_]
    first_edge: NDArray[np.uint32]  # by node, and one more
    target: NDArray[np.uint32]  # by edge
    triple: NDArray[np.uint32]  # by edge: the last three symbols, as one number


@kernel
def build(rules: Constraints, options: NDArray[np.int8], bounds: NDArray[np.int64]) -> Graph:
    """`options` has a row of tags for each word, padded with -1.

    `bounds` are the least and the most first word of the constituent, then of its end.
    """
    capacity = 4096
    while True:
        graph = _grow(rules, options, bounds, capacity)
        if len(graph.symbol):
            return graph
        capacity *= 4


@kernel
def _grow(
    rules: Constraints, options: NDArray[np.int8], bounds: NDArray[np.int64], capacity: int
) -> Graph:
    """The graph, or one without nodes if it has more edges than `capacity`."""
    banned, opens, settles, longest, past = rules
    words, size = len(options), len(banned)
    counted = longest if longest < words else 1  # without a limit, one word is as good as many
    pendings = opens.max() * 2 + 1

    state = np.empty((capacity, 7), np.int32)
    symbol, opened = np.empty(capacity, np.int32), np.empty(capacity, np.int32)
    closed, final = np.empty(capacity, np.int32), np.empty(capacity, np.bool_)
    first_edge, after = np.empty(capacity, np.uint32), np.empty(capacity, np.bool_)
    target, triple = np.empty(capacity, np.uint32), np.empty(capacity, np.uint32)
    # Never cleared: an entry counts only if it names a node of the next layer with that key.
    node_of_key = np.empty(
        3 * (max(counted, min(past, words)) + 1) * _SLOTS**2 * pendings, np.int32
    )

    state[0, :], symbol[0], opened[0], closed[0] = 0, size - 3, -1, -1
    state[0, 4], state[0, 5] = size - 3, _HYPERTAG
    node, nodes, edges, next_layer = 0, 1, 0, 1
    while node < nodes:
        if edges + _SLOTS + 2 > capacity:
            nodes = edges = 0
            break
        if node == next_layer:
            next_layer = nodes
        position, part, length = state[node, 0], state[node, 1], state[node, 2]
        pending, earlier, last_slot = state[node, 3], state[node, 4], state[node, 5]
        last = symbol[node]
        first_edge[node], after[node] = edges, part == _AFTER
        final[node] = part == _AFTER and (length == past or position == words)
        if part == _BEFORE:
            reads, turns = position < bounds[1], bounds[0] <= position <= bounds[1]
        elif part == _INSIDE:
            reads = position < bounds[3] and length < longest
            turns = length > 0 and position >= bounds[2]
        else:
            reads, turns = not final[node], False

        for slot in range(_SLOTS):
            if slot == _HYPERTAG:
                if not turns or pending:
                    break
                new, new_position, new_part = size - 2 + part, position, part + 1
                new_length = new_pending = 0
            elif reads and options[position, slot] >= 0:
                new, new_position, new_part = options[position, slot], position + 1, part
                new_length = 0 if part == _BEFORE else length + 1
                if part == _INSIDE and longest >= words:
                    new_length = 1
                new_pending = 0 if part == _AFTER else pending & ~settles[new] | opens[new]
            else:
                continue
            if banned[earlier, last, new]:
                continue
            key = (((new_length * 3 + new_part) * _SLOTS + last_slot) * _SLOTS + slot) * pendings
            key += new_pending
            found = node_of_key[key]
            if not (next_layer <= found < nodes and state[found, 6] == key):
                found = node_of_key[key] = nodes
                nodes += 1
                state[found, 0], state[found, 1], state[found, 2] = (
                    new_position,
                    new_part,
                    new_length,
                )
                state[found, 3], state[found, 4], state[found, 5] = new_pending, last, slot
                state[found, 6], symbol[found] = key, new
                opened[found] = position if new == size - 2 else -1
                closed[found] = position if new == size - 1 else -1
            target[edges], triple[edges] = found, (earlier * size + last) * size + new
            edges += 1
        node += 1
    first_edge[nodes] = edges
    return Graph(
        symbol[:nodes],
        opened[:nodes],
        closed[:nodes],
        after[:nodes],
        final[:nodes],
        first_edge[: nodes + 1],
        target[:edges],
        triple[:edges],
    )
