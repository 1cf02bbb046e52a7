"""Why one parse beat another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.grammar.rules import Violation
from workbench.models.model import Contribution, Model
from workbench.models.parse import Parse

_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Contest:
    winner: Parse
    rival: Parse
    differences: Sequence[Contribution]  # for the winner if positive; they add up to `margin`
    violations: Sequence[Violation]  # what forbids the rival

    @property
    def margin(self) -> float:
        return self.winner.gamma - self.rival.gamma


def contest(model: Model, winner: Parse, rival: Parse) -> Contest:
    """The inputs that the two parses do not share, the weightiest first."""
    balance = defaultdict[str, float](float)
    for parse, sign in ((winner, 1), (rival, -1)):
        for name, value in model.contributions(parse):
            balance[name] += sign * value
    differences = [Contribution(*item) for item in balance.items() if abs(item[1]) > _NEGLIGIBLE]
    differences.sort(key=lambda difference: -abs(difference.value))
    return Contest(winner, rival, differences, model.violations(rival))
