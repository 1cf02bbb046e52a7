"""How good the model in use is on the user's own text, and whether more checking would help."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.models.model import Model
from workbench.reporting.figures import Axis, Column, Estimate, Figure, Series, Table
from workbench.services import held_out, in_use
from workbench.services.held_out import ENOUGH_TO_TELL, MAIN, Score
from workbench.services.learning import Learner
from workbench.services.runs.plan import Plan
from workbench.store.project import Project

_POINTS = 5
_LABELS_IN_VIEW = 3


@dataclass(frozen=True)
class ModelSummary:
    name: str
    learned_from: str
    score: Score  # on the random sample
    labels: Sequence[str] = ()  # that the user works on

    @property
    def verdict(self) -> str:
        measures = self.score.measures
        if known := [label for label in self.labels if label in measures][:_LABELS_IN_VIEW]:
            scores = ", ".join(f"{label} {measures[label].percent:.0f}" for label in known)
            return f"F1 on a sample: {scores}"
        if main := measures.get(MAIN):
            return f"subject right {main.percent:.0f}% on a sample of {main.sentences:,}"
        return f"too few sentences to score: {len(self.score.verdicts)} of {ENOUGH_TO_TELL}"

    def __str__(self) -> str:
        if not self.learned_from:
            return f"{self.name}: check a few sentences"
        return f"{self.name}  ·  from {self.learned_from}  ·  {self.verdict}"

    @property
    def table(self) -> Table:
        rows = [
            (_title(name), Estimate(percent, interval) if interval else percent, sentences)
            for name, (percent, sentences, interval) in self.score.measures.items()
        ]
        percent = Column("%", 1, "In parentheses, the 95% interval.")
        columns = Column("Measure"), percent, Column("Sentences", 0)
        return Table(f"{self.name} on your text", columns, rows, self.score.sample_note)


def summarise(project: Project, model: Model | None) -> Steps[ModelSummary]:
    """Of the model in use, which is `model`."""
    name = in_use.name_in_use(project)
    if model is None:
        return ModelSummary(name, "", Score((), ()))
    checked = held_out.checked_sentences(project)
    sample = held_out.unseen(model, held_out.random_sample(held_out.divided(checked)[1]))
    learned_from = _learned_from(project, len(checked) - len(held_out.unseen(model, checked)))
    score = yield from held_out.score(model, sample)
    return ModelSummary(name, learned_from, score, project.labels.shown)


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
    training, test = learner.divide(project)
    sample = held_out.random_sample(test)
    if (count := len(sample)) < ENOUGH_TO_TELL:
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
    return _figure(scores, project.labels.shown)


def _figure(scores: dict[int, Score], labels: Sequence[str]) -> Figure:
    """A key is the ids of the sentences that the point's model gets wrong."""
    sizes, points = list(scores), list(scores.values())
    measured, series = [point.measures for point in points], list[Series]()
    names = [label for label in labels if label in measured[0]] or list(measured[0])[:1]
    for place, name in enumerate(names):
        values = [each[name].percent for each in measured]
        edges = [edge for each in measured if (edge := each[name].interval)]
        band = ([low for low, _ in edges], [high for _, high in edges]) if edges else None
        keys = [point.mistakes(name) for point in points]
        series += [
            Series(_title(name), sizes, values, "line", place, band, keys=keys),
            Series("", sizes, values, "points", place, keys=keys),
        ]
    band_note = "The band is the 95% interval. " * (MAIN in names)
    return Figure(
        "Is it worth going on?",
        Axis("Checked sentences learned from"),
        Axis("Score on your text, %"),
        series,
        caption=f"{_outlook(scores, names)} {band_note}{points[0].sample_note}",
    )


def _title(measure: str) -> str:
    return "Main subject right" if measure == MAIN else f"{measure}: F1"


def _outlook(scores: dict[int, Score], measures: Sequence[str]) -> str:
    if len(scores) < 2:
        return "Nothing has been learned yet."
    (few, before), (many, after) = list(scores.items())[-2:]
    was, now = ({n for name in measures for n in each.mistakes(name)} for each in (before, after))
    return (
        f"Going from {few:,} to {many:,} sentences mended {len(was - now)} of the sample and "
        f"broke {len(now - was)}, which leaves {len(now)} wrong."
    )


def _learned_from(project: Project, seen: int) -> str:
    """`seen` is how many of the checked sentences the model in use was trained on."""
    if (run := project.runs.get(project.parsing_run or 0)) is None:
        return "the EWT treebank"
    if run.lab == in_use.LEARNED:
        seen, start = run.record["sentences"], run.record["start name"]
    else:
        began = Plan.from_dict(run.record["settings"]).start
        start = "" if began is None else began.name if began.run else in_use.SHIPPED
    own = f"{seen:,} checked sentence{'s' * (seen != 1)}"
    return f"{start} + {own}" if start else f"{own} alone"
