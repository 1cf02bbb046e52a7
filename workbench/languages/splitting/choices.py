"""A single-layer net that chooses among options. With no weights, their priors decide."""

import itertools
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, NamedTuple, TypeAlias

from workbench.core.steps import Progress, Steps

FeatureWeights: TypeAlias = Mapping[str, float]

_PENALTY = 0.15  # on the square of each weight
_ITERATIONS = 60
_NEGLIGIBLE = 0.02
_EXAMPLES_A_STEP = 5_000
_SECONDS_A_STEP = 0.1

LEARNING = Progress("Learning how text is split")


class Option(NamedTuple):
    prior: float
    features: Sequence[str] = ()


KnownChoice: TypeAlias = tuple[Sequence[Option], int]
"""The options of one choice, and the index of the right one."""


def score(weights: FeatureWeights, option: Option) -> float:
    return option.prior + sum(map(weights.get, option.features, itertools.repeat(0.0)))


def yes_or_no(option: Option, answer: bool) -> KnownChoice:
    """An example that teaches `option` a score above zero, or below it."""
    return (Option(0.0), option), int(answer)


def fit(examples: Iterable[KnownChoice], earlier: FeatureWeights) -> Steps[FeatureWeights]:
    """The weights of a logistic regression on top of the priors, kept near the `earlier` ones."""
    import numpy as np  # here, so that `hypertag --help` does not wait for it
    from scipy import sparse

    numbers: dict[str, int] = {}
    columns, row_ends, priors, firsts, right = list[int](), [0], list[float](), list[int](), []
    for options, chosen in examples:
        if len(firsts) % _EXAMPLES_A_STEP == 0:
            yield LEARNING
        firsts.append(len(priors))
        right.append(len(priors) + chosen)
        for option in options:
            columns += [numbers.setdefault(name, len(numbers)) for name in option.features]
            row_ends.append(len(columns))
            priors.append(score(earlier, option))
    if not numbers:
        return earlier
    inputs = sparse.csr_array((np.ones(len(columns)), columns, row_ends))
    offsets, starts, targets = np.array(priors), np.array(firsts), np.array(right)
    sizes = np.diff(starts, append=len(priors))

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights + offsets
        scores -= np.maximum.reduceat(scores, starts).repeat(sizes)
        scores -= np.log(np.add.reduceat(np.exp(scores), starts)).repeat(sizes)
        errors = np.exp(scores)
        errors[targets] -= 1
        loss = _PENALTY * (weights @ weights) / 2 - scores[targets].sum()
        return loss, inputs.T @ errors + _PENALTY * weights

    found = yield from _minimum(loss_and_gradient, np.zeros(len(numbers)))
    changes = zip(numbers, found.round(2).tolist(), strict=True)
    return dict(earlier) | {
        name: round(earlier.get(name, 0.0) + change, 2)
        for name, change in changes
        if abs(change) >= _NEGLIGIBLE
    }


def _minimum(loss_and_gradient: Callable[[Any], tuple[float, Any]], start: Any) -> Steps[Any]:
    """SciPy cannot yield between its iterations, so it runs on a thread that Cancel can stop."""
    from scipy import optimize

    is_over = threading.Event()

    def stop_if_over(_: object) -> None:
        if is_over.is_set():
            raise StopIteration

    how = {"method": "L-BFGS-B", "jac": True, "options": {"maxiter": _ITERATIONS}}
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(
            optimize.minimize, loss_and_gradient, start, callback=stop_if_over, **how
        )
        try:
            while not wait([work], _SECONDS_A_STEP).done:
                yield LEARNING
        finally:
            is_over.set()
        return work.result().x


def read_weights(data: Mapping[str, Any]) -> dict[str, float]:
    return {name: float(weight) for name, weight in data.items()}
