"""From a study to its hits, for the command line and the API."""

from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.features.study.coding.sifting import Sifted, sift
from workbench.features.study.hits import search_project
from workbench.features.study.studies import Study, find_study
from workbench.store.project import Project


def chosen_study(
    project: Project, name: str | None, query: str | None, thin: int = 0, seed: int = 1
) -> Study:
    """A saved study, or one of just a query. `thin` takes the place of its own sample."""
    if (name is None) == (query is None):
        raise WorkbenchError("name either a saved study or a query")
    study = Study(query or "") if name is None else find_study(project, name)
    return replace(study, coding=replace(study.coding, sample=thin, seed=seed)) if thin else study


def run_study(project: Project, study: Study) -> Steps[Sifted]:
    """The hits, with the study's variables and their codes."""
    found = yield from search_project(project, study.query, study.subcorpus)
    return sift(project, replace(found, variables=study.variables), study.coding)
