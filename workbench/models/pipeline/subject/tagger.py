"""How well each candidate tag suits its context. The lattice takes only those that come close."""

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.models.pipeline.subject.choices import Choices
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
def tag_choices(
    matrix: NDArray[np.uint16], rows: NDArray[np.int64], inputs: NDArray[np.int32]
) -> Choices:
    """A question for each of these rows, whose `inputs` are given."""
    room, bounds, count = OPTIONS * len(rows), np.empty(len(rows) + 1, np.int64), 0
    places, labels, priors = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
    for question in range(len(rows)):
        bounds[question], features = count, matrix[rows[question]]
        for option in range(OPTIONS):
            places[count], labels[count] = question, features[TAGS + option]
            priors[count] = -LEXICON_WEIGHT * COST_UNIT * features[COSTS + option]
            count += features[TAGS + option] > 0
    bounds[-1] = count
    return Choices(inputs, bounds, places[:count], labels[:count], priors[:count])


@kernel
def guess_tags(
    matrix: NDArray[np.uint16], rows: NDArray[np.int64], totals: NDArray[np.float64]
) -> NDArray[np.float32]:
    """The scores by row and option: each of the `totals` less the best of its row.

    The best becomes the word's guess.
    """
    scores, count = np.empty((len(matrix), OPTIONS), np.float32), 0
    for row in range(len(matrix)):
        for option in range(OPTIONS):
            scores[row, option] = -np.inf if option else 0.0
    for row in rows:
        features, own, best = matrix[row], scores[row], 0
        for option in range(OPTIONS):
            if features[TAGS + option]:
                own[option], count = totals[count], count + 1
                # A given tag is never the guess, so that it changes no other word's inputs.
                if option != _GIVEN and own[option] > own[best]:
                    best = option
        top, features[GUESS] = own[best], features[TAGS + best]
        for option in range(OPTIONS):
            own[option] -= top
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
