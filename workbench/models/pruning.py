"""Making a trained layer's weights small enough to store."""

import numpy as np
from numpy.typing import NDArray


def prune(
    weights: NDArray[np.float32], least: float, zero_below: float, precision: float
) -> tuple[NDArray[np.bool_], NDArray[np.float32]]:
    """Which rows have a weight of `least` or more, and those rows rounded. Row 0 always stays."""
    sizes = np.abs(weights)
    kept = sizes.max(axis=1) >= least
    kept[0] = True
    rows = np.where(sizes[kept] < zero_below, 0, weights[kept])
    return kept, (np.round(rows / precision) * precision).astype(np.float32)
