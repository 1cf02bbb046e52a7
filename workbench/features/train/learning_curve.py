"""The learning curves of Train's runs, each retrained on parts of its training sentences."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.tasks import in_parallel
from workbench.corpus.splits import Fold
from workbench.evaluation.learning_curve import LearningCurve, portions
from workbench.evaluation.scorer import LEAD
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.word_scores import LAS
from workbench.features.train.cases import Cases
from workbench.models.settings import SpanChoice, Stage
from workbench.reporting.curves import learning_series
from workbench.reporting.figures import Axis, Column, Figure, Table
from workbench.reporting.measures import measure_columns
from workbench.reporting.run_result import shades, short_names
from workbench.reporting.summary import SENTENCES
from workbench.services.runs.experiment import RunData, train_and_test
from workbench.services.runs.plan import Plan

_FEWEST_SENTENCES = 8


@dataclass(frozen=True, eq=False)
class RunCurve(LearningCurve):
    name: str
    plan: Plan
    measure: str

    def cases(self, size: int) -> Cases:
        title = f"{self.name} trained on {size:,} sentences"
        return Cases.judged(title, lambda: self.points[size].answers, self.measure)


def learning_curves(
    plans: Mapping[str, Plan], data_for: Callable[[Plan], RunData]
) -> Steps[list[RunCurve]]:
    """Each named plan on its first fold's training sentences, and on parts of them.

    The curves share one measure, so trees are learned only if every plan has them.
    """
    works, measure = {}, LAS if all(plan.lead == LAS for plan in plans.values()) else LEAD
    for shared in dict.fromkeys(plan.data for plan in plans.values()):
        # A portion at a time, so that its nets share what is looked up in its lexicon.
        for fold, data in (yield from _portions(data_for(shared), shared, measure)):
            for name, plan in plans.items():
                if plan.data == shared:
                    works[name, len(fold.train)] = _point(plan, fold, data, measure)
    points = yield from in_parallel("Training on parts of the corpus", works)
    return [
        RunCurve(
            {size: points[own, size] for own, size in works if own == name}, short, plan, measure
        )
        for short, (name, plan) in zip(short_names(plans), plans.items(), strict=True)
    ]


def _point(plan: Plan, fold: Fold, data: RunData, measure: str) -> Steps[ParserScores]:
    settings, needed = plan.settings, "a checked arc"
    if measure == LEAD:
        settings = replace(settings, stage=Stage.SUBJECT, spans=SpanChoice.MAIN, trees=False)
        needed = "a marked subject"
    scores = (yield from train_and_test(settings, fold, data)).scores
    if measure not in scores.measures:
        raise WorkbenchError(f"no test sentence has {needed}")
    return scores


def learning_figure(curves: Sequence[RunCurve]) -> Figure:
    measure = curves[0].measure
    series = [
        learning_series(curve, measure, curve.name, colour, list(map(curve.cases, curve.points)))
        for curve, colour in zip(curves, shades(c.plan.colour for c in curves), strict=True)
    ]
    return Figure(
        "Accuracy against training data",
        Axis("training sentences", log=True),
        Axis(measure_columns({curve.plan.label for curve in curves}, [measure])[measure].title),
        series,
        caption="Every point of a run is scored on the same test sentences. "
        "Bands are 95% intervals.",
        end_labels=True,
    )


def learning_table(curves: Sequence[RunCurve]) -> Table:
    gain = Column("Gain", 1, "The points that the last doubling of the training sentences added.")
    return Table(
        "Would more annotation help?",
        [Column("Run"), gain, SENTENCES, Column("Outlook")],
        [
            (
                c.name,
                c.last_step(c.measure).difference,
                c.last.counts[c.measure],
                c.advice(c.measure),
            )
            for c in curves
        ],
        "While a curve is still rising, annotate more. Once it levels off, more will add little. "
        "Unclear means that there are too few test sentences to tell.",
        keys=[curve.cases(max(curve.points)) for curve in curves],
    )


def _portions(data: RunData, plan: Plan, measure: str) -> Steps[list[tuple[Fold, RunData]]]:
    """Growing portions of the first fold. Each holds the one before, and the last is whole."""
    fold = data.folds(plan)[0]
    *parts, _ = portions(random.Random(0).sample(fold.train, len(fold.train)))
    parts = [
        part
        for part in parts
        if sum(s.has_leading_span(plan.label) for s in part) >= _FEWEST_SENTENCES
        and (measure != LAS or any(sentence.has_checked_arcs for sentence in part))
    ]
    if not parts:
        raise WorkbenchError(
            f"this needs some {2 * _FEWEST_SENTENCES} training sentences with a marked subject"
        )
    # The shipped lexicon may have counted the corpus, and a part must not know the rest's words.
    prepared, data = [], replace(data, lexicon=data.lexicon.without(fold.train))
    for portion in (Fold(list(part), fold.test) for part in (*parts, fold.train)):
        yield Progress("Building the lexicon")
        prepared.append((portion, data.for_fold(portion)))
    return prepared
