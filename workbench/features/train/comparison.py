"""The whole comparison: every net on one split, then all of the paper's analyses."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Steps, recording
from workbench.core.tasks import in_parallel
from workbench.evaluation.scores import Answer
from workbench.features.train.cases import RunAnswers
from workbench.features.train.learning_curve import (
    learning_curves,
    learning_figure,
    learning_table,
)
from workbench.features.train.paper.exhibits import describe_corpus, train_nets
from workbench.features.train.paper.replication import prepare_replication
from workbench.features.train.report import run_sections, scores_table
from workbench.models.settings import Net
from workbench.reporting.figures import Figure, Sections, Table
from workbench.reporting.run_result import RunResult
from workbench.services.runs.experiment import RunData, run_plan
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.services.runs.record import run_record


def compare_everything(
    data: RunData, plan: Plan, kept: Sequence[RunResult] = (), most: int | None = None
) -> Steps[Sections]:
    """`kept` are earlier runs to list. `most` limits the paper's declaratives."""
    replication = yield from prepare_replication(data, plan.settings, most)
    plans = plan.for_every_net()
    paper = yield from train_nets(replication)
    return {
        "The data": _describe(plan, data),
        **run_sections((yield from _every_net(plans, data))),
        **({"The project's own runs": [scores_table(kept)]} if kept else {}),
        "More data": (yield from _more_data(plans, data)),
        "The paper's corpus statistics": describe_corpus(replication),
        "The paper's experiments": paper,
    }


def _describe(plan: Plan, data: RunData) -> list[str]:
    [fold], label = data.folds(plan), plan.label
    marked = sum(sentence.has_leading_span(label) for sentence in fold.test)
    paragraphs = [
        f"Each net is trained from nothing on {len(fold.train):,} sentences, and tested on "
        f"{marked:,} with {plan.marked} and {len(fold.test) - marked:,} without."
    ]
    if plan.subcorpus:
        paragraphs.append(f"Only the subcorpus “{plan.subcorpus}” is used.")
    if label:
        paragraphs.append(
            f"The nets mark each sentence's first {label}. The paper's tables call it the subject."
        )
    return paragraphs + data.warnings(fold.test)


def _every_net(plans: list[Plan], data: RunData) -> Steps[RunAnswers]:
    [fold] = data.folds(plans[0])
    shared, epochs = data.for_fold(fold), {plan: list[Epoch]() for plan in plans}
    works = {plan: recording(run_plan(plan, shared), epochs[plan]) for plan in plans}
    runs: dict[RunResult, Sequence[Answer]] = {}
    for plan, tested in (yield from in_parallel("Training every net", works)).items():
        record, shipped = yield from run_record(plan, data, tested)
        run = ParserLab().result(plan.name, {"settings": plan.to_dict(), **record})
        runs[replace(run, epochs=epochs[plan])] = tested.scores.answers
    return {**runs, run.baseline: shipped} if run.baseline else runs


def _more_data(plans: list[Plan], data: RunData) -> Steps[list[Figure | Table | str]]:
    firsts = [next(plan for plan in plans if plan.settings.net is net) for net in Net]
    try:
        curves = yield from learning_curves({plan.name: plan for plan in firsts}, lambda _: data)
    except WorkbenchError as error:
        return [f"Not measured: {error}."]
    return [learning_figure(curves), learning_table(curves)]
