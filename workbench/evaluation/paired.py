"""Whether two parsers really differ, on the sentences that both were tested on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.evaluation.intervals import LEVEL, Z, sign_test
from workbench.evaluation.scores import Answer, by_sentence, percent_right

FEWEST = 30
"""On fewer sentences than this, finding no difference says nothing."""


@dataclass(frozen=True, eq=False)
class PairedComparison:
    """Two parsers or runs on the test sentences that they share."""

    shared: int
    wins: Sequence[tuple[Answer, Answer]]  # the first run is right and the second wrong
    losses: Sequence[tuple[Answer, Answer]]
    difference: float  # the first run's score less the second's

    @classmethod
    def between(
        cls, first: Sequence[Answer], second: Sequence[Answer], measure: str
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
        return cls(len(shared), wins, losses, total / (len(shared) or 1))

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
        margin = Z * math.sqrt((differing - centre**2) / size)
        return 100 * max(centre - margin, -1), 100 * min(centre + margin, 1)

    @property
    def too_few(self) -> bool:
        return self.shared < FEWEST and self.p >= LEVEL
