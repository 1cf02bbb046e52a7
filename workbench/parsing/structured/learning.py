"""The margin loss over the lattice: the correct path against the best wrong one."""

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.parsing.structured.decoder import (
    ABSENT,
    Batch,
    PathWeights,
    fix_placement,
    prune_tags,
    score_roles,
)
from workbench.parsing.structured.lattice import PART, Scores, best_paths, tuple_links
from workbench.parsing.structured.links import claim, key_of, nudge
from workbench.parsing.structured.sheet import OPTIONS, TAGS, WIDTH
from workbench.parsing.structured.states import (
    CLOSES,
    HEAD,
    LACKS,
    OPENS,
    Grammar,
    event_between,
)

_MARK_COST = 2.0  # the margin that is asked for each misplaced hypertag or head
_TAG_COST = 0.3


@kernel
def learn_paths(
    weights: PathWeights,
    squares: tuple[NDArray[np.float32], NDArray[np.float32]],
    grammar: Grammar,
    batch: Batch,
    correct_tags: NDArray[np.int64],
    sentences: NDArray[np.int64],
    rate: float,
) -> int:
    """One pass over `sentences`, whose placements are fixed. Says how many were right by a margin."""
    right, one = 0, np.int64(1)
    errors = np.zeros(len(weights.tuples), np.float32)
    for sentence in sentences:
        first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1]
        rows, fixed = batch.sheet[first : end + 1], batch.fixed[sentence]
        free = Scores(prune_tags(batch, sentence, one < 0), score_roles(weights, batch, sentence))
        bound = Scores(free.tags.copy(), free.roles.copy())
        fix_placement(bound.roles, fixed)
        _handicap(free, bound, rows, correct_tags[first:end], fixed)
        correct = best_paths(grammar, weights.tuples, rows, bound, one, 0.0)
        rival = best_paths(grammar, weights.tuples, rows, free, one, 0.0)
        found, wanted = rival.placements[0], correct.placements[0]
        right += found[0] == wanted[0] and found[1] == wanted[1]
        paths = correct.nodes[0], rival.nodes[0]
        _move_roles(weights, squares[1], batch.sheet, first, paths, rate)
        gained, lost = tuple_links(grammar, paths[0]), tuple_links(grammar, paths[1])
        for sign, links in ((1, gained), (-1, lost)):
            for link in links:
                errors[link] += sign
        for links in (gained, lost):
            for link in links:
                if errors[link]:
                    nudge(weights.tuples, squares[0], link, np.float64(errors[link]), rate)
                    errors[link] = 0
    return right


@kernel
def _handicap(
    free: Scores,
    bound: Scores,
    rows: NDArray[np.uint16],
    correct_tags: NDArray[np.int64],
    fixed: NDArray[np.int64],
) -> None:
    """Charge the free path for what it gets right, and hold the bound one to the correct tags."""
    for mark, role in enumerate((OPENS, CLOSES, HEAD)):
        if fixed[mark] >= 0:
            free.roles[fixed[mark], role] -= _MARK_COST
        elif fixed[mark] == ABSENT:
            free.roles[0, LACKS] -= _MARK_COST
    for word, tag in enumerate(correct_tags):
        for option in range(OPTIONS):
            # Where the correct tag was pruned, the net makes the best of the others.
            if rows[word, TAGS + option] == tag and free.tags[word, option] > -np.inf:
                for other in range(OPTIONS):
                    if other != option:
                        bound.tags[word, other] = -np.inf
                free.tags[word, option] -= _TAG_COST


@kernel
def roles_at(path: NDArray[np.int32], word: int) -> tuple[int, int]:
    """The word's part, and the event before it or -1."""
    part = np.int64(path[word + 1, PART])
    return part, event_between(np.int64(path[word, PART]), part) or -1


@kernel
def _move_roles(
    weights: PathWeights,
    squares: NDArray[np.float32],
    sheet: NDArray[np.uint16],
    first: int,
    paths: tuple[NDArray[np.int32], NDArray[np.int32]],
    rate: float,
) -> None:
    templates, keys, values = weights.roles
    facts, bounds = sheet.reshape(-1), weights.role_bounds
    for word in range(len(paths[0]) - 1):
        wanted, found = roles_at(paths[0], word), roles_at(paths[1], word)
        for which in range(2):
            for error, role in ((1.0, wanted[which]), (-1.0, found[which])):
                if wanted[which] != found[which] and role >= 0:
                    for template in range(bounds[role], bounds[role + 1]):
                        key = key_of(
                            templates, template, facts, (first + word) * WIDTH, np.int64(0)
                        )
                        nudge(values, squares, claim(keys, key), error, rate)
