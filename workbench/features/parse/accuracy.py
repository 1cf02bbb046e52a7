"""How good the model in use is on the user's own text, and whether more checking would help."""

from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.features.parse import held_out, in_use
from workbench.features.parse.held_out import ENOUGH_TO_TELL, Score
from workbench.features.parse.learning import Learner
from workbench.features.train.plan import Plan
from workbench.models.model import Model
from workbench.models.span_scoring import span_scores
from workbench.reporting.figures import Axis, Column, Estimate, Figure, Series, Table
from workbench.store.project import Project

_POINTS = 5


@dataclass(frozen=True)
class ModelSummary:
    name: str
    learned_from: str
    score: Score  # on the random sample

    @property
    def verdict(self) -> str:
        count = len(self.score.verdicts)
        if count < ENOUGH_TO_TELL:
            return f"too few sentences to score: {count} of {ENOUGH_TO_TELL}"
        return f"subject right {self.score.percent:.0f}% on {count:,} of yours"

    def __str__(self) -> str:
        if not self.learned_from:
            return f"{self.name}: check a few sentences"
        return f"{self.name}  ·  from {self.learned_from}  ·  {self.verdict}"

    @property
    def table(self) -> Table:
        score = self.score
        rows: list[tuple[str, float, int]] = []
        if score.verdicts:
            right = Estimate(score.percent, score.interval)
            rows.append(("Main subject right", right, len(score.verdicts)))
        for label, found in span_scores(score.golds, score.parses).items():
            rows.append((f"{label}: F1", found.f1, sum(label in g.checked for g in score.golds)))
        percent = Column("%", 1, "In parentheses, the 95% interval.")
        columns = Column("Measure"), percent, Column("Sentences", 0)
        return Table(f"{self.name} on your text", columns, rows, score.sample_note)


def summarise(project: Project, model: Model | None) -> Steps[ModelSummary]:
    """Of the model in use, which is `model`."""
    name = in_use.name_in_use(project)
    if model is None:
        return ModelSummary(name, "", Score((), ()))
    checked = held_out.checked_sentences(project)
    sample = held_out.unseen(model, held_out.random_sample(held_out.divided(checked)[1]))
    learned_from = _learned_from(project, len(checked) - len(held_out.unseen(model, checked)))
    return ModelSummary(name, learned_from, (yield from held_out.score(model, sample)))


def declined_note(project: Project) -> str:
    """Why the latest learned model did not take over; empty if it did."""
    if (run := in_use.declined_run(project)) is None:
        return ""
    record = run.record
    return (
        f"{run.name} has learned your latest corrections, but did worse than "
        f"{in_use.name_in_use(project)}, which stays in use. Errors on the held-out sentences "
        f"({record['test']:,}): {record['errors']:,} against {record['rival errors']:,}."
    )


def accuracy_curve(project: Project) -> Steps[Figure]:
    """Trains again on the first so many checked sentences, and scores each on the same sample."""
    learner = Learner.of(project)
    training, test = learner.divide(held_out.checked_sentences(project))
    sample = held_out.random_sample(test)
    if (
        count := sum(held_out.knows_subject(s.annotation) for s in sample if s.annotation)
    ) < ENOUGH_TO_TELL:
        raise WorkbenchError(
            f"too few sentences to tell: the random sample has {count} of {ENOUGH_TO_TELL}. "
            f"Check about {2 * (ENOUGH_TO_TELL - count)} more in Annotate's Random sample queue"
        )
    sizes = sorted({0, *(len(training) >> halvings for halvings in range(_POINTS))})
    scores: dict[int, Score] = {}
    for step, size in enumerate(sizes):
        progress = Progress(f"Learning from {size:,} sentences", step, len(sizes))
        if learner.can_learn(training[:size]):
            model = yield from masked(learner.learn(training[:size], test), progress)
        elif learner.start is not None:
            model = in_use.project_model(project, learner.source)
        else:
            continue
        scores[size] = yield from masked(held_out.score(model, sample), progress)
    if not scores:
        raise WorkbenchError("no checked sentence is left to learn from; check some more")
    return _figure(scores)


def _figure(scores: dict[int, Score]) -> Figure:
    """A point's key is the ids of the sentences that it gets wrong."""
    points = list(scores.values())
    low, high = zip(*(point.interval for point in points), strict=True)
    wrong = [point.mistakes for point in points]
    series = Series(
        "", list(scores), [p.percent for p in points], "line", "accent", (low, high), keys=wrong
    )
    return Figure(
        "Is it worth going on?",
        Axis("Checked sentences learned from"),
        Axis("Subject right, %"),
        [series, Series("", series.x, series.y, "points", "accent", keys=wrong)],
        caption=f"{_outlook(scores)} The band is the 95% interval. {points[0].sample_note}",
    )


def _outlook(scores: dict[int, Score]) -> str:
    if len(scores) < 2:
        return "Nothing has been learned yet."
    (few, before), (many, after) = list(scores.items())[-2:]
    pairs = list(zip(before.verdicts, after.verdicts, strict=True))
    return (
        f"Going from {few:,} to {many:,} sentences mended {pairs.count((False, True))} and broke "
        f"{pairs.count((True, False))} of {len(pairs):,}; {after.verdicts.count(False)} are wrong."
    )


def _learned_from(project: Project, seen: int) -> str:
    """`seen` is how many of the checked sentences the model in use was trained on."""
    if (run := project.runs.get(project.parsing_run or 0)) is None:
        return "the EWT treebank"
    if run.lab == in_use.LEARNED:
        seen, alone = run.record["sentences"], run.record["from nothing"]
        start = "" if alone else in_use.name_of(project, run.record["start"])
    else:
        began = Plan.from_dict(run.record["settings"]).start
        start = "" if began is None else began.name if began.run else in_use.SHIPPED
    own = f"{seen:,} checked sentence{'s' * (seen != 1)}"
    return f"{start} + {own}" if start else f"{own} alone"
