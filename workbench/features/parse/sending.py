"""Storing a parse as checked, at the user's word."""

from collections.abc import Collection
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Annotation, Kind, Origin, Sentence
from workbench.corpus.spans import SUBJECT
from workbench.features.annotate.draft import Draft
from workbench.models.parse import Parse
from workbench.services.shown import is_shown
from workbench.store.project import Project

_LABEL = "Send to the corpus"


class CorrectionConflict(WorkbenchError):
    """The sentence has been checked, and found otherwise. Nothing was stored."""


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
    its other spans. If it was checked and found otherwise, that takes `overwrite`.
    """
    store, labels = project.sentences, _sought(parse, project.labels.shown)
    with project.database.lock:
        known = sentence if sentence.id is not None else store.find(sentence.words)
        given = known.annotation if known else None
        if given and not overwrite and _contradicts(parse, given, labels):
            raise CorrectionConflict("the corpus has this sentence, checked and marked otherwise")
        new = replace(_annotation(parse, given, labels), origin=origin, queue=queue)
        if known is None or known.id is None:
            sent = replace(sentence, annotation=new, document=sentence.document or "from Parse")
            return finish(store.add([sent], _LABEL))[0]
        if given is not None:
            kept = tuple(s for s in given.spans if s.is_main_subject or not is_shown(s, labels))
            new = Draft(replace(known, annotation=replace(given, spans=kept))).under_stored_tags(
                new
            )
            # A sentence that was held out stays so.
            new = new if given.kind is Kind.TAGS_ONLY else replace(new, queue=given.queue)
        store.annotate(known.id, new, _LABEL)
        return known.id


def _sought(parse: Parse, shown: Collection[str]) -> Collection[str]:
    """A sentence is not checked for a label that the model never looked for."""
    labels = [label for label in shown if label in parse.labels]
    if shown and not labels and SUBJECT not in shown:
        raise WorkbenchError(f"the model has not learned {', '.join(shown)}; mark it in Annotate")
    return labels


def _annotation(parse: Parse, given: Annotation | None, labels: Collection[str]) -> Annotation:
    spans = [span for span in parse.spans if is_shown(span, labels)]
    spans += [span for span in given.spans if not is_shown(span, labels)] if given else []
    kind = parse.kind
    if labels and SUBJECT not in labels:
        kind = given.kind if given else Kind.TAGS_ONLY
    elif kind.in_scope:
        kind = Kind.DECLARATIVE if parse.subject else Kind.NO_SUBJECT
    checked = frozenset(labels) | (given.checked if given else frozenset())
    return Annotation(kind, parse.tags, fine_tags=parse.fine_tags, spans=(*spans,), checked=checked)


def _contradicts(parse: Parse, given: Annotation, labels: Collection[str]) -> bool:
    """Whether storing it would change a span, or the lack of one, that a person has checked."""
    moved = given.subject != parse.subject or given.head not in (None, parse.head)
    if moved and (not labels or SUBJECT in labels) and given.kind is not Kind.TAGS_ONLY:
        return True
    theirs, ours = ({s[:2]: s.head for s in a.spans if s.label in labels} for a in (given, parse))
    added = any(label in given.checked for label, _ in ours.keys() - theirs.keys())
    return added or any(
        place not in ours or head not in (None, ours[place]) for place, head in theirs.items()
    )
