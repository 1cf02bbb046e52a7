"""The paths of lattices with the highest sums of weights."""

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.grammar.graph import MOST_CANDIDATES, Constraints, Graph, build

_ANYWHERE = -1


@kernel
def best_all(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    scores: NDArray[np.float64],
    placements: int,
    normalised: bool,
    out: NDArray[np.int8],
) -> None:
    """Fill each sentence's rows of `out` with its best strings, by `scores` of triples.

    With `placements` above 0, the rows are shared out among that many best placements.
    """
    for index in range(len(bounds)):
        words = offsets[index + 1] - offsets[index]
        graph = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        weight = np.empty(len(graph.triple))
        for edge in range(len(weight)):
            weight[edge] = scores[graph.triple[edge]]
        tail = np.empty(len(graph.final))
        _fill_tails(graph, weight, np.int64(_ANYWHERE), np.int64(_ANYWHERE), tail, len(tail))
        if not placements:
            _k_best(graph, weight, tail, out[index])
            continue
        scale = np.empty(words + 1)
        for end in range(words + 1):
            steps = min(end + rules.past, words) + 2
            scale[end] = 1 / np.sqrt(steps) if normalised else 1.0
        _best_by_placement(graph, weight, tail, scale, placements, out[index])


@kernel
def _best_by_placement(
    graph: Graph,
    weight: NDArray[np.float64],
    tail: NDArray[np.float64],
    scale: NDArray[np.float64],
    count: int,
    out: NDArray[np.int8],
) -> None:
    """Placements rank by their best sum times their end's `scale`, so the best have best ends."""
    places, head = len(scale), _best_heads(graph, weight)
    by_end, reach = np.full(places, -np.inf), np.zeros(places, np.int64)
    predicates = np.full(len(tail), -np.inf)
    for node in range(len(tail)):
        if graph.after[node]:
            predicates[node] = tail[node]
        closed = graph.closed[node]
        if closed >= 0:
            by_end[closed] = max(by_end[closed], (head[node] + tail[node]) * scale[closed])
            reach[closed] = node + 1  # From here on, only that end's predicate can be reached.

    ends = _highest(by_end, count)
    by_span = np.full(len(ends) * places, -np.inf)
    for rank in range(len(ends)):
        tails = predicates.copy()
        _fill_tails(graph, weight, np.int64(_ANYWHERE), ends[rank], tails, reach[ends[rank]])
        for node in range(reach[ends[rank]]):
            if graph.opened[node] >= 0:
                cell = rank * places + graph.opened[node]
                by_span[cell] = max(by_span[cell], (head[node] + tails[node]) * scale[ends[rank]])

    cells, each = _highest(by_span, count), len(out) // count
    for rank in range(len(cells)):
        start, end, tails = cells[rank] % places, ends[cells[rank] // places], predicates.copy()
        _fill_tails(graph, weight, start, end, tails, reach[end])
        _k_best(graph, weight, tails, out[rank * each : (rank + 1) * each])


@kernel
def _fill_tails(
    graph: Graph,
    weight: NDArray[np.float64],
    start: int,
    end: int,
    tail: NDArray[np.float64],
    nodes: int,
) -> None:
    """For the first `nodes`: the best sum from there on, with hypertags at `start` and `end`."""
    _, opened, closed, _, final, first_edge, target, _ = graph
    for node in range(nodes - 1, -1, -1):
        best = 0.0 if final[node] else -np.inf
        for edge in range(first_edge[node], first_edge[node + 1]):
            best = max(best, weight[edge] + tail[target[edge]])
        tail[node] = -np.inf if _strays(opened[node], start) | _strays(closed[node], end) else best


@kernel
def _strays(position: int, wanted: int) -> bool:
    return (position >= 0) & (wanted != _ANYWHERE) & (position != wanted)


@kernel
def _best_heads(graph: Graph, weight: NDArray[np.float64]) -> NDArray[np.float64]:
    """By node: the best sum that reaches it."""
    first_edge, target = graph.first_edge, graph.target
    head = np.full(len(graph.final), -np.inf)
    head[0] = 0.0
    for node in range(len(head)):
        for edge in range(first_edge[node], first_edge[node + 1]):
            head[target[edge]] = max(head[target[edge]], head[node] + weight[edge])
    return head


@kernel
def _highest(values: NDArray[np.float64], count: int) -> NDArray[np.int64]:
    """Where the highest finite values stand, the highest first. It strikes them out."""
    found = np.empty(count, np.int64)
    for rank in range(count):
        found[rank] = _place_of_highest(values, len(values))
        if found[rank] < 0:
            return found[:rank]
        values[found[rank]] = -np.inf
    return found


@kernel
def _place_of_highest(values: NDArray[np.float64], length: int) -> int:
    place, best = -1, -np.inf
    for index in range(length):
        if values[index] > best:
            place, best = index, values[index]
    return place


@kernel
def _k_best(
    graph: Graph, weight: NDArray[np.float64], tail: NDArray[np.float64], out: NDArray[np.int8]
) -> None:
    """Each next string leaves an earlier one by its best untaken fork, then runs on at best."""
    symbol, _, _, _, final, first_edge, target, _ = graph
    sums = np.empty(out.size * MOST_CANDIDATES + 1)
    forks = np.empty((len(sums), 3), np.int32)  # the earlier row, the depth and the node
    sums[0], forks[0, :], count = tail[0], 0, np.int64(1)
    for row in range(len(out)):
        fork = _place_of_highest(sums, count)
        if fork < 0:
            return
        total, depth, node = sums[fork], forks[fork, 1], forks[fork, 2]
        sums[fork] = -np.inf
        for column in range(depth):
            out[row, column] = out[forks[fork, 0], column]
        out[row, depth] = symbol[node]
        while not final[node]:
            depth += 1
            onward = -1
            for edge in range(first_edge[node], first_edge[node + 1]):
                loss = tail[node] - (weight[edge] + tail[target[edge]])
                if onward < 0 and loss <= 0:
                    onward = target[edge]
                elif loss < np.inf:
                    sums[count] = total - loss
                    forks[count, 0], forks[count, 1], forks[count, 2] = row, depth, target[edge]
                    count += 1
            node = onward
            out[row, depth] = symbol[node]
