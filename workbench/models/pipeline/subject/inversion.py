"""Whether a sentence is inverted: each verb is asked if it stands before the subject."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.pipeline.subject.choices import Choices, score_options
from workbench.models.pipeline.subject.feature_matrix import FINITE, GUESS, NONFINITE
from workbench.models.pipeline.subject.layers import Layer
from workbench.models.pipeline.subject.links import locate


def verb_rows(matrix: NDArray[np.uint16], landmarks: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.flatnonzero(((landmarks == FINITE) | (landmarks == NONFINITE))[matrix[:, GUESS]])


def inversion_choices(layer: Layer, matrix: NDArray[np.uint16], verbs: NDArray[np.intp]) -> Choices:
    """For each of these rows, the options “as usual” and “inverted”."""
    options, bounds = np.arange(2 * len(verbs)), 2 * np.arange(len(verbs) + 1)
    inputs = locate(layer.index, matrix, verbs)
    return Choices(inputs, bounds, options // 2, options % 2, np.zeros(len(options)))


def seem_inverted(
    layer: Layer,
    matrix: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    landmarks: NDArray[np.int64],
) -> NDArray[np.bool_]:
    """For each sentence, whether any of its verbs is classed as standing before the subject."""
    verbs = verb_rows(matrix, landmarks)
    votes = score_options(layer.weights, inversion_choices(layer, matrix, verbs))
    flagged = verbs[votes[1::2] > votes[::2]]
    return np.diff(np.searchsorted(flagged, bounds))[:, 0] > 0
