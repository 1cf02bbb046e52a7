import itertools

import numpy as np
import pytest

from workbench.models.pipeline.tree.spanning import best_trees

FIRST = 6


def is_tree(governors):
    """The root's governor is the number of words."""
    count = len(governors)
    for word in range(count):
        for _ in range(count):
            word = governors[word] if word < count else word
        if word != count:
            return False
    return governors.count(count) == 1


@pytest.mark.parametrize("seed", range(150))
def test_the_tree_is_the_best_that_a_listing_of_all_trees_finds(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(1, 7))
    # Each word is offered the next, so there is a tree. Whole numbers bring ties.
    offered = [
        [g for g in range(count + 1) if g == word + 1 or (g != word and random.random() < 0.7)]
        for word in range(count)
    ]
    scores = [dict(zip(own, random.integers(-9, 9, len(own)), strict=True)) for own in offered]
    governors = np.concatenate(offered).astype(np.int32)
    flat = np.array([score for own in scores for score in own.values()], np.float64)
    bounds = np.append(0, np.cumsum(list(map(len, offered))))
    firsts = np.array([FIRST], np.int32)
    chosen = best_trees(firsts, firsts + count, governors + FIRST, bounds, flat.copy())
    assert is_tree(governors[chosen].tolist())
    assert flat[chosen].sum() == max(
        sum(own[governor] for own, governor in zip(scores, tree, strict=True))
        for tree in filter(is_tree, itertools.product(*offered))
    )
