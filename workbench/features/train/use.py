"""Whether a run is fit to become the model in use."""

from workbench.core.steps import Steps
from workbench.corpus.checked import TREE
from workbench.evaluation.paired import PairedComparison
from workbench.evaluation.scorer import ANY_KIND
from workbench.evaluation.scores import Answer
from workbench.evaluation.testing import score
from workbench.evaluation.word_scores import LAS
from workbench.services.in_use import has_model, model_in_use, name_in_use, require_usable
from workbench.services.runs.plan import Plan
from workbench.services.runs.run_files import stored_answers
from workbench.store.project import Project
from workbench.store.runs import Run


def warning_before_use(project: Project, run: Run) -> Steps[str]:
    """Why the run may parse worse than the model in use; empty if nothing says so.

    Test sentences without a subject count too, but none that the model in use learned from.
    """
    require_usable(run)
    if run.id == project.parsing_run or not has_model(project):
        return ""
    model, name = model_in_use(project), name_in_use(project)
    plan = Plan.from_dict(run.record["settings"])
    parts = [TREE] if plan.settings.trees and model.relations else []
    # They are judged again, since a run of an earlier release has no verdict on every kind.
    ours = [
        Answer.judged(answer.sentence, answer.analysis, parts)
        for answer in stored_answers(project, run)
        if answer.analysis and not model.lexicon.has_seen(answer.sentence)
    ]
    sentences = {answer.key: answer.sentence for answer in ours}.values()
    theirs = yield from score(model, sentences, parts, model.settings.given_tags)
    paired = PairedComparison.between(ours, theirs.answers, ANY_KIND)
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
    new = project.runs.model(run.id)
    if model.relations and not new.relations and project.labels.trees:
        reasons.append(
            f"“{run.name}” has learned no trees or lemmas, which the model in use gives."
        )
    elif (arcs := PairedComparison.between(ours, theirs.answers, LAS)).difference < 0:
        reasons.append(
            f"“{run.name}” gets {-arcs.difference:.1f} points fewer arcs right than the model in "
            f"use ({name}), in {arcs.shared:,} test sentences."
        )
    lost = set(model.labels).difference(new.labels)
    if listed := ", ".join(label for label in project.labels.shown if label in lost):
        reasons.append(
            f"“{run.name}” has not learned labels that the model in use finds: {listed}."
        )
    return "\n\n".join(reasons)
