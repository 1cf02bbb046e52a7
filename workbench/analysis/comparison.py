"""The whole comparison: every net on one split, then all of the paper's analyses."""

from collections.abc import Sequence

from workbench.analysis.experiments.cases import Answer
from workbench.analysis.experiments.experiment import MEASURES, Materials, run_plan
from workbench.analysis.experiments.learning_curve import (
    learning_curves,
    learning_figure,
    learning_table,
)
from workbench.analysis.experiments.plan import Plan
from workbench.analysis.experiments.report import Runs, run_sections
from workbench.analysis.figures import Sections
from workbench.analysis.paper.exhibits import describe_corpus, train_nets
from workbench.analysis.paper.study import prepare_study
from workbench.analysis.runs.summary import summary_table
from workbench.analysis.runs.trial import Trial
from workbench.errors import WorkbenchError
from workbench.nets.settings import Net, Settings
from workbench.steps import Epoch, Steps, recording
from workbench.together import overlapping, together


def compare_everything(
    materials: Materials, settings: Settings, kept: Sequence[Trial] = (), most: int | None = None
) -> Steps[Sections]:
    """`kept` are earlier runs to list. The paper's analyses use at `most` so many declaratives."""
    study = yield from prepare_study(materials, settings, most)
    plans = Plan(settings).for_every_net()
    [fold] = materials.folds(Plan().split)
    outlook, warnings = materials.preview(Plan().split)
    paper, more_data, runs = yield from overlapping(
        "Training the nets",
        train_nets(study),
        _more_data(plans, materials),
        _run_each(plans, materials.for_fold(fold)),
    )
    return {
        "The data": [f"The nets are compared on one split. {outlook}", *warnings],
        **run_sections(runs),
        **({"The project's own runs": [summary_table(kept, MEASURES)]} if kept else {}),
        **more_data,
        "The paper's corpus statistics": describe_corpus(study),
        "The paper's experiments": paper,
    }


def _run_each(plans: list[Plan], materials: Materials) -> Steps[Runs]:
    def run(plan: Plan) -> Steps[tuple[Trial, list[Answer]]]:
        epochs: list[Epoch] = []
        result = yield from recording(run_plan(plan, materials), epochs)
        scores = result.measures, result.intervals
        return Trial(plan.name, plan.colour, plan.describe(), epochs, *scores), result.answers

    runs = yield from together("Training every net", {plan: run(plan) for plan in plans})
    return dict(runs.values())


def _more_data(plans: list[Plan], materials: Materials) -> Steps[Sections]:
    firsts = [next(plan for plan in plans if plan.settings.net is net) for net in Net]
    try:
        curves = yield from learning_curves({p.name: p for p in firsts}, lambda _: materials)
    except WorkbenchError as error:
        return {"More data": [f"Not measured: {error}."]}
    return {"More data": [learning_figure(curves), learning_table(curves)]}
