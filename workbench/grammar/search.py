"""The paths of lattices with the highest sums of scores."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.grammar.graph import (
    AFTER,
    BEFORE,
    MOST_CANDIDATES,
    Constraints,
    Edges,
    Nodes,
    build,
    closes_here,
    opens_here,
)

Floats = NDArray[np.float64]
_ANYWHERE: Any = np.int64(-1)  # A plain -1 would have numba compile its callees twice.


@kernel
def best_all(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    scores: Floats,
    placements: int,
    normalised: bool,
    out: NDArray[np.int8],
) -> None:
    """Fill each sentence's rows of `out` with its best strings, by `scores` of triples.

    With `placements` above 0, the rows are shared out among that many best placements.
    """
    for index in range(len(bounds)):
        words = offsets[index + 1] - offsets[index]
        nodes, edges = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        tails = np.empty(len(nodes))
        _fill_tails(nodes, edges, scores, _ANYWHERE, _ANYWHERE, tails)
        if not placements:
            _k_best(nodes, edges, scores, tails, out[index])
            continue
        scale = np.empty(words + 1)
        for end in range(words + 1):
            steps = min(end + rules.past, words) + 2
            scale[end] = 1 / np.sqrt(steps) if normalised else 1.0
        _best_by_placement(nodes, edges, scores, tails, scale, placements, out[index])


@kernel
def _best_by_placement(
    nodes: Nodes,
    edges: Edges,
    scores: Floats,
    tails: Floats,
    scale: Floats,
    count: int,
    out: NDArray[np.int8],
) -> None:
    """Placements rank by their best sum times their end's `scale`, so the best have best ends."""
    places, heads = len(scale), _best_heads(nodes, edges, scores)
    by_end = np.full(places, -np.inf)
    past_open, past_close = np.zeros(places, np.int64), np.zeros(places, np.int64)
    for node in range(len(nodes)):
        place = nodes[node]["position"]
        if opens_here(nodes[node]):
            past_open[place] = node + 1
        elif closes_here(nodes[node]):
            by_end[place] = max(by_end[place], (heads[node] + tails[node]) * scale[place])
            past_close[place] = node + 1
        # Only the predicates' tails hold for every end. The rest are filled in for each.
        if closes_here(nodes[node]) or nodes[node]["part"] != AFTER:
            tails[node] = -np.inf

    ends = _highest(by_end.copy(), count)
    by_span, to_ends = np.full(len(ends) * places, -np.inf), np.empty((len(ends), len(nodes)))
    for rank, end in enumerate(ends):
        if (by_span > by_end[end]).sum() >= count:
            break
        to_end = to_ends[rank]
        to_end[:] = tails
        _fill_tails(nodes[: past_close[end]], edges, scores, _ANYWHERE, end, to_end)
        for node in range(past_close[end]):
            if opens_here(nodes[node]):
                cell = rank * places + nodes[node]["position"]
                by_span[cell] = max(by_span[cell], (heads[node] + to_end[node]) * scale[end])
            # The tails past the opening hold for every start.
            if opens_here(nodes[node]) or nodes[node]["part"] == BEFORE:
                to_end[node] = -np.inf

    cells, each = _highest(by_span, count), len(out) // count
    for rank, cell in enumerate(cells):
        start, end, to_end = cell % places, ends[cell // places], to_ends[cell // places].copy()
        _fill_tails(nodes[: past_open[start]], edges, scores, start, end, to_end)
        _k_best(nodes, edges, scores, to_end, out[rank * each : (rank + 1) * each])


@kernel
def _fill_tails(
    nodes: Nodes, edges: Edges, scores: Floats, start: int, end: int, tails: Floats
) -> None:
    """By node: the best sum from there on, with the hypertags at `start` and `end`."""
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        best = 0.0 if node["final"] else -np.inf
        for edge in range(node["first_edge"], node["end_edge"]):
            best = max(best, scores[edges[edge]["triple"]] + tails[edges[edge]["target"]])
        strays = opens_here(node) & (start != _ANYWHERE) & (start != node["position"])
        strays |= closes_here(node) & (end != _ANYWHERE) & (end != node["position"])
        tails[index] = -np.inf if strays else best


@kernel
def _best_heads(nodes: Nodes, edges: Edges, scores: Floats) -> Floats:
    """By node: the best sum that reaches it."""
    heads = np.full(len(nodes), -np.inf)
    heads[0] = 0.0
    for node in range(len(nodes)):
        for edge in range(nodes[node]["first_edge"], nodes[node]["end_edge"]):
            target = edges[edge]["target"]
            heads[target] = max(heads[target], heads[node] + scores[edges[edge]["triple"]])
    return heads


@kernel
def _k_best(
    nodes: Nodes, edges: Edges, scores: Floats, tails: Floats, out: NDArray[np.int8]
) -> None:
    """Each next string leaves an earlier one by its best untaken fork, then runs on at best."""
    sums = np.empty(out.size * MOST_CANDIDATES + 1)
    forks = np.empty((len(sums), 3), np.int32)  # the earlier row, the depth and the node
    sums[0], count = tails[0], 1
    forks[0, 0] = forks[0, 1] = forks[0, 2] = 0
    for row in range(len(out)):
        fork = _place_of_highest(sums[:count])
        if fork < 0:
            return
        total, depth, node = sums[fork], forks[fork, 1], forks[fork, 2]
        sums[fork] = -np.inf
        for column in range(depth):
            out[row, column] = out[forks[fork, 0], column]
        out[row, depth] = nodes[node]["symbol"]
        while not nodes[node]["final"]:
            depth += 1
            onward = -1
            for edge in range(nodes[node]["first_edge"], nodes[node]["end_edge"]):
                target = edges[edge]["target"]
                loss = tails[node] - (scores[edges[edge]["triple"]] + tails[target])
                if onward < 0 and loss <= 0:
                    onward = target
                elif loss < np.inf:
                    sums[count] = total - loss
                    forks[count, 0], forks[count, 1], forks[count, 2] = row, depth, target
                    count += 1
            node = onward
            out[row, depth] = nodes[node]["symbol"]


@kernel
def _highest(values: Floats, count: int) -> NDArray[np.int64]:
    """Where the highest finite values stand, the highest first. It strikes them out."""
    found = np.empty(count, np.int64)
    for rank in range(count):
        found[rank] = _place_of_highest(values)
        if found[rank] < 0:
            return found[:rank]
        values[found[rank]] = -np.inf
    return found


@kernel
def _place_of_highest(values: Floats) -> int:
    place, best = -1, -np.inf
    for index in range(len(values)):
        if values[index] > best:
            place, best = index, values[index]
    return place
