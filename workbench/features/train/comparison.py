"""The whole comparison: every net on one split, then all of the paper's analyses."""

from collections.abc import Sequence

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, Steps, recording
from workbench.core.tasks import in_parallel
from workbench.features.train.experiment import MEASURES, TrainingData, run_plan
from workbench.features.train.learning_curve import (
    learning_curves,
    learning_figure,
    learning_table,
)
from workbench.features.train.paper.exhibits import describe_corpus, train_nets
from workbench.features.train.paper.replication import prepare_replication
from workbench.features.train.plan import Plan
from workbench.features.train.report import Runs, run_sections
from workbench.models.settings import Net, Settings
from workbench.reporting.figures import Figure, Sections, Table
from workbench.reporting.run_result import RunResult
from workbench.reporting.summary import summary_table


def compare_everything(
    data: TrainingData, settings: Settings, kept: Sequence[RunResult] = (), most: int | None = None
) -> Steps[Sections]:
    """`kept` are earlier runs to list. The paper's analyses use at `most` so many declaratives."""
    replication = yield from prepare_replication(data, settings, most)
    plans = Plan(settings).for_every_net()
    outlook, warnings = data.preview(Plan().split)
    paper = yield from train_nets(replication)
    runs = yield from _every_net(plans, data)
    return {
        "The data": [f"The nets are compared on one split. {outlook}", *warnings],
        **run_sections(runs),
        **({"The project's own runs": [summary_table(kept, MEASURES)]} if kept else {}),
        "More data": (yield from _more_data(plans, data)),
        "The paper's corpus statistics": describe_corpus(replication),
        "The paper's experiments": paper,
    }


def _every_net(plans: list[Plan], data: TrainingData) -> Steps[Runs]:
    [fold] = data.folds(Plan().split)
    shared, epochs = data.for_fold(fold), {plan: list[Epoch]() for plan in plans}
    works = {plan: recording(run_plan(plan, shared), epochs[plan]) for plan in plans}
    results = yield from in_parallel("Training every net", works)
    runs = {}
    for plan, result in results.items():
        scores = result.measures, result.intervals
        runs[RunResult(plan.name, plan.colour, plan.describe(), epochs[plan], *scores)] = (
            result.answers
        )
    return runs


def _more_data(plans: list[Plan], data: TrainingData) -> Steps[list[Figure | Table | str]]:
    firsts = [next(plan for plan in plans if plan.settings.net is net) for net in Net]
    try:
        curves = yield from learning_curves({p.name: p for p in firsts}, lambda _: data)
    except WorkbenchError as error:
        return [f"Not measured: {error}."]
    return [learning_figure(curves), learning_table(curves)]
