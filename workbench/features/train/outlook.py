"""What a plan would train and test on, found without reading a large corpus."""

import statistics

from workbench.core.errors import WorkbenchError
from workbench.evaluation.paired import FEWEST
from workbench.languages import get_language
from workbench.models.training import require_arcs, why_not_fine_tune
from workbench.services.fields import DOCUMENT, Fields
from workbench.services.in_use import base_of
from workbench.services.runs.parser_lab import data_for
from workbench.services.runs.plan import Plan, Start
from workbench.store.base_models import base_tags
from workbench.store.catalogue import State
from workbench.store.project import Project

_MOST_READ = 2_000  # annotated sentences, which take a twentieth of a second
_MOST_GROUPS = 100  # A field with more values, such as an id, names no groups.
_TOO_FEW = "So few test sentences cannot tell nets apart. With folds, every sentence is tested."


def outlook(project: Project, plan: Plan) -> tuple[str, list[str]]:
    """How the plan divides the corpus, in words, and any warnings.

    For a small corpus it raises `WorkbenchError` if the run would.
    """
    annotated = len(project.sentences.catalogue.annotated())
    if annotated > _MOST_READ:
        return f"The project has {annotated:,} annotated sentences to draw on.", []
    data = data_for(project, plan)
    if data.start and (reason := why_not_fine_tune(data.start, project.tagset)):
        raise WorkbenchError(reason)
    folds = data.folds(plan)
    if plan.settings.trees:
        require_arcs(data.corpus, data.start)
    test = [sentence for fold in folds for sentence in fold.test]
    train = statistics.fmean(len(fold.train) for fold in folds)
    marked = sum(sentence.has_leading_span(plan.label) for sentence in test)
    scored = sum(sentence.in_scope_for(plan.label) for sentence in test)
    parts, warnings = [], data.warnings(test)
    if scored:
        parts.append(f"{marked:,} with {plan.marked} and {scored - marked:,} without")
    if len(test) > scored:
        parts.append(f"{len(test) - scored:,} that count only towards F1")
    if (marked or len(test)) < FEWEST and len(folds) == 1:
        warnings.append(_TOO_FEW)
    if plan.settings.trees and not any(sentence.has_checked_arcs for sentence in test):
        warnings.append("No test sentence has a checked arc, so the trees cannot be scored.")
    trainer = "Each fold" if len(folds) > 1 else "It"
    text = f"{trainer} trains on {train:,.0f} sentences. The test has {', and '.join(parts)}."
    return text, warnings


def starts(project: Project) -> dict[str, Start]:
    """The models that a run can adapt, by their names in the form."""
    options = {}
    if (base := base_of(project)) and base_tags(project.tagset, get_language(project.language)):
        options[f"{base.name}, adapted"] = Start(base.name)
    if run := project.runs.get(project.parsing_run or 0):
        options["Model in use, adapted"] = Start(run.name, run.id)
    return options


def groups(project: Project) -> list[tuple[str, str]]:
    """The field and value of each group of annotated sentences that could be held out."""
    fields, pairs = Fields(project), []
    annotated = fields.catalogue.having(State.DONE)
    for name in sorted(fields.names, key=DOCUMENT.__eq__):
        column = fields.column(name)[annotated]
        values = [column.values[code] for code in column.counts().nonzero()[0]]
        if 1 < len(values) <= _MOST_GROUPS:
            pairs += [(name, value) for value in sorted(values) if value]
    return pairs
