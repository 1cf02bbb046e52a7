"""Numbers gathered into bins."""

import itertools
import math
from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.features.study.variables.variable import Values
from workbench.services.fields import NO_VALUE
from workbench.services.numbers import written

MOST_BINS = 1_000
_USUAL_BINS = 10
_DIGITS = 9  # to which a quotient is rounded, so that 0.3 falls in the bin that begins at 3 × 0.1


def in_bins(values: Values, width: float | None = None) -> Values:
    """Bins of one width, which begin at its multiples. By default a round width gives about ten."""
    known = values.numbers[~values.missing]
    if not len(known):
        return Values([NO_VALUE], np.zeros(len(values.codes), np.int64), is_ordered=True)
    width = width or round_width(known)
    places = np.floor(np.round(values.numbers / width, _DIGITS))
    first, last = np.nanmin(places), np.nanmax(places)
    if last - first >= MOST_BINS:
        raise WorkbenchError(
            f"a width of {written(width)} gives more than {MOST_BINS:,} bins; choose a wider one"
        )
    edges = (np.arange(first, last + 2) * width).tolist()
    label = _labeller(known, edges)
    return _binned(list(itertools.starmap(label, itertools.pairwise(edges))), places - first)


def cut_at(values: Values, points: Sequence[float]) -> Values:
    """A bin below the first of the ascending points, and one from each point on."""
    label = _labeller(values.numbers[~values.missing], points)
    between = itertools.starmap(label, itertools.pairwise(points))
    labels = [f"under {written(points[0])}", *between, f"{written(points[-1])} and over"]
    places = np.searchsorted(points, values.numbers, "right")
    return _binned(labels, np.where(values.missing, np.nan, places))


def round_width(numbers: Floats) -> float:
    """1, 2 or 5 times a power of ten. Whole numbers get a whole width."""
    rough = float(np.ptp(numbers)) / _USUAL_BINS or 1.0
    power = 10.0 ** math.floor(math.log10(rough))
    width = next(step * power for step in (1, 2, 5, 10) if step * power >= rough)
    return max(width, 1.0) if _are_whole(numbers) else width


def _labeller(numbers: Floats, edges: Sequence[float]) -> Callable[[float, float], str]:
    """Whole numbers have bins such as “20–29”, and others such as “2 to under 2.5”."""
    if not (_are_whole(numbers) and _are_whole(np.array(edges))):
        return lambda low, high: f"{written(low)} to under {written(high)}"
    dash = " to " if edges[0] < 0 else "–"
    return lambda low, high: dash.join(map(written, sorted({low, high - 1})))


def _are_whole(numbers: Floats) -> bool:
    return bool((numbers == np.floor(numbers)).all())


def _binned(labels: list[str], places: Floats) -> Values:
    codes = np.nan_to_num(places, nan=len(labels)).astype(np.int64)
    return Values([*labels, NO_VALUE], codes, is_ordered=True)
