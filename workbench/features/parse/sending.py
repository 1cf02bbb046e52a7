"""Storing a parse as checked, at the user's word."""

from collections.abc import Collection
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import checked_only, combined, contradict, merged_tags
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import SUBJECT
from workbench.models.parse import Parse
from workbench.services.shown import is_shown
from workbench.store.project import Project

_LABEL = "Send to the corpus"


class CorrectionConflict(WorkbenchError):
    """The corpus has a checked analysis that contradicts the parse. Nothing was stored."""


def store_parse(
    project: Project,
    sentence: Sentence,
    parse: Parse,
    queue: str,
    origin: Origin,
    overwrite: bool = False,
) -> int:
    """Store the spans of the labels that the user is shown, and return the sentence's id.

    A sentence of the corpus with the same words is annotated in its place, and keeps its tags and
    its other spans. To contradict what was checked there takes `overwrite`.
    """
    store = project.sentences
    new = replace(_accepted(parse, project.labels.shown), origin=origin, queue=queue)
    with project.database.lock:
        known = sentence if sentence.id is not None else store.find(sentence.words)
        if known is None or known.id is None:
            document = sentence.document or "from Parse"
            sent = replace(sentence, annotation=combined(new, None), document=document)
            return finish(store.add([sent], _LABEL))[0]
        given = checked_only(known.annotation or Annotation.blank(len(known.words)))
        if not overwrite and contradict(new, given):
            raise CorrectionConflict("the corpus has this sentence, checked and marked otherwise")
        if given.main_subject_checked:  # A sentence that was held out stays so.
            new = replace(new, queue=given.queue)
        store.annotate(known.id, combined(replace(new, **merged_tags(given, new)), given), _LABEL)
        return known.id


def _accepted(parse: Parse, shown: Collection[str]) -> Annotation:
    """The parse's shown spans, checked only for the labels that the model looked for."""
    labels = parse.labels.intersection(shown)
    if shown and not labels and SUBJECT not in shown:
        raise WorkbenchError(f"the model has not learned {', '.join(shown)}; mark it in Annotate")
    spans = tuple(span for span in parse.spans if is_shown(span, labels))
    kind = parse.kind
    if labels and SUBJECT not in labels:
        kind = Kind.TAGS_ONLY
    elif kind.in_scope:
        kind = Kind.DECLARATIVE if parse.subject else Kind.NO_SUBJECT
    return Annotation(kind, parse.tags, fine_tags=parse.fine_tags, spans=spans, checked=labels)
