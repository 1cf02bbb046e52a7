"""Counting, listing and sampling the paths of lattices."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.grammar.graph import Constraints, Edges, Nodes, build

_MOST_COUNTED = 1e300


@kernel
def count_all(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
) -> NDArray[np.float64]:
    counts = np.empty(len(bounds))
    for index in range(len(bounds)):
        nodes, edges = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        counts[index] = _paths_from(nodes, edges)[0]
    return counts


@kernel
def sample_all(
    rules: Constraints,
    options: NDArray[np.int8],
    offsets: NDArray[np.int64],
    bounds: NDArray[np.int64],
    seed: int,
    out: NDArray[np.int8],
) -> None:
    """Fill each sentence's rows of `out` with distinct strings, as far as it has any."""
    np.random.seed(seed)
    wanted = out.shape[1]
    for index in range(len(bounds)):
        nodes, edges = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        paths, rows = _paths_from(nodes, edges), out[index]
        if paths[0] <= wanted:
            for rank in range(int(paths[0])):
                _walk(nodes, edges, paths, rank, rows[rank])
            continue
        for row in range(wanted):
            while rows[row, 0] < 0 or _is_repeat(rows, row):
                _walk(nodes, edges, paths, -1, rows[row])


@kernel
def _paths_from(nodes: Nodes, edges: Edges) -> NDArray[np.float64]:
    """By node: the number of ways to finish the string."""
    paths = np.empty(len(nodes))
    for node in range(len(paths) - 1, -1, -1):
        total = 1.0 if nodes[node]["final"] else 0.0
        for edge in range(nodes[node]["first_edge"], nodes[node]["end_edge"]):
            total += paths[edges[edge]["target"]]
        paths[node] = min(total, _MOST_COUNTED)
    return paths


@kernel
def _walk(
    nodes: Nodes, edges: Edges, paths: NDArray[np.float64], rank: int, out: NDArray[np.int8]
) -> None:
    """Write the string of that rank, or a uniformly random one if `rank` is negative."""
    node, depth, left = 0, 0, float(rank)
    out[:] = -1
    out[0] = nodes[0]["symbol"]
    while not nodes[node]["final"]:
        if rank < 0:
            left = np.random.random() * paths[node]
        for edge in range(nodes[node]["first_edge"], nodes[node]["end_edge"]):
            if paths[edges[edge]["target"]] > 0:
                node = edges[edge]["target"]
                if left < paths[node]:
                    break
                left -= paths[node]
        depth += 1
        out[depth] = nodes[node]["symbol"]


@kernel
def _is_repeat(rows: NDArray[np.int8], row: int) -> bool:
    for other in range(row):
        for column in range(rows.shape[1]):
            if rows[other, column] != rows[row, column]:
                break
        else:
            return True
    return False
