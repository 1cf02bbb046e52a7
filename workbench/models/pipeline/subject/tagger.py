"""How well each candidate tag suits its context. The lattice takes only those that come close."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.models.linear.softmax import ByAnswer, Outputs
from workbench.models.pipeline.subject.feature_matrix import COST_UNIT, COSTS, GUESS, OPTIONS, TAGS

LEXICON_WEIGHT = 0.7
"""The factor of the log of a tag's share in the lexicon."""

_GIVEN = OPTIONS - 1
_GIVEN_COST = 7_000  # of a tag that the lexicon lacks


def add_given_tags(
    matrix: NDArray[np.uint16], rows: NDArray[np.int64], tags: NDArray[np.int64]
) -> None:
    """Make candidates of these fine tags, where they are not."""
    new = (matrix[rows, TAGS:COSTS] != tags[:, None]).all(axis=1)
    matrix[rows[new], TAGS + _GIVEN], matrix[rows[new], COSTS + _GIVEN] = tags[new], _GIVEN_COST


def ambiguous_rows(matrix: NDArray[np.uint16]) -> NDArray[np.intp]:
    return np.flatnonzero(matrix[:, TAGS + 1] | matrix[:, TAGS + _GIVEN])


@kernel
def candidates(matrix: NDArray[np.uint16], rows: NDArray[np.int64]) -> tuple[ByAnswer, Outputs]:
    """For each of these rows: the lexicon's prior for each candidate tag, and that tag."""
    priors = np.empty((len(rows), OPTIONS), np.float32)
    tags = np.empty((len(rows), OPTIONS), np.uint16)
    for word in range(len(rows)):
        features = matrix[rows[word]]
        for option in range(OPTIONS):
            tags[word, option] = features[TAGS + option]
            prior = -LEXICON_WEIGHT * COST_UNIT * features[COSTS + option]
            priors[word, option] = prior if tags[word, option] else -np.inf
    return priors, tags


@kernel
def guess_tags(
    matrix: NDArray[np.uint16], rows: NDArray[np.int64], totals: ByAnswer
) -> NDArray[np.float32]:
    """Make the best of each of these rows' `totals` its word's guess.

    Returns how far each candidate of every row of the matrix lies behind the guess.
    """
    scores = np.empty((len(matrix), OPTIONS), np.float32)
    for row in range(len(matrix)):
        for option in range(OPTIONS):
            scores[row, option] = -np.inf if option else 0.0
    for word in range(len(rows)):
        row, own, best = rows[word], totals[word], 0
        # A given tag is never the guess, so that it changes no other word's inputs.
        for option in range(_GIVEN):
            if own[option] > own[best]:
                best = option
        matrix[row, GUESS] = matrix[row, TAGS + best]
        for option in range(OPTIONS):
            scores[row, option] = own[option] - own[best]
    return scores


def keep_tags(
    matrix: NDArray[np.uint16],
    scores: NDArray[np.float32],
    symbols: NDArray[np.int64],
    rows: NDArray[np.int64],
    tags: NDArray[np.int64],
    exact: NDArray[np.bool_],
) -> None:
    """Leave these rows only their given fine tag or, unless it is `exact`, its siblings too."""
    options = matrix[rows, TAGS:COSTS]
    siblings = (symbols[options] == symbols[tags, None]) & ~exact[:, None]
    scores[rows] = np.where((options == tags[:, None]) | siblings, scores[rows], -np.inf)
