"""How far scores can be trusted, and whether two runs really differ."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.features.train.cases import Answer

LEVEL = 0.05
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

    @classmethod
    def between(
        cls, names: tuple[str, str], first: Sequence[Answer], second: Sequence[Answer], measure: str
    ) -> "PairedComparison":
        """Over several seeds, a sentence goes to the run that has it right more often."""
        ours, theirs = _by_sentence(first, measure), _by_sentence(second, measure)
        shared = [(ours[key], theirs[key]) for key in ours if key in theirs]
        wins, losses = [], []
        for own, other in shared:
            lead = _share_right(own, measure) - _share_right(other, measure)
            if lead > 0:
                wins.append((own[-1], other[0]))
            elif lead < 0:
                losses.append((own[0], other[-1]))
        return cls(names, measure, len(shared), wins, losses)

    @property
    def p(self) -> float:
        return sign_test(len(self.wins), len(self.losses))

    @property
    def verdict(self) -> str:
        if not self.shared:
            return "These runs cannot be compared."
        if self.p >= LEVEL:
            return "The difference could well be chance."
        better, worse = self.names if len(self.wins) > len(self.losses) else self.names[::-1]
        return f"{better} is reliably better than {worse}."

    @property
    def reasons(self) -> str:
        if not self.shared:
            return "They share no test sentence that this measure applies to. Use the same split."
        if not self.wins and not self.losses:
            return f"They get the same ones right of their {self.shared:,} shared test sentences."
        chance = "under 0.1%" if self.p < 0.001 else f"{100 * self.p:.{int(self.p < 0.1)}f}%"
        return (
            f"Of {self.shared:,} shared test sentences, {self.names[0]} alone gets "
            f"{len(self.wins):,} right and {self.names[1]} alone {len(self.losses):,}. Equally "
            f"good nets would differ that much in {chance} of tests (McNemar's exact test)."
        )


def _by_sentence(answers: Sequence[Answer], measure: str) -> dict[object, list[Answer]]:
    """Each sentence's answers, the wrong ones first. A changed annotation is a new key."""
    groups = defaultdict[object, list[Answer]](list)
    for answer in answers:
        if measure in answer.verdict:
            groups[answer.sentence.words, answer.gold].append(answer)
    for group in groups.values():
        group.sort(key=lambda answer: answer.verdict[measure])
    return groups


def _share_right(answers: list[Answer], measure: str) -> float:
    return sum(answer.verdict[measure] for answer in answers) / len(answers)
