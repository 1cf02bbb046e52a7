"""The best strings of the best placements of the hypertags.

The graph is built without the limit on the constituent's length, which would multiply its nodes.
The search keeps the limit instead: from an end, it looks back only so many words.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.grammar.graph import AFTER, BEFORE, INSIDE, Constraints, Edges, Nodes, build
from workbench.grammar.search import Floats, best_tail, k_best, place_of_highest, room_for_forks

_ZERO: Any = np.int64(0)  # A plain 0 would have numba compile its callees twice.


class _Search(NamedTuple):
    nodes: Nodes
    edges: Edges
    scores: Floats
    listed: NDArray[np.uint32]  # the nodes up to and with the `]`, by part and position
    firsts: NDArray[np.int64]  # by part and position: where its nodes start in `listed`
    heads: Floats  # by node: the best sum that reaches it
    tails: Floats  # and the best from there on; -inf at listed nodes, until a span is tried


@kernel
def best_placements(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    scores: Floats,
    longest: int,
    count: int,
    normalised: bool,
    out: NDArray[np.int8],
) -> None:
    """Share each sentence's rows of `out` among its `count` best placements."""
    each = out.shape[1] // count
    forks = room_for_forks(each * out.shape[2])
    sums, spans = np.empty(count), np.empty((count, 2), np.int64)
    for index in range(len(bounds)):
        words = offsets[index + 1] - offsets[index]
        nodes, edges = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        search, scales = _prepare(nodes, edges, scores, words), np.empty(words + 1)
        for end in range(words + 1):
            scales[end] = 1 / np.sqrt(min(end + rules.past, words) + 2) if normalised else 1.0
        _rank_spans(search, scales, np.empty(words + 1), longest, sums, spans)
        for rank in range(count):
            if sums[rank] == -np.inf:
                break
            start, end = spans[rank, 0], spans[rank, 1]
            _try_span(search, start, end, start + 1)
            rows = out[index, rank * each : (rank + 1) * each]
            k_best(nodes, edges, scores, search.tails, forks, rows)
            _leave_span(search, start, end, start + 1)


@kernel
def _prepare(nodes: Nodes, edges: Edges, scores: Floats, words: int) -> _Search:
    size = len(nodes)
    listed, firsts = np.empty(3 * size, np.uint32), np.zeros((3, words + 2), np.int64)
    heads, tails, free = np.empty(size), np.empty(size), np.empty(3, np.int64)
    heads[:] = tails[:] = -np.inf
    heads[0] = 0.0
    for row in range(3):
        firsts[row, 0] = free[row] = row * size
    for index in range(size):
        node = nodes[index]
        part = node["part"]
        if part != AFTER or node["length"] == 0:
            listed[free[part]] = index
            firsts[part, node["position"] + 1] = free[part] = free[part] + 1
        if part != AFTER:
            for edge in range(node["first_edge"], node["end_edge"]):
                target = edges[edge]["target"]
                heads[target] = max(heads[target], heads[index] + scores[edges[edge]["triple"]])
    for row in range(3):
        for position in range(words + 1):
            firsts[row, position + 1] = max(firsts[row, position + 1], firsts[row, position])
    for index in range(size - 1, -1, -1):
        node = nodes[index]
        if node["part"] == AFTER and node["length"] > 0:
            tails[index] = best_tail(node, edges, scores, tails)
    return _Search(nodes, edges, scores, listed, firsts, heads, tails)


@inner
def _rank_spans(
    search: _Search,
    scales: Floats,
    ceilings: Floats,
    longest: int,
    sums: Floats,
    spans: NDArray[np.int64],
) -> None:
    """Fill in the spans whose best sums, times their ends' `scales`, are the highest."""
    nodes, edges, scores, listed, firsts, heads, tails = search
    for end in range(len(ceilings)):  # No span beats the best string with its end, however long.
        ceilings[end] = -np.inf
        for node in listed[firsts[AFTER, end] : firsts[AFTER, end + 1]]:
            total = heads[node] + best_tail(nodes[node], edges, scores, tails)
            ceilings[end] = max(ceilings[end], total * scales[end])
    sums[:] = -np.inf
    limited = longest < len(ceilings) - 1  # If not, every ceiling is reached.
    for _ in range(len(ceilings) if limited else len(sums)):
        end = place_of_highest(ceilings)
        if end < 0 or ceilings[end] <= sums[-1]:
            return
        ceilings[end], earliest = -np.inf, max(end - longest, 0)
        _try_span(search, earliest, end, _ZERO)
        for start in range(earliest, end):
            best = -np.inf
            for node in listed[firsts[INSIDE, start] : firsts[INSIDE, start + 1]]:
                if nodes[node]["length"] == 0:
                    best = max(best, heads[node] + tails[node])
            _admit(best * scales[end], start, end, sums, spans)
        _leave_span(search, earliest, end, _ZERO)


@inner
def _admit(total: float, start: int, end: int, sums: Floats, spans: NDArray[np.int64]) -> None:
    """Put a span in its place among the best, after its equals."""
    rank = len(sums)
    while rank and total > sums[rank - 1]:
        rank -= 1
        if rank + 1 < len(sums):
            sums[rank + 1] = sums[rank]
            spans[rank + 1, 0], spans[rank + 1, 1] = spans[rank, 0], spans[rank, 1]
    if rank < len(sums):
        sums[rank], spans[rank, 0], spans[rank, 1] = total, start, end


@inner
def _try_span(search: _Search, start: int, end: int, leading: int) -> None:
    """Fill in the tails inside the span, and at the `leading` positions of the pre-subject."""
    nodes, edges, scores, listed, firsts, _, tails = search
    for first, last in _stretches(firsts, start, end, leading):
        for place in range(last - 1, first - 1, -1):
            tails[listed[place]] = best_tail(nodes[listed[place]], edges, scores, tails)


@inner
def _leave_span(search: _Search, start: int, end: int, leading: int) -> None:
    for first, last in _stretches(search.firsts, start, end, leading):
        for node in search.listed[first:last]:
            search.tails[node] = -np.inf


@inner
def _stretches(
    firsts: NDArray[np.int64], start: int, end: int, leading: int
) -> tuple[tuple[int, int], ...]:
    return (
        (firsts[AFTER, end], firsts[AFTER, end + 1]),
        (firsts[INSIDE, start], firsts[INSIDE, end + 1]),
        (firsts[BEFORE, 0], firsts[BEFORE, leading]),
    )
