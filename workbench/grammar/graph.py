"""One sentence's lattice as a graph, with the rules applied while it grows.

A node is a position, a constituent, the last two symbols and the pending semi-local rules.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.grammar.bans import is_banned_at

MOST_CANDIDATES = 12
"""A word's further tags, which are its least likely, are left out of its strings."""

_HYPERTAG = MOST_CANDIDATES  # the slot of a symbol that is no word's candidate
_SLOTS = MOST_CANDIDATES + 1
BEFORE, INSIDE, AFTER = 0, 1, 2


class Constraints(NamedTuple):
    """Rules by symbol number. The last three symbols are the start symbol and the hypertags."""

    banned: NDArray[np.bool_]  # by triple
    opens: NDArray[np.int64]  # a bit for each semi-local rule that the symbol leaves pending
    settles: NDArray[np.int64]
    pendings: int  # the sets of semi-local rules that can be pending
    longest: int  # words between the hypertags
    past: int
    patterns: NDArray[np.bool_]  # of the local bans
    by_word: NDArray[np.int32]  # the local bans of every word in the lattice


Nodes: TypeAlias = NDArray[Any]
"""Node 0 is the start symbol, and every edge leads to a later node."""
Edges: TypeAlias = NDArray[Any]

_NODE = np.dtype(
    [
        ("position", np.int32),  # words read
        ("part", np.int32),
        ("length", np.int32),  # words read since the last hypertag
        ("pending", np.int32),
        ("earlier", np.int32),  # the last symbol but one
        ("symbol", np.int32),
        ("slot", np.int32),  # which of its word's candidates the symbol is
        ("key", np.int32),  # tells it from the other nodes of its layer
        ("final", np.int32),
        ("first_edge", np.uint32),
        ("end_edge", np.uint32),
    ]
)
_EDGE = np.dtype([("target", np.uint32), ("triple", np.uint32)])


@kernel
def build(
    rules: Constraints, options: NDArray[np.int8], bounds: NDArray[np.int64]
) -> tuple[Nodes, Edges]:
    """`options` has a row of tags for each word, padded with -1.

    `bounds` are the least and the most first word of the constituent, then of its end, and
    last the sentence's first row in `rules.by_word`.
    """
    capacity = 4096
    while True:
        nodes, edges = np.empty(capacity, _NODE), np.empty(capacity, _EDGE)
        count = _grow(rules, options, bounds, nodes, edges)
        if count:
            return nodes[:count], edges[: nodes[count - 1]["end_edge"]]
        capacity *= 4


@kernel
def _grow(
    rules: Constraints,
    options: NDArray[np.int8],
    bounds: NDArray[np.int64],
    nodes: Nodes,
    edges: Edges,
) -> int:
    """Fill in the graph, a layer for each symbol. The number of nodes, or 0 if room ran out."""
    banned, opens, settles, pendings, longest, past, patterns, by_word = rules
    by_word = by_word[bounds[4] :]
    words, size = len(options), len(banned)
    lengths = max(longest if longest < words else 1, min(past, words)) + 1
    # Never cleared: an entry counts only if it names a node of the next layer with that key.
    node_of_key = np.empty(_key(lengths, BEFORE, 0, 0) * pendings, np.int32)
    candidates = np.zeros(words, np.int64)
    for word in range(words):
        for slot in range(MOST_CANDIDATES):
            candidates[word] += options[word, slot] >= 0
    _fill(nodes[0], 0, BEFORE, 0, 0, size - 3, size - 3, _HYPERTAG, 0)
    index, node_count, edge_count, next_layer = 0, 1, 0, 1
    while index < node_count:
        if edge_count + _SLOTS >= len(edges):
            return 0
        if index == next_layer:
            next_layer = node_count
        node = nodes[index]
        node["final"] = node["part"] == AFTER and (
            node["length"] == past or node["position"] == words
        )
        node["first_edge"] = edge_count
        may_read, may_turn = _moves(node, bounds[0], bounds[1], bounds[2], bounds[3], longest)
        choices = candidates[node["position"]] if may_read else 0
        for choice in range(choices + may_turn):
            slot = choice if choice < choices else _HYPERTAG
            if slot == _HYPERTAG:
                symbol, position, part = size - 2 + node["part"], node["position"], node["part"] + 1
                length = pending = 0
            else:
                position, part = node["position"] + 1, node["part"]
                symbol = options[node["position"], slot]
                length = _longer(node, longest < words)
                pending = 0 if part == AFTER else node["pending"] & ~settles[symbol] | opens[symbol]
            triple = np.int64(node["earlier"]), np.int64(node["symbol"]), np.int64(symbol)
            if banned[triple] or is_banned_at(patterns, by_word, position - 1, triple, part):
                continue
            key = _key(length, part, node["slot"], slot) * pendings + pending
            target = node_of_key[key]
            if not (next_layer <= target < node_count and nodes[target]["key"] == key):
                target = node_of_key[key] = node_count
                state = position, part, length, pending
                _fill(nodes[target], *state, node["symbol"], symbol, slot, key)
                node_count += 1
            edges[edge_count]["target"] = target
            edges[edge_count]["triple"] = (node["earlier"] * size + node["symbol"]) * size + symbol
            edge_count += 1
        node["end_edge"] = edge_count
        index += 1
    return node_count


@inner
def _moves(
    node: Any, first_start: int, last_start: int, first_end: int, last_end: int, longest: int
) -> tuple[bool, bool]:
    """Whether a word may come next, and whether a hypertag may."""
    position, settled = node["position"], node["pending"] == 0
    if node["part"] == BEFORE:
        return position < last_start, settled and first_start <= position <= last_start
    if node["part"] == INSIDE:
        may_close = settled and node["length"] > 0 and position >= first_end
        return position < last_end and node["length"] < longest, may_close
    return not node["final"], False


@inner
def _longer(node: Any, limited: bool) -> int:
    """The length after one more word. Lengths that no limit tells apart share their nodes."""
    if node["part"] == BEFORE:
        return 0
    return node["length"] + 1 if limited or node["part"] == AFTER else 1


@inner
def _key(length: int, part: int, earlier_slot: int, slot: int) -> int:
    return ((length * 3 + part) * _SLOTS + earlier_slot) * _SLOTS + slot


@inner
def _fill(node: Any, *fields: int) -> None:
    node["position"], node["part"], node["length"], node["pending"] = fields[:4]
    node["earlier"], node["symbol"], node["slot"], node["key"] = fields[4:]
