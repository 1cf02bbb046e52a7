"""The project's one model in use, which every workspace and `--project` parse with."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.languages import get_language
from workbench.models.model import Model
from workbench.models.training import fine_tune, why_not_fine_tune
from workbench.store.base_models import BaseModel, base_model
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.runs import Run

LEARNED = "learned"
"""The lab of the runs that hold the models learned in the background."""
NO_MODEL = (
    "this project has no model yet; add its language (File › Languages, or “hypertag languages "
    "add”), or check some sentences, which the window and “hypertag analyse” learn from"
)

ModelSource: TypeAlias = int | Path | None
"""A run's id, a model file, or `None` for the base model of the project's language."""

_STATE = "model in use"


def base_of(project: Project) -> BaseModel | None:
    """The base model of the project's language. It may be added or removed at any time."""
    return base_model(project.language)


def base_name(project: Project) -> str:
    """Also for a base model that the project once used, and that has been removed since."""
    base = base_of(project)
    return base.name if base else f"{get_language(project.language).name} model"


def base_version(project: Project) -> str:
    """It changes when a base model is added, replaced or removed."""
    base = base_of(project)
    return base.version if base else ""


def announce_base(project: Project) -> None:
    """Tell whatever follows the project that its base model has changed."""
    with project.history.edit("Change the base model", Topic.PARSING_MODEL, undoable=False):
        keep_state(project, declined=None)


def has_model(project: Project) -> bool:
    return project.parsing_run is not None or base_of(project) is not None


def model_in_use(project: Project) -> Model:
    """The model that the project parses with, under its present rules and lexicon."""
    return project_model(project, project.parsing_run)


def project_model(project: Project, source: ModelSource) -> Model:
    """The model with the project's tags, rules and lexicon, if its tags can be converted."""
    model = stored_model(project, source)
    with project.database.lock:
        tagset, edits = project.tagset, project.lexicon_edits
        rules = project.rules
    if model.tagset.fine == tagset.fine:
        lexicon = None if edits == model.lexicon.edits else replace(model.lexicon, edits=edits)
        return model if rules == model.rules and lexicon is None else model.using(rules, lexicon)
    if why_not_fine_tune(model, tagset):
        return model
    return finish(fine_tune(model, (), project.lexicon(), rules))


def stored_model(project: Project, source: ModelSource) -> Model:
    """The model as it was trained, without the project's later edits."""
    from workbench.store.model_file import load_model

    if isinstance(source, Path):
        return load_model(source)
    if source is not None:
        return project.runs.model(source)
    if (base := base_of(project)) is None:
        raise WorkbenchError(NO_MODEL)
    return base.load()


def name_of(project: Project, source: ModelSource) -> str:
    if isinstance(source, Path):
        return source.name
    if source is not None and (run := project.runs.get(source)):
        return run.name
    return base.name if (base := base_of(project)) else "No model yet"


def name_in_use(project: Project) -> str:
    return name_of(project, project.parsing_run)


def use_model(project: Project, run: int | None) -> None:
    """Make a run's model, or with `None` the base model, the model in use.

    It is no step of undo, since it may happen in the background. `go_back` reverses it.
    """
    if stored := project.runs.get(run or 0):
        require_usable(stored)
    with project.history.edit("Choose the model in use", Topic.PARSING_MODEL, undoable=False):
        if run != project.parsing_run:
            keep_state(project, previous=[project.parsing_run] if has_model(project) else [])
            project.values.put("parsing run", run)


def require_usable(run: Run) -> None:
    """Raise for a run of one label. A learned model's record has no plan."""
    plan = run.record.get("settings", {})
    if label := plan.get("settings", {}).get("label"):
        raise WorkbenchError(
            f"“{run.name}” marks only the first {label}, so it cannot be the project's parser"
        )


def previous_name(project: Project) -> str:
    """The name of the model that `go_back` returns to; empty if there is none."""
    for run in state(project).get("previous", ()):
        if run != project.parsing_run and (project.runs.get(run) if run else base_of(project)):
            return name_of(project, run)
    return ""


def go_back(project: Project) -> None:
    with project.database.lock:
        if previous_name(project):
            use_model(project, state(project)["previous"][0])


def declined_run(project: Project) -> Run | None:
    """The latest learned model, if it did worse than the one in use, which the user has kept."""
    run = project.runs.get(state(project).get("declined") or 0)
    return run if run and run.record["rival"] == project.parsing_run else None


def state(project: Project) -> dict[str, Any]:
    """What the project stores of the previous model in use, and of background learning."""
    return dict(project.values.get(_STATE) or {})


def keep_state(project: Project, **changes: object) -> None:
    with project.database.lock:
        project.values.put(_STATE, state(project) | changes)
