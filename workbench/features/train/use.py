"""Whether a run is fit to become the model in use."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.reporting.measures import LEAD
from workbench.services.in_use import has_model, model_in_use, name_in_use
from workbench.services.runs.baseline import Baseline
from workbench.services.runs.cases import Answer
from workbench.services.runs.plan import Plan
from workbench.services.runs.run_files import stored_answers
from workbench.services.runs.significance import PairedComparison
from workbench.store.project import Project
from workbench.store.runs import Run

_OVERALL = "overall"


def warning_before_use(project: Project, run: Run) -> Steps[str]:
    """Why the run may parse worse than the model in use; empty if nothing says so.

    Test sentences without a subject count too, but none that the model in use learned from.
    """
    plan = Plan.from_dict(run.record["settings"])
    if label := plan.settings.label:
        raise WorkbenchError(
            f"“{run.name}” marks only the first {label}, so it cannot be the project's parser"
        )
    if run.id == project.parsing_run or not has_model(project):
        return ""
    model, name = model_in_use(project), name_in_use(project)
    answers = stored_answers(project, run)
    unseen = [a for a in answers if a.sentence.in_scope and not model.lexicon.has_seen(a.sentence)]
    theirs = (yield from Baseline.of(model, unseen)).answers
    paired = PairedComparison.between(
        (run.name, name), _overall(unseen), _overall(theirs), _OVERALL
    )
    reasons = []
    if paired.difference < 0:
        reasons.append(
            f"“{run.name}” does worse than the model in use ({name}). Of {paired.shared:,} test "
            f"sentences, with a subject or without, it mends {len(paired.wins):,} and breaks "
            f"{len(paired.losses):,}."
        )
    if paired.too_few and plan.start is None:
        reasons.append(
            f"“{run.name}” was trained from nothing, so it lacks all that the model in use has "
            f"learned, and {paired.shared:,} test sentences that are new to both are too few to "
            "tell what that costs."
        )
    lost = set(model.labels).difference(project.runs.model(run.id).labels)
    if listed := ", ".join(label for label in project.labels.shown if label in lost):
        reasons.append(
            f"“{run.name}” has not learned labels that the model in use finds: {listed}."
        )
    return "\n\n".join(reasons)


def _overall(answers: Sequence[Answer]) -> list[Answer]:
    return [
        replace(a, verdict={_OVERALL: a.verdict[LEAD if a.gold.subject else "no_subject"]})
        for a in answers
    ]
