"""The margin loss over the lattice: the correct path against the best wrong one."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.linear.fitting import Schedule
from workbench.models.linear.softmax import AdaGrad, adagrad_step
from workbench.models.pipeline.subject.decoder import (
    ABSENT,
    QUICK,
    TAG_MARGIN,
    LatticeBatch,
    PathWeights,
    fix_placement,
    prune_tags,
    score_roles,
)
from workbench.models.pipeline.subject.feature_matrix import OPTIONS, PADDING, TAGS
from workbench.models.pipeline.subject.lattice import (
    OPTION,
    PART,
    Scores,
    SearchLimits,
    best_paths,
    tuple_links,
)
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.states import (
    CLOSES,
    HEAD,
    LACKS,
    OPENS,
    RuleArrays,
    event_between,
    wide,
)

_MARK_COST = 2.0  # the margin that is asked for each misplaced hypertag or head
_TAG_COST = 0.3
_BEAM = QUICK.beam


class PathLearner:
    """One fold's weights as they learn, and their running mean, in which later ones count more."""

    def __init__(self, net: StructuredNet, schedule: Schedule, frozen_tuples: slice) -> None:
        start, squares = net.path_weights, net.layers["role"].squares
        assert squares is not None
        tuples = schedule.optimiser(
            start.tuples[:, None], net.tuple_squares[:, None], frozen_tuples
        )
        roles = schedule.optimiser(start.roles, squares[:, None])
        self.optimisers = tuples, roles
        self.latest = start._replace(tuples=tuples.weights.reshape(-1), roles=roles.weights)
        self.mean = start._replace(tuples=start.tuples.copy(), roles=start.roles.copy())
        self._samples = 0

    def sample(self) -> None:
        """Take the latest weights into the mean."""
        self._samples += 1
        pairs = (self.mean.tuples, self.latest.tuples), (self.mean.roles, self.latest.roles)
        for mean, latest in pairs:
            mean += (latest - mean) * np.float32(2 / (self._samples + 1))


@kernel
def learn_paths(
    weights: PathWeights,
    optimisers: tuple[AdaGrad, AdaGrad],
    grammar: RuleArrays,
    batch: LatticeBatch,
    correct_tags: NDArray[np.int64],
    sentences: NDArray[np.int64],
) -> int:
    """Train for one pass over `sentences`, and return how many were right by the margin.

    The `optimisers` hold the weights of the tuples, as one column, and those of the roles.
    """
    right, errors = 0, np.zeros(len(weights.tuples), np.float32)
    for sentence in sentences:
        first, end = batch.bounds[sentence, 0], batch.bounds[sentence, 1] + 1
        rows, fixed = batch.matrix[first:end], batch.fixed[sentence]
        inputs = batch.inputs[first - PADDING : end - PADDING]
        tag_scores = prune_tags(batch.tag_scores[first:end], weights.tagger, np.float64(TAG_MARGIN))
        free = Scores(tag_scores, score_roles(weights, inputs), batch.bans[first:end])
        bound = Scores(free.tags.copy(), free.roles.copy(), free.bans)
        fix_placement(bound.roles, fixed)
        _augment_loss(free, bound, rows, correct_tags[first : end - 1], fixed)
        rival = best_paths(grammar, weights.tuples, rows, free, SearchLimits(1, 0.0, _BEAM))
        if _is_allowed(bound, rival.nodes[0]):  # It is the correct path, so nothing would move.
            right += 1
            continue
        correct = best_paths(grammar, weights.tuples, rows, bound, SearchLimits(1, 0.0, np.inf))
        chosen, wanted = rival.placements[0], correct.placements[0]
        right += chosen[0] == wanted[0] and chosen[1] == wanted[1]
        _move_roles(weights, optimisers[1], inputs, correct.nodes[0], rival.nodes[0])
        gained, lost = tuple_links(grammar, correct.nodes[0]), tuple_links(grammar, rival.nodes[0])
        for link in gained:
            errors[link] += 1
        for link in lost:
            errors[link] -= 1
        for links in (gained, lost):
            for link in links:
                if errors[link]:
                    adagrad_step(optimisers[0], link, 0, errors[link])
                    errors[link] = 0
    return right


@inner
def _augment_loss(
    free: Scores,
    bound: Scores,
    rows: NDArray[np.uint16],
    correct_tags: NDArray[np.int64],
    fixed: NDArray[np.int64],
) -> None:
    """Lower the `free` scores of correct choices by the margin; limit `bound` to correct tags."""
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


@inner
def roles_at(path: NDArray[np.int32], word: int) -> tuple[int, int]:
    """The word's part, and the event before it or -1."""
    part = wide(path[word + 1, PART])
    return part, event_between(wide(path[word, PART]), part) or -1


@inner
def _is_allowed(scores: Scores, path: NDArray[np.int32]) -> bool:
    total = 0.0
    for word in range(len(path) - 1):
        part, event = roles_at(path, word)
        total += scores.tags[word, path[word + 1, OPTION]] + scores.roles[word, part]
        total += scores.roles[word, event] if event >= 0 else 0.0
    return total > -np.inf


@inner
def _move_roles(
    weights: PathWeights,
    optimiser: AdaGrad,
    inputs: NDArray[np.int32],
    correct: NDArray[np.int32],
    rival: NDArray[np.int32],
) -> None:
    for word in range(len(inputs)):
        wanted, chosen = roles_at(correct, word), roles_at(rival, word)
        for which in range(2):
            for error, role in ((1.0, wanted[which]), (-1.0, chosen[which])):
                if wanted[which] != chosen[which] and role >= 0:
                    for read in range(weights.bounds[role], weights.bounds[role + 1]):
                        adagrad_step(optimiser, inputs[word, weights.templates[read]], role, error)
