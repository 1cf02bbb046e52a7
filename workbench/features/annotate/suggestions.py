"""Suggestions and queue orders for a project's sentences."""

from workbench.core.steps import Steps
from workbench.features.annotate import queues
from workbench.features.annotate.queues import Queue, QueueRanking
from workbench.features.annotate.search import to_do
from workbench.features.annotate.suggester import Suggester
from workbench.features.parse.held_out import MOST_CHECKED
from workbench.features.parse.learning import Learner
from workbench.models.model import Model
from workbench.services import in_use
from workbench.store.project import Project


def suggester_in_use(project: Project) -> Suggester | None:
    """`None` while the project has no model."""
    if not in_use.has_model(project):
        return None
    return suggester_of(project, in_use.model_in_use(project)).warmed()


def suggester_of(project: Project, model: Model) -> Suggester:
    if model.tagset.fine == project.tagset.fine:
        return Suggester(model, model.lexicon)
    checked = project.sentences.latest_annotated(MOST_CHECKED)
    return Suggester(model, project.lexicon().including(checked))


def rank(project: Project, queue: Queue, suggester: Suggester) -> Steps[QueueRanking]:
    store = project.sentences
    if queue is Queue.LIKELY_ERRORS:
        return queues.likely_errors(Learner.of(project), store.annotated())
    waiting = store.each(store.catalogue.ids[to_do(project)].tolist())
    if queue is Queue.NETS_DISAGREE:
        return queues.nets_disagree(suggester, project.rules, store.annotated(), waiting)
    return queues.least_confident(suggester, waiting, project.labels.shown)
