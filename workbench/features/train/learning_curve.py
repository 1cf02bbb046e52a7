"""Accuracy against the amount of training data: would annotating more pay?"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.tasks import in_parallel
from workbench.corpus.splits import Fold, Split
from workbench.models.settings import SpanChoice, Stage
from workbench.reporting.figures import Axis, Column, Figure, Series, Table
from workbench.reporting.measures import LEAD, measure_columns
from workbench.reporting.run_result import shades, short_names
from workbench.reporting.summary import SENTENCES
from workbench.services.runs.cases import Answer, Cases, by_sentence
from workbench.services.runs.experiment import TrainingData, train_and_test
from workbench.services.runs.plan import Plan
from workbench.services.runs.significance import LEVEL, PairedComparison

_HALVINGS = 4
_FEWEST_SENTENCES = 8


@dataclass(frozen=True, eq=False)
class Point:
    sentences: int
    correct_a: float
    interval: tuple[float, float]
    answers: Sequence[Answer]


@dataclass(frozen=True, eq=False)
class LearningCurve:
    name: str
    plan: Plan
    points: Sequence[Point]  # each has twice the sentences of the one before

    @property
    def gain(self) -> float:
        """The points of correct-a that the last doubling of the training data added."""
        return self.points[-1].correct_a - self.points[-2].correct_a

    @property
    def tested(self) -> int:
        return len(by_sentence(self.points[-1].answers, LEAD))

    @property
    def advice(self) -> str:
        half, whole = self.points[-2:]
        paired = PairedComparison.between(("", ""), whole.answers, half.answers, LEAD)
        if self.gain > 0 and paired.p < LEVEL:
            return "Still rising"
        if self.gain > 1 or whole.interval[1] - whole.interval[0] > 10:
            return "Unclear"
        return "Levelling off"

    def cases(self, point: Point) -> Cases:
        title = f"{self.name} trained on {point.sentences:,} sentences"
        return Cases.judged(title, lambda: point.answers, LEAD)


def learning_curves(
    plans: Mapping[str, Plan], data_for: Callable[[Plan], TrainingData]
) -> Steps[list[LearningCurve]]:
    """Each named plan on its first fold's training sentences, and on parts of them."""
    portions = {}
    for data in {plan.data for plan in plans.values()}:
        portions[data] = yield from _portions(data_for(data), data.split)
    # A portion at a time, so that its nets share what is looked up in its lexicon.
    works = {
        (name, place): _point(plan, *portion)
        for data, parts in portions.items()
        for place, portion in enumerate(parts)
        for name, plan in plans.items()
        if plan.data == data
    }
    points = yield from in_parallel("Training on parts of the corpus", works)
    return [
        LearningCurve(short, plan, [points[key] for key in points if key[0] == name])
        for short, (name, plan) in zip(short_names(plans), plans.items(), strict=True)
    ]


def _point(plan: Plan, fold: Fold, data: TrainingData) -> Steps[Point]:
    settings = replace(plan.settings, stage=Stage.SUBJECT, spans=SpanChoice.MAIN)
    result = yield from train_and_test(settings, fold, data, curves=False)
    if (score := result.measures[LEAD]) is None:
        raise WorkbenchError("no test sentence has a marked subject")
    return Point(len(fold.train), score, result.scores["intervals"][LEAD], result.answers)


def learning_figure(curves: Sequence[LearningCurve]) -> Figure:
    series = [
        Series(
            curve.name,
            [point.sentences for point in curve.points],
            [point.correct_a for point in curve.points],
            colour=colour,
            band=([p.interval[0] for p in curve.points], [p.interval[1] for p in curve.points]),
            labels=[f"{curve.tested:,} test sentences"] * len(curve.points),
            keys=[curve.cases(point) for point in curve.points],
        )
        for curve, colour in zip(curves, shades(c.plan.colour for c in curves), strict=True)
    ]
    return Figure(
        "Accuracy against training data",
        Axis("training sentences", log=True),
        Axis(measure_columns({curve.plan.settings.label for curve in curves})[LEAD].title),
        series,
        caption="Every point of a run is scored on the same test sentences. "
        "Bands are 95% intervals.",
        end_labels=True,
    )


def learning_table(curves: Sequence[LearningCurve]) -> Table:
    gain = Column("Gain", 1, "The points that the last doubling of the training sentences added.")
    return Table(
        "Would more annotation help?",
        [Column("Run"), gain, SENTENCES, Column("Outlook")],
        [(curve.name, curve.gain, curve.tested, curve.advice) for curve in curves],
        "While a curve is still rising, annotate more. Once it levels off, more will add little. "
        "Unclear means that there are too few test sentences to tell.",
        keys=[curve.cases(curve.points[-1]) for curve in curves],
    )


def _portions(data: TrainingData, split: Split) -> Steps[list[tuple[Fold, TrainingData]]]:
    """Each holds the one before it, and the last is the whole fold."""
    fold = data.folds(split)[0]
    order = random.Random(0).sample(fold.train, len(fold.train))
    parts = [order[: len(order) >> halvings] for halvings in range(_HALVINGS, 0, -1)]
    parts = [part for part in parts if sum(s.declarative for s in part) >= _FEWEST_SENTENCES]
    if not parts:
        raise WorkbenchError(
            f"this needs some {2 * _FEWEST_SENTENCES} training sentences with a marked subject"
        )
    # The shipped lexicon may have counted the corpus, and a part must not know the rest's words.
    portions, data = [], replace(data, lexicon=data.lexicon.without(fold.train))
    for portion in (Fold(part, fold.test) for part in (*parts, fold.train)):
        yield Progress("Building the lexicon")
        portions.append((portion, data.for_fold(portion)))
    return portions
