"""How far scores can be trusted, and whether two runs really differ."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.reporting.figures import Difference
from workbench.services.runs.cases import Answer, by_sentence, percent_right

LEVEL = 0.05
FEWEST = 30
"""On fewer sentences than this, finding no difference says nothing."""
_Z = statistics.NormalDist().inv_cdf(1 - LEVEL / 2)


def wilson_interval(percent: float, size: int) -> tuple[float, float]:
    """The 95% interval of a score on `size` sentences. It stays sound near 0 and 100."""
    share, weight = percent / 100, _Z**2 / size
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (100 * (share + weight / 2 + side * margin) / (1 + weight) for side in (-1, 1))
    return max(low, 0.0), min(high, 100.0)


def sign_test(wins: int, losses: int) -> float:
    """The two-sided chance of so uneven a tally between equals: McNemar's exact test."""
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


@dataclass(frozen=True, eq=False)
class PairedComparison:
    """Two runs on the test sentences that they share."""

    names: tuple[str, str]
    measure: str
    shared: int
    wins: Sequence[tuple[Answer, Answer]]  # the first run is right and the second wrong
    losses: Sequence[tuple[Answer, Answer]]
    difference: float  # the first run's score less the second's

    @classmethod
    def between(
        cls, names: tuple[str, str], first: Sequence[Answer], second: Sequence[Answer], measure: str
    ) -> "PairedComparison":
        """Over several seeds, a sentence goes to the run that has it right more often."""
        ours, theirs = by_sentence(first, measure), by_sentence(second, measure)
        shared = [(ours[key], theirs[key]) for key in ours if key in theirs]
        wins, losses, total = [], [], 0.0
        for own, other in shared:
            lead = percent_right(own, measure) - percent_right(other, measure)
            total += lead
            if lead > 0:
                wins.append((own[-1], other[0]))
            elif lead < 0:
                losses.append((own[0], other[-1]))
        return cls(names, measure, len(shared), wins, losses, total / (len(shared) or 1))

    @property
    def p(self) -> float:
        return sign_test(len(self.wins), len(self.losses))

    @property
    def interval(self) -> tuple[float, float]:
        """Bonett and Price's 95% interval of the difference, for paired shares.

        Over several seeds each sentence on which the runs differ at all widens it in full.
        """
        size = self.shared + 2
        centre = self.difference / 100 * self.shared / size
        differing = (len(self.wins) + len(self.losses) + 2) / size
        margin = _Z * math.sqrt((differing - centre**2) / size)
        return 100 * max(centre - margin, -1), 100 * min(centre + margin, 1)

    @property
    def too_few(self) -> bool:
        return self.shared < FEWEST and self.p >= LEVEL

    @property
    def verdict(self) -> str:
        if self.too_few:
            return "There are too few test sentences to tell."
        ahead = len(self.wins) - len(self.losses) if self.p < LEVEL else self.difference
        better, worse = (f"“{name}”" for name in self.names[:: 1 if ahead > 0 else -1])
        if self.p < LEVEL:
            return f"{better} is reliably better than {worse}."
        if not ahead:
            return f"{better} and {worse} are level."
        return f"{better} is ahead of {worse}, but that could be chance."

    @property
    def reasons(self) -> str:
        """The difference and the tally, as the run that is ahead sees them."""
        if not self.wins and not self.losses:
            return f"They get the same ones right of {self.shared:,} test sentences."
        side = 1 if self.difference >= 0 else -1
        gap = Difference(side * self.difference, sorted(side * end for end in self.interval))
        (first, second), (wins, losses) = self.names[::side], (self.wins, self.losses)[::side]
        return (
            f"{gap:.1f} points on {self.shared:,} test sentences: “{first}” alone gets "
            f"{len(wins):,} right, and “{second}” alone {len(losses):,}."
        )
