"""The deviance of a mixed logistic model, by the Laplace approximation."""

import math
from collections.abc import Callable, Collection

import numpy as np

from workbench.core.arrays import Floats, Ints

_MOST_STEPS, _MOST_HALVINGS, _SETTLED = 60, 20, 1e-9


class SteadyDeviance:
    """mixedlm's deviance, for as long as that can be had.

    mixedlm finds the groups' intercepts by whole Newton steps from 0. For a group that lies far
    from the rest, such as a verb that hardly alternates, they overshoot, and it gives infinity.
    From then on the same quantity is found here, by shortened steps from the last intercepts.
    """

    def __init__(
        self,
        compiled: Callable[[Floats], float],
        matrix: Floats,
        outcome: Floats,
        groups: Collection[Ints],
    ) -> None:
        from scipy import sparse

        self._compiled, self._has_failed = compiled, False
        self._matrix, self._outcome = matrix, outcome
        self._sizes = [int(codes.max()) + 1 for codes in groups]
        ones, rows = np.ones(len(outcome)), np.arange(len(outcome))
        self._members = sparse.hstack([sparse.csr_array((ones, (rows, g))) for g in groups], "csr")
        self._modes = np.zeros(sum(self._sizes))  # the intercepts, in standard deviations

    def __call__(self, point: Floats) -> float:
        """`point` has each random intercept's standard deviation, and then the weights."""
        if not self._has_failed and math.isfinite(deviance := self._compiled(point)):
            return deviance
        self._has_failed = True
        return self._by_short_steps(*np.split(point, [len(self._sizes)]))

    def _by_short_steps(self, deviations: Floats, weights: Floats) -> float:
        from scipy import sparse, special
        from scipy.sparse.linalg import splu

        members = self._members @ sparse.diags_array(np.repeat(deviations, self._sizes))
        fixed, modes, signs = self._matrix @ weights, self._modes, 2 * self._outcome - 1

        def penalised(own: Floats) -> float:
            return float(own @ own - 2 * special.log_expit(signs * (fixed + members @ own)).sum())

        for _ in range(_MOST_STEPS):
            chances, here = special.expit(fixed + members @ modes), penalised(modes)
            information = members.T @ sparse.diags_array(chances * (1 - chances)) @ members
            factors = splu((information + sparse.eye_array(len(modes))).tocsc(), "MMD_AT_PLUS_A")
            step = factors.solve(members.T @ (self._outcome - chances) - modes)
            if np.abs(step).max() < _SETTLED:
                self._modes = modes
                return here + float(np.log(np.abs(factors.U.diagonal())).sum())
            ends = (modes + step / 2**halvings for halvings in range(_MOST_HALVINGS))
            modes = next((end for end in ends if penalised(end) <= here * (1 + 1e-12)), modes)
        return math.inf
