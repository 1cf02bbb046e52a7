"""The annotator's helpers, set to work on a project."""

from dataclasses import replace

from workbench.core.steps import Steps, finish
from workbench.corpus.sentence import Sentence
from workbench.features.annotate import queues
from workbench.features.annotate.draft import Draft
from workbench.features.annotate.queues import Queue, QueueRanking
from workbench.features.annotate.search import to_do
from workbench.features.annotate.suggester import Suggester
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.store.project import Project

STUDIED = 2_000
"""Suggestions learn from the latest annotations, so that retraining stays quick."""


def base_suggester(project: Project) -> Suggester:
    return Suggester(project.model(None), project.lexicon(), project.rules)


def trained_suggester(project: Project) -> Steps[Suggester]:
    studied = project.sentences.latest_annotated(STUDIED)
    return (yield from base_suggester(project).learning(studied)).warmed()


def send_parse(
    project: Project, model: Model, sentence: Sentence, parse: Parse
) -> tuple[int, bool]:
    """Store it as an annotation. Gives the sentence's id, and whether it had another subject.

    A sentence with the same words is annotated in its place, and keeps the tags that it has.
    """
    store, label = project.sentences, "Send to the corpus"
    annotation = Suggester(model, project.lexicon(), project.rules).retagged(parse).accepted()
    if (known := store.find(sentence.words)) is None:
        sent = replace(sentence, annotation=annotation, document=sentence.document or "from Parse")
        return finish(store.add([sent], label))[0], False
    assert known.id is not None
    draft = Draft(known)
    store.annotate(known.id, draft.under_stored_tags(annotation), label)
    placed = draft.stored and (draft.stored.subject, draft.stored.head)
    return known.id, placed not in (None, (parse.subject, parse.head))


def rank(project: Project, queue: Queue, suggester: Suggester) -> Steps[QueueRanking]:
    store = project.sentences
    if queue is Queue.LIKELY_ERRORS:
        return queues.likely_errors(base_suggester(project), store.annotated())
    waiting = store.each(store.catalogue.ids[to_do(project)].tolist())
    if queue is Queue.NETS_DISAGREE:
        return queues.nets_disagree(suggester, store.annotated(), waiting)
    return queues.least_confident(suggester, waiting)
