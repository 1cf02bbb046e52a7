"""The best tree among candidate arcs, which may cross: the algorithm of Chu, Liu and Edmonds."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.word_table import Indices

_FOR_EACH_ROOT = 1e10  # outweighs any score, so that a tree has as few roots as it can


@kernel
def best_trees(
    firsts: Indices,
    ends: Indices,
    governors: Indices,
    bounds: NDArray[np.int64],
    scores: NDArray[np.float64],
) -> NDArray[np.int64]:
    """The option that each word takes, in the trees that have the highest sum of `scores`.

    `bounds` has each word's first option, and then the end. An option's governor is a row of the
    word table, and the sentence's end makes its word the root. The options must allow a tree.
    """
    chosen, left, word = np.empty(len(bounds) - 1, np.int64), np.empty_like(scores), 0
    for sentence in range(len(firsts)):
        first, count = firsts[sentence], ends[sentence] - firsts[sentence]
        # A penalty on roots makes the search much longer, and most trees have one root without it.
        for penalty in (0.0, _FOR_EACH_ROOT):
            for option in range(bounds[word], bounds[word + count]):
                left[option] = scores[option] - penalty * (governors[option] == ends[sentence])
            _best_tree(first, governors, bounds[word : word + count + 1], left, chosen[word:])
            roots = 0
            for option in chosen[word : word + count]:
                roots += governors[option] == ends[sentence]
            if roots == 1:
                break
        word += count
    return chosen


@inner
def _best_tree(
    first: int,
    governors: Indices,
    bounds: NDArray[np.int64],
    scores: NDArray[np.float64],
    chosen: NDArray[np.int64],
) -> None:
    """Each node takes its best arc from outside, and a cycle of nodes becomes one more node.

    The nodes are the words, then the root's governor, and then the cycles. `scores` are
    overwritten.
    """
    count = len(bounds) - 1
    node_of = np.arange(count + 1)  # by word: the outermost node that holds it
    options, dependants, cycles = np.full((3, 2 * count + 1), -1)  # by node
    node, nodes = 0, count + 1
    while node < nodes:
        low, high, best = (node, node + 1, -np.inf) if node < count else (0, count, -np.inf)
        for word in range(low, high):
            for option in range(bounds[word], bounds[word + 1] * (node_of[word] == node)):
                if node_of[governors[option] - first] != node and scores[option] > best:
                    best, options[node], dependants[node] = scores[option], option, word
        for word in range(low, high):
            for option in range(bounds[word], bounds[word + 1] * (node_of[word] == node)):
                scores[option] -= best
        above = node_of[governors[options[node]] - first] if options[node] >= 0 else count
        while above != node and options[above] >= 0:
            above = node_of[governors[options[above]] - first]
        if above == node and node != count:
            while cycles[above] < 0:
                cycles[above], above = nodes, node_of[governors[options[above]] - first]
            for word in range(count):
                if cycles[node_of[word]] == nodes:
                    node_of[word] = nodes
            nodes += 1
        node += 1
    # The arc that enters a cycle replaces that of each node on its way to its word.
    for node in range(nodes - 1, -1, -1):
        if options[node] >= 0:
            inside = dependants[node]
            chosen[inside] = options[node]
            while inside != node:
                options[inside], inside = -1, cycles[inside]
