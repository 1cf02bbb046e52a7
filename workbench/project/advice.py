"""The annotator's helpers, set to work on a project."""

from workbench.analysis.annotating import queues
from workbench.analysis.annotating.adviser import Adviser
from workbench.analysis.annotating.queues import Queue, Ranking
from workbench.project.project import Project
from workbench.project.search import to_do
from workbench.steps import Steps

STUDIED = 2_000
"""Suggestions learn from the latest annotations, so that retraining stays quick."""


def untaught_adviser(project: Project) -> Adviser:
    return Adviser(project.model(None), project.lexicon(), project.rules).warmed()


def taught_adviser(project: Project) -> Steps[Adviser]:
    studied = project.sentences.latest_annotated(STUDIED)
    return (yield from untaught_adviser(project).learning(studied)).warmed()


def rank(project: Project, queue: Queue, adviser: Adviser) -> Steps[Ranking]:
    store = project.sentences
    if queue is Queue.LIKELY_ERRORS:
        return queues.likely_errors(untaught_adviser(project), store.annotated())
    waiting = store.each(store.catalogue.ids[to_do(store.catalogue)].tolist())
    if queue is Queue.NETS_DISAGREE:
        return queues.nets_disagree(adviser, store.annotated(), waiting)
    return queues.least_confident(adviser, waiting)
