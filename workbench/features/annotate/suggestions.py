"""The ranking of a project's sentences for each queue."""

from workbench.core.steps import Steps
from workbench.features.annotate import queues
from workbench.features.annotate.queues import Queue, QueueRanking
from workbench.features.annotate.search import to_do
from workbench.services.learning import BackgroundTraining
from workbench.services.suggester import Suggester
from workbench.store.project import Project


def rank(project: Project, queue: Queue, suggester: Suggester) -> Steps[QueueRanking]:
    store = project.sentences
    if queue is Queue.LIKELY_ERRORS:
        return queues.likely_errors(BackgroundTraining.of(project), store.annotated())
    waiting = store.each(store.catalogue.ids[to_do(project)].tolist())
    if queue is Queue.NETS_DISAGREE:
        return queues.nets_disagree(suggester, project.rules, store.annotated(), waiting)
    return queues.least_confident(suggester, waiting, project.labels.shown)
