"""A single-layer net that chooses among options. With no weights, their priors decide."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

FeatureWeights: TypeAlias = Mapping[str, float]

_PENALTY = 0.15  # on the square of each weight
_ITERATIONS = 60
_NEGLIGIBLE = 0.02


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


def fit(examples: Iterable[KnownChoice], earlier: FeatureWeights) -> FeatureWeights:
    """The weights of a logistic regression on top of the priors, kept near the `earlier` ones."""
    import numpy as np  # here, so that `hypertag --help` does not wait for it
    from scipy import optimize, sparse

    numbers: dict[str, int] = {}
    columns, row_ends, priors, firsts, right = list[int](), [0], list[float](), [], []
    for options, chosen in examples:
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

    limit = {"maxiter": _ITERATIONS}
    start = np.zeros(len(numbers))
    found = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=limit)
    changes = zip(numbers, found.x.round(2).tolist(), strict=True)
    return dict(earlier) | {
        name: round(earlier.get(name, 0.0) + change, 2)
        for name, change in changes
        if abs(change) >= _NEGLIGIBLE
    }


def read_weights(data: Mapping[str, Any]) -> dict[str, float]:
    return {name: float(weight) for name, weight in data.items()}
