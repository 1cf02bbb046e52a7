"""Storing a parse as checked, at the user's word."""

from collections.abc import Collection
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import (
    checked_only,
    combined,
    contradict,
    merged_columns,
    merged_tags,
)
from workbench.corpus.labels import TreeWork
from workbench.corpus.marks import WORD_COLUMNS
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import SUBJECT
from workbench.corpus.tagset import Tagset
from workbench.corpus.tree_agreement import with_spans_of_tree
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
    trees: TreeWork = TreeWork.NONE,
) -> int:
    """Store the spans of the labels that the user is shown, and return the sentence's id.

    A sentence of the corpus with the same words is annotated in its place, and keeps its tags and
    its other spans. To contradict what was checked there takes `overwrite`. The tree is stored
    only if `trees` says that it was on screen.
    """
    store = project.sentences
    if trees:
        new = accepted_tree(parse, trees, project.tagset)
    else:
        new = _accepted(parse, project.labels.shown)
    new = replace(new, origin=origin, queue=queue)
    with project.database.lock:
        known = sentence if sentence.id is not None else store.find(sentence.words)
        if known is None or known.id is None:
            document = sentence.document or "from Parse"
            sent = replace(sentence, annotation=combined(new, None), document=document)
            return finish(store.add([sent], _LABEL))[0]
        given = checked_only(known.annotation or Annotation.blank(len(known.words)))
        has_other_arcs = new.arcs and not set(given.arcs).issubset(new.arcs)
        if not overwrite and (has_other_arcs or contradict(new, given)):
            raise CorrectionConflict("the corpus has this sentence, checked and marked otherwise")
        if given.main_subject_checked:  # A sentence that was held out stays so.
            new = replace(new, queue=given.queue)
        kept = {
            name: cells
            for name, cells in merged_columns(given, new).items()
            if name in WORD_COLUMNS
        }
        new = replace(new, **merged_tags(given, new), **kept)
        store.annotate(known.id, combined(new, given), _LABEL)
        return known.id


def accepted_tree(parse: Parse, work: TreeWork, tagset: Tagset) -> Annotation:
    """As much of the parse as is shown with its tree, and the spans that the tree gives."""
    names = ["governors", "relations", *(WORD_COLUMNS if work is TreeWork.MORPHOLOGY else ["upos"])]
    columns = {name: getattr(parse, name) for name in names}
    tree = Annotation(Kind.TAGS_ONLY, parse.tags, fine_tags=parse.fine_tags, **columns)
    return with_spans_of_tree(parse.words, tree, tagset)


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
