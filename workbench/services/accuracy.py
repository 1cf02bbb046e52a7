"""How good the model in use is on the user's own text, and whether more checking would help."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.core.wording import counted
from workbench.evaluation.learning_curve import LearningCurve, portions
from workbench.evaluation.scorer import ANY_KIND, F1
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.word_scores import LAS
from workbench.models.model import Model
from workbench.reporting.curves import learning_series
from workbench.reporting.figures import Axis, Column, Estimate, Figure, Series, Table
from workbench.services import held_out, in_use
from workbench.services.held_out import ENOUGH_TO_TELL
from workbench.services.learning import BackgroundTraining
from workbench.services.runs.plan import Plan
from workbench.store.project import Project

_LABELS_IN_VIEW = 3
_TITLES = {ANY_KIND: "Main subject right", LAS: "Arcs right (LAS)"}


@dataclass(frozen=True)
class ModelSummary:
    name: str
    learned_from: str
    scores: ParserScores  # on the random sample
    labels: Sequence[str] = ()  # that the user works on
    held_out: frozenset[int] = frozenset()  # the ids of those sentences

    @property
    def measures(self) -> list[str]:
        return _reliable_measures(self.scores)

    @property
    def verdict(self) -> str:
        """The score in a few words; empty while there are too few sentences for one."""
        percent, sentences = self.scores.measures, self.scores.counts[ANY_KIND]
        if LAS in self.measures:
            return f"arcs right {percent[LAS]:.0f}% on a sample of {self.scores.counts[LAS]:,}"
        if known := [label for label in self.labels if F1 + label in self.measures]:
            listed = (f"{label} {percent[F1 + label]:.0f}" for label in known[:_LABELS_IN_VIEW])
            return f"F1 on a sample: {', '.join(listed)}"
        if ANY_KIND in self.measures:
            return f"subject right {percent[ANY_KIND]:.0f}% on a sample of {sentences:,}"
        return ""

    def __str__(self) -> str:
        if not self.learned_from:
            return f"{self.name}: check a few sentences, or add one under File › Languages"
        return "  ·  ".join(filter(None, (self.name, f"from {self.learned_from}", self.verdict)))

    @property
    def table(self) -> Table:
        own = self.scores
        rows = [
            (_title(name), Estimate(own.measures[name], own.interval(name)), own.counts[name])
            for name in self.measures
        ]
        percent = Column("%", 1, "In parentheses, the 95% interval.")
        columns = Column("Measure"), percent, Column("Sentences", 0)
        return Table(
            f"{self.name} on your text", columns, rows, held_out.sample_note(own.sentences)
        )


def summarise(project: Project, model: Model | None) -> Steps[ModelSummary]:
    """Score the model in use, which the caller has loaded, on the random sample."""
    name = in_use.name_in_use(project)
    if model is None:
        return ModelSummary(name, "", ParserScores(()))
    checked = project.sentences.latest_annotated(held_out.MOST_CHECKED)
    first = held_out.first_checked(project, checked)
    held = held_out.unseen(model, held_out.divided(checked, first).test)
    learned_from = _learned_from(project, sum(map(model.lexicon.has_seen, checked)))
    trees = bool(project.labels.trees and model.relations)
    scores = yield from held_out.score_all_checked(model, held_out.random_sample(held), trees)
    ids = frozenset(sentence.id or 0 for sentence in held)
    return ModelSummary(name, learned_from, scores, project.labels.shown, ids)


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
    learner = BackgroundTraining.of(project)
    training, test = learner.divide()
    sample = held_out.random_sample(test)
    if (count := len(sample)) < ENOUGH_TO_TELL:
        checked = sum(sentence.spans_checked for sentence in learner.corpus)
        wanted = 2 * (ENOUGH_TO_TELL - count) + max(held_out.NEVER_HELD_OUT - checked, 0)
        raise WorkbenchError(
            f"too few sentences to tell: the random sample has {count} of {ENOUGH_TO_TELL}. "
            f"Check about {wanted} more in Annotate's Random sample queue"
        )
    parts, points = [(), *filter(None, portions(training))], dict[int, ParserScores]()
    trees = bool(project.labels.trees)
    for step, part in enumerate(parts):
        progress = Progress(f"Learning from {counted(len(part))}", step, len(parts))
        if learner.can_learn(part, trees):
            model = yield from masked(learner.learn(part, test, trees), progress)
        elif learner.start is not None:
            model = in_use.project_model(project, learner.source)
        else:
            continue
        scoring = held_out.score_all_checked(model, sample, trees)
        points[len(part)] = yield from masked(scoring, progress)
    if not points:
        raise WorkbenchError("no checked sentence is left to learn from; check some more")
    return _figure(LearningCurve(points), project.labels.shown)


def _figure(curve: LearningCurve, labels: Sequence[str]) -> Figure:
    """Each point opens the sentences that its model gets wrong."""
    reliable, series = _reliable_measures(curve.last), list[Series]()
    measures = [F1 + label for label in labels if F1 + label in reliable] or reliable[:1]
    measures = [LAS] if LAS in reliable else measures
    for place, measure in enumerate(measures):
        keys = [point.mistakes(measure) for point in curve.points.values()]
        line = learning_series(curve, measure, _title(measure), place, keys)
        series += [line, replace(line, name="", style="points", band=None)]
    note = held_out.sample_note(curve.last.sentences)
    return Figure(
        "Is it worth going on?",
        Axis("Checked sentences learned from"),
        Axis("Score on your text, %"),
        series,
        caption=f"{_outlook(curve, measures)} A band is the 95% interval. {note}",
    )


def _reliable_measures(scores: ParserScores) -> list[str]:
    """The main subject's measure, LAS and each label's F1, where they rest on enough sentences."""
    shown = (name for name in scores.measures if name in _TITLES or name.startswith(F1))
    return [name for name in shown if scores.counts[name] >= ENOUGH_TO_TELL]


def _title(measure: str) -> str:
    return _TITLES.get(measure) or f"{measure.removeprefix(F1)}: F1"


def _outlook(curve: LearningCurve, measures: Sequence[str]) -> str:
    if len(curve.points) < 2:
        return "Nothing has been learned yet."
    (few, before), (many, after) = list(curve.points.items())[-2:]
    if LAS in measures:
        step = curve.last_step(LAS)
        return (
            f"Going from {few:,} to {many:,} sentences changed LAS by {step.difference:+.1f} "
            f"points: {len(step.wins)} trees of the sample got better and {len(step.losses)} worse."
        )
    was, now = set(before.mistakes(*measures)), set(after.mistakes(*measures))
    return (
        f"Going from {few:,} to {many:,} sentences mended {len(was - now)} of the sample and "
        f"broke {len(now - was)}, which leaves {len(now)} wrong."
    )


def _learned_from(project: Project, seen: int) -> str:
    """`seen` is how many of the checked sentences the model in use was trained on."""
    if (run := project.runs.get(project.parsing_run or 0)) is None:
        return base.card().treebank if (base := in_use.base_of(project)) else ""
    if run.lab == in_use.LEARNED:
        seen, start = run.record["sentences"], run.record["start name"]
    else:
        began = Plan.from_dict(run.record["settings"]).start
        start = "" if began is None else began.name if began.run else in_use.base_name(project)
    own = counted(seen, "checked sentence")
    return f"{start} + {own}" if start else f"{own} alone"
