"""Accuracy against the amount of training data: would annotating more pay?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.corpus.sentence import Sentence
from workbench.evaluation.intervals import LEVEL
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scores import ParserScores

HALVINGS = 4


def portions(sentences: Sequence[Sentence]) -> list[Sequence[Sentence]]:
    """The first sixteenth, eighth, quarter and half of the sentences, and then all of them."""
    sizes = {len(sentences) // 2**halvings for halvings in range(HALVINGS + 1)}
    return [sentences[:size] for size in sorted(sizes)]


@dataclass(frozen=True, eq=False)
class LearningCurve:
    # By the number of training sentences, in rising order. All are scored on one test.
    points: Mapping[int, ParserScores]

    @property
    def last(self) -> ParserScores:
        return self.points[max(self.points)]

    def last_step(self, measure: str) -> PairedComparison:
        """The last point against the one before it, which learned from half as much."""
        half, whole = list(self.points.values())[-2:]
        return PairedComparison.between(whole.answers, half.answers, measure)

    def advice(self, measure: str) -> str:
        step, (low, high) = self.last_step(measure), self.last.interval(measure)
        if step.difference > 0 and step.p < LEVEL:
            return "Still rising"
        return "Unclear" if step.difference > 1 or high - low > 10 else "Levelling off"
