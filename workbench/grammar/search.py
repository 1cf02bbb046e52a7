"""The paths of lattices with the highest sums of scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.arrays import Floats
from workbench.core.compiled import inner, kernel
from workbench.grammar.graph import MOST_CANDIDATES, Constraints, Edges, Nodes, build


class Forks(NamedTuple):
    """The ways that the strings found so far did not take."""

    sums: Floats
    ways: NDArray[np.uint32]  # the earlier row, the depth and the node


@kernel
def best_all(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    scores: Floats,
    out: NDArray[np.int8],
) -> None:
    """Fill each sentence's rows of `out` with its best strings, by `scores` of triples."""
    forks = room_for_forks(out.shape[1] * out.shape[2])
    for index in range(len(bounds)):
        nodes, edges = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        tails = np.empty(len(nodes))
        for node in range(len(nodes) - 1, -1, -1):
            tails[node] = best_tail(nodes[node], edges, scores, tails)
        k_best(nodes, edges, scores, tails, forks, out[index])


@kernel
def room_for_forks(symbols: int) -> Forks:
    most = symbols * MOST_CANDIDATES + 1
    return Forks(np.empty(most), np.empty((most, 3), np.uint32))


@inner
def best_tail(node: Any, edges: Edges, scores: Floats, tails: Floats) -> float:
    """The best sum from this node on, given the `tails` of those that it leads to."""
    best = 0.0 if node["final"] else -np.inf
    for edge in range(node["first_edge"], node["end_edge"]):
        best = max(best, scores[edges[edge]["triple"]] + tails[edges[edge]["target"]])
    return best


@inner
def k_best(
    nodes: Nodes, edges: Edges, scores: Floats, tails: Floats, forks: Forks, out: NDArray[np.int8]
) -> None:
    """List the k best paths: each leaves an earlier one by the best fork not yet taken."""
    sums, ways = forks
    sums[0], count = tails[0], 1
    ways[0, 0] = ways[0, 1] = ways[0, 2] = 0
    for row in range(len(out)):
        fork = place_of_highest(sums[:count])
        if fork < 0:
            return
        total, depth, node = sums[fork], ways[fork, 1], ways[fork, 2]
        sums[fork] = -np.inf
        for column in range(depth):
            out[row, column] = out[ways[fork, 0], column]
        out[row, depth] = nodes[node]["symbol"]
        while not nodes[node]["final"]:
            depth, here, tail = depth + np.uint32(1), node, tails[node]
            for edge in range(nodes[here]["first_edge"], nodes[here]["end_edge"]):
                target = edges[edge]["target"]
                loss = tail - (scores[edges[edge]["triple"]] + tails[target])
                if node == here and loss <= 0:
                    node = target
                elif loss < np.inf:
                    sums[count] = total - loss
                    ways[count, 0], ways[count, 1], ways[count, 2] = row, depth, target
                    count += 1
            out[row, depth] = nodes[node]["symbol"]


@inner
def place_of_highest(values: Floats) -> int:
    """The index of the first highest value, or -1 if none is finite."""
    place, best = -1, -np.inf
    for index in range(len(values)):
        if values[index] > best:
            place, best = index, values[index]
    return place
