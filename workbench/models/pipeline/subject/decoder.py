"""From scored tags to each sentence's shortlist of paths, with their Γ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel, thin_kernel
from workbench.grammar.bans import NO_LOCAL_BANS
from workbench.models.pipeline.subject.feature_matrix import OPTIONS, PADDING
from workbench.models.pipeline.subject.lattice import TAG, Paths, Scores, SearchLimits, best_paths
from workbench.models.pipeline.subject.states import (
    CLOSES,
    GAP,
    HEAD,
    LACKS,
    OPENS,
    ROLES,
    RuleArrays,
)

QUICK = SearchLimits(paths=4, margin=8.0, beam=9.0)
"""The search when a text is parsed. The winner's rivals are wanted only for its confidence."""
TAG_MARGIN = 4.5
"""How far a tag may lie behind a word's best, unless the rules leave nothing else."""

FREE, ABSENT = -1, -2
"""Where a placement is fixed: a mark that may stand anywhere, and no subject at all."""

_ROLES = len(ROLES)


class PathWeights(NamedTuple):
    """The weights that score a path through the lattice."""

    tuples: NDArray[np.float32]
    roles: NDArray[np.float32]  # by input and role
    templates: NDArray[np.int64]  # those that each role reads, one role's after another's
    bounds: NDArray[np.int64]  # where each role's begin, and then the end
    tagger: float  # the factor of a tag's score in Γ


class LatticeBatch(NamedTuple):
    matrix: NDArray[np.uint16]
    bounds: NDArray[np.int64]  # by sentence: its first row, and its last + 1
    tag_scores: NDArray[np.float32]  # by row and option
    inputs: NDArray[np.int32]  # for the roles: by row, from the first sentence's first
    fixed: NDArray[np.int64]  # by sentence: the subject's first word, its end and its head
    bans: NDArray[np.int32] = NO_LOCAL_BANS  # by row


class Shortlists(NamedTuple):
    bounds: NDArray[np.int64]  # each sentence's first path, and then the end
    gammas: NDArray[np.float64]  # by path; each sentence's best in the lattice comes first
    placements: NDArray[np.int64]
    tags: NDArray[np.uint8]  # by row and rank
    relaxed: NDArray[np.bool_]  # by sentence


@kernel
def score_roles(weights: PathWeights, inputs: NDArray[np.int32]) -> NDArray[np.float32]:
    """The scores by word and role. The last of the `inputs` are those of the sentence's end."""
    values, templates, bounds = weights.roles, weights.templates, weights.bounds
    scores = np.empty((len(inputs), _ROLES), np.float32)
    for role in range(_ROLES):
        words = 1 if role == LACKS else len(inputs) - (role < GAP)
        for word in range(len(inputs)):
            scores[word, role] = 0.0 if word < words else -np.inf
        for template in templates[bounds[role] : bounds[role + 1]]:
            for word in range(words):
                scores[word, role] += values[np.uint64(inputs[word, np.uint64(template)]), role]
    return scores


@inner
def fix_placement(role_scores: NDArray[np.float32], fixed: NDArray[np.int64]) -> None:
    for mark, role in enumerate((OPENS, CLOSES, HEAD)):
        if fixed[mark] != FREE:
            for word in range(len(role_scores)):
                if word != fixed[mark]:
                    role_scores[word, role] = -np.inf
            if fixed[mark] != ABSENT:
                role_scores[0, LACKS] = -np.inf


@kernel
def prune_tags(scores: NDArray[np.float32], weight: float, margin: float) -> NDArray[np.float32]:
    """The weighted tag scores, with minus infinity for those `margin` behind a word's best."""
    pruned = np.empty_like(scores)
    for word in range(len(scores)):
        floor = -np.inf
        for option in range(OPTIONS):
            floor = max(floor, scores[word, option] - margin)
        for option in range(OPTIONS):
            score = scores[word, option]
            pruned[word, option] = weight * score if score >= floor else -np.inf
    return pruned


@thin_kernel
def search(
    weights: PathWeights,
    grammars: tuple[RuleArrays, RuleArrays],
    batch: LatticeBatch,
    sentence: int,
    limits: SearchLimits,
) -> tuple[Paths, bool]:
    """The best paths, and whether they needed the second grammar, which has no rules."""
    first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1] + 1
    role_scores = score_roles(weights, batch.inputs[first - PADDING : end - PADDING])
    fix_placement(role_scores, batch.fixed[sentence])
    rows, bans, attempt = batch.matrix[first:end], batch.bans[first:end], 0
    while True:
        margin = np.inf if attempt == 1 else TAG_MARGIN
        tag_scores = prune_tags(batch.tag_scores[first:end], weights.tagger, margin)
        scores = Scores(
            tag_scores, role_scores, bans if attempt < 2 else np.empty((0, 0), np.int32)
        )
        paths = best_paths(grammars[attempt // 2], weights.tuples, rows, scores, limits)
        if len(paths.scores) or attempt == 2:
            return paths, attempt == 2
        attempt += 1


@kernel
def shortlist(
    weights: PathWeights,
    grammars: tuple[RuleArrays, RuleArrays],
    batch: LatticeBatch,
    limits: SearchLimits,
) -> Shortlists:
    sentences, room = len(batch.bounds), len(batch.bounds) * limits.paths
    bounds, relaxed = np.empty(sentences + 1, np.int64), np.empty(sentences, np.bool_)
    gammas, placements = np.empty(room), np.empty((room, 3), np.int64)
    tags = np.zeros((len(batch.matrix), limits.paths), np.uint8)
    made = bounds[0] = 0
    for sentence in range(sentences):
        first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1]
        paths, relaxed[sentence] = search(weights, grammars, batch, sentence, limits)
        for rank in range(len(paths.scores)):
            gammas[made] = paths.scores[rank]
            for mark in range(3):
                placements[made, mark] = paths.placements[rank, mark]
            for row in range(first, end):
                tags[row, rank] = paths.nodes[rank, row - first + 1, TAG]
            made += 1
        bounds[sentence + 1] = made
    return Shortlists(bounds, gammas[:made], placements[:made], tags, relaxed)


def word_rows(matrix: NDArray[np.uint16]) -> NDArray[np.int64]:
    """The rows between the matrix's first and last padding, which a batch's `inputs` describe."""
    return np.arange(PADDING, len(matrix) - PADDING)
