"""Counting, listing and sampling the paths of lattices."""

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.grammar.graph import Constraints, Graph, build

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
        graph = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        counts[index] = _paths_from(graph)[0]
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
        graph = build(rules, options[offsets[index] : offsets[index + 1]], bounds[index])
        paths, rows = _paths_from(graph), out[index]
        if paths[0] <= wanted:
            for rank in range(int(paths[0])):
                _walk(graph, paths, rank, rows[rank])
            continue
        for row in range(wanted):
            while rows[row, 0] < 0 or _is_repeat(rows, row):
                _walk(graph, paths, -1, rows[row])


@kernel
def _paths_from(graph: Graph) -> NDArray[np.float64]:
    """By node: the number of ways to finish the string."""
    first_edge, target = graph.first_edge, graph.target
    paths = np.empty(len(graph.final))
    for node in range(len(paths) - 1, -1, -1):
        total = 1.0 if graph.final[node] else 0.0
        for edge in range(first_edge[node], first_edge[node + 1]):
            total += paths[target[edge]]
        paths[node] = min(total, _MOST_COUNTED)
    return paths


@kernel
def _walk(graph: Graph, paths: NDArray[np.float64], rank: int, out: NDArray[np.int8]) -> None:
    """Write the string of that rank, or a uniformly random one if `rank` is negative."""
    node, depth, left = 0, 0, float(rank)
    out[:] = -1
    out[0] = graph.symbol[0]
    while not graph.final[node]:
        if rank < 0:
            left = np.random.random() * paths[node]
        for edge in range(graph.first_edge[node], graph.first_edge[node + 1]):
            if paths[graph.target[edge]] > 0:
                node = graph.target[edge]
                if left < paths[node]:
                    break
                left -= paths[node]
        depth += 1
        out[depth] = graph.symbol[node]


@kernel
def _is_repeat(rows: NDArray[np.int8], row: int) -> bool:
    for other in range(row):
        for column in range(rows.shape[1]):
            if rows[other, column] != rows[row, column]:
                break
        else:
            return True
    return False
