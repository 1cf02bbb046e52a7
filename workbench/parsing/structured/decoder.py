"""From scored tags to each sentence's shortlist of paths, with their Γ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.parsing.structured.lattice import TAG, Paths, Scores, best_paths
from workbench.parsing.structured.links import Links, weigh
from workbench.parsing.structured.sheet import OPTIONS, WIDTH
from workbench.parsing.structured.spans import SPAN_WIDTH, describe_span
from workbench.parsing.structured.states import (
    CLOSES,
    GAP,
    HEAD,
    LACKS,
    OPENS,
    ROLES,
    Grammar,
)

TAGGER_WEIGHT = 0.5
"""Of a tag's score in the lattice."""
LATTICE_WEIGHT = 0.5
"""Of a path's score in Γ."""
SHORTLIST, SHORTLIST_MARGIN = 10, 10.0
"""The most paths that are weighed whole, and how far they may lie behind the lattice's best."""

FREE, ABSENT = -1, -2
"""Where a placement is fixed: a mark that may stand anywhere, and no subject at all."""

_TAG_MARGIN = 4.0
_ROLES = len(ROLES)


class PathWeights(NamedTuple):
    """All that the lattice reads."""

    tuples: NDArray[np.float32]
    roles: Links
    role_bounds: NDArray[np.int64]  # each role's first template, and then the end


class Batch(NamedTuple):
    sheet: NDArray[np.uint16]
    bounds: NDArray[np.int64]  # by sentence: its first row, and its last + 1
    tag_scores: NDArray[np.float32]  # by row and option
    fixed: NDArray[np.int64]  # by sentence: the subject's first word, its end and its head


class Shortlists(NamedTuple):
    bounds: NDArray[np.int64]  # each sentence's first path, and then the end
    scores: NDArray[np.float64]  # by path, in the lattice
    placements: NDArray[np.int64]
    facts: NDArray[np.uint16]
    tags: NDArray[np.uint8]  # by row and rank
    relaxed: NDArray[np.bool_]  # by sentence


@kernel
def score_roles(weights: PathWeights, batch: Batch, sentence: int) -> NDArray[np.float32]:
    first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1]
    facts, links, bounds = batch.sheet.reshape(-1), weights.roles, weights.role_bounds
    scores = np.full((end - first + 1, _ROLES), -np.inf, np.float32)
    for row in range(first, end + 1):
        for role in range(_ROLES):
            if (row < end or role >= GAP) and (role != LACKS or row == first):
                low, high = bounds[role], bounds[role + 1]
                scores[row - first, role] = weigh(links, low, high, facts, row * WIDTH, np.int64(0))
    return scores


@kernel
def fix_placement(role_scores: NDArray[np.float32], fixed: NDArray[np.int64]) -> None:
    for mark, role in enumerate((OPENS, CLOSES, HEAD)):
        if fixed[mark] != FREE:
            for word in range(len(role_scores)):
                if word != fixed[mark]:
                    role_scores[word, role] = -np.inf
            if fixed[mark] != ABSENT:
                role_scores[0, LACKS] = -np.inf


@kernel
def prune_tags(batch: Batch, sentence: int, wide: bool) -> NDArray[np.float32]:
    """The sentence's tag scores as the lattice takes them."""
    scores = batch.tag_scores[batch.bounds[sentence, 0] : batch.bounds[sentence, 1] + 1]
    pruned = np.empty_like(scores)
    for word in range(len(scores)):
        floor = -np.inf
        for option in range(0 if wide else OPTIONS):
            floor = max(floor, scores[word, option] - _TAG_MARGIN)
        for option in range(OPTIONS):
            score = scores[word, option]
            pruned[word, option] = TAGGER_WEIGHT * score if score >= floor else -np.inf
    return pruned


@kernel
def search(
    weights: PathWeights,
    grammars: tuple[Grammar, Grammar],
    batch: Batch,
    sentence: int,
    count: int,
    margin: float,
) -> tuple[Paths, bool]:
    """The best paths under the first grammar, or else under the second, which has no rules."""
    rows = batch.sheet[batch.bounds[sentence, 0] : batch.bounds[sentence, 1] + 1]
    role_scores = score_roles(weights, batch, sentence)
    fix_placement(role_scores, batch.fixed[sentence])
    attempt = 0
    while True:
        scores = Scores(prune_tags(batch, sentence, attempt == 1), role_scores)
        paths = best_paths(grammars[attempt // 2], weights.tuples, rows, scores, count, margin)
        if len(paths.scores) or attempt == 2:
            return paths, attempt == 2
        attempt += 1


@kernel
def shortlist(
    weights: PathWeights, grammars: tuple[Grammar, Grammar], batch: Batch, count: int, margin: float
) -> Shortlists:
    sentences = len(batch.bounds)
    bounds, relaxed = np.zeros(sentences + 1, np.int64), np.empty(sentences, np.bool_)
    scores, placements = np.empty(sentences * count), np.empty((sentences * count, 3), np.int64)
    facts = np.zeros((sentences * count, SPAN_WIDTH), np.uint16)
    tags = np.zeros((len(batch.sheet), count), np.uint8)
    made = 0
    for sentence in range(sentences):
        first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1]
        paths, relaxed[sentence] = search(weights, grammars, batch, sentence, count, margin)
        for rank in range(len(paths.scores)):
            path, placement = paths.nodes[rank], paths.placements[rank]
            rows = batch.sheet[first : end + 1]
            describe_span(rows, grammars[0].landmarks, path, placement, facts[made])
            scores[made] = LATTICE_WEIGHT * paths.scores[rank]
            for mark in range(3):
                placements[made, mark] = placement[mark]
            for row in range(first, end):
                tags[row, rank] = path[row - first + 1, TAG]
            made += 1
        bounds[sentence + 1] = made
    return Shortlists(bounds, scores[:made], placements[:made], facts[:made], tags, relaxed)
