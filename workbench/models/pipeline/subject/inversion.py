"""Whether a sentence is inverted: each verb is asked if it stands before the subject."""

import numpy as np
from numpy.typing import NDArray

from workbench.models.linear.layer import Layer
from workbench.models.linear.templates import MatrixTemplates
from workbench.models.pipeline.subject.feature_matrix import FINITE, GUESS, NONFINITE


def verb_rows(matrix: NDArray[np.uint16], landmarks: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.flatnonzero(((landmarks == FINITE) | (landmarks == NONFINITE))[matrix[:, GUESS]])


def seem_inverted(
    layer: Layer[MatrixTemplates],
    matrix: NDArray[np.uint16],
    bounds: NDArray[np.int64],
    landmarks: NDArray[np.int64],
) -> NDArray[np.bool_]:
    """For each sentence, whether any of its verbs is classed as standing before the subject."""
    verbs = verb_rows(matrix, landmarks)
    as_usual, inverted = layer.scores(layer.inputs(matrix, verbs)).T
    flagged = verbs[inverted > as_usual]
    return np.diff(np.searchsorted(flagged, bounds))[:, 0] > 0
