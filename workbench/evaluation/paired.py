"""Whether two parsers really differ, on the sentences that both were tested on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.evaluation.intervals import LEVEL, Z, ratio_variance, sign_flip_test, sign_test
from workbench.evaluation.scores import Answer, by_sentence, mean_counts
from workbench.evaluation.word_scores import WORD_MEASURES

FEWEST = 30
"""On fewer sentences than this, finding no difference says nothing."""


@dataclass(frozen=True, eq=False)
class PairedComparison:
    """Two parsers or runs on the test sentences that they share."""

    shared: int
    wins: Sequence[tuple[Answer, Answer]]  # the first run is right and the second wrong
    losses: Sequence[tuple[Answer, Answer]]
    difference: float  # the first run's score less the second's
    # By a measure of words: each sentence's lead in right words, and its number of words.
    leads: Sequence[tuple[float, float]] = ()

    @classmethod
    def between(
        cls, first: Sequence[Answer], second: Sequence[Answer], measure: str
    ) -> "PairedComparison":
        """A sentence goes to the run that has more of it right, on average over the seeds."""
        ours, theirs = by_sentence(first, measure), by_sentence(second, measure)
        shared = [(ours[key], theirs[key]) for key in ours if key in theirs]
        wins, losses, leads = [], [], []
        for own, other in shared:
            (right, size), (rival, rival_size) = (mean_counts(a, measure) for a in (own, other))
            # More of a tree may have been checked between the two runs.
            lead = right - rival * (size / rival_size)
            leads.append((lead, size))
            if lead > 0:
                wins.append((own[-1], other[0]))
            elif lead < 0:
                losses.append((own[0], other[-1]))
        total, counted = sum(lead for lead, _ in leads), sum(size for _, size in leads)
        of_words = leads if measure in WORD_MEASURES else ()
        return cls(len(shared), wins, losses, 100 * total / (counted or 1), of_words)

    @property
    def p(self) -> float:
        if self.leads:
            return sign_flip_test([lead for lead, _ in self.leads])
        return sign_test(len(self.wins), len(self.losses))

    @property
    def interval(self) -> tuple[float, float]:
        """Bonett and Price's 95% interval of the difference, for paired shares.

        Over several seeds each sentence on which the runs differ at all widens it in full. For a
        measure of words it is the normal interval, with the sentence as the unit.
        """
        if self.leads:
            margin = 100 * Z * math.sqrt(ratio_variance(self.leads)) if self.shared > 1 else 200
            return max(self.difference - margin, -100), min(self.difference + margin, 100)
        size = self.shared + 2
        centre = self.difference / 100 * self.shared / size
        differing = (len(self.wins) + len(self.losses) + 2) / size
        margin = Z * math.sqrt((differing - centre**2) / size)
        return 100 * max(centre - margin, -1), 100 * min(centre + margin, 1)

    @property
    def too_few(self) -> bool:
        return self.shared < FEWEST and self.p >= LEVEL
