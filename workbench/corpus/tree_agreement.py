"""Keeping a sentence's tree and its subjects, verbs and objects in step, whichever is edited.

Each is changed only where the edit of the other contradicts it, and nothing is guessed.
"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.sentence import Annotation
from workbench.corpus.span_editing import with_suggestions
from workbench.corpus.spans import (
    CLAUSE_LABELS,
    MAIN_CLAUSE,
    OBJECT,
    SUBJECT,
    VERB,
    LabelledSpan,
    Spans,
)
from workbench.corpus.tagset import Tagset
from workbench.corpus.tokens import has_letter_or_digit
from workbench.corpus.tree_editing import PartialTree
from workbench.corpus.treebank import (
    AUXILIARIES,
    UNIVERSAL_RELATIONS,
    VERBS,
    annotate_tree,
    label_of,
    relation_and_subtype,
    tree_words,
)


def with_spans_of_tree(words: Sequence[str], annotation: Annotation, tagset: Tagset) -> Annotation:
    """The annotation after an edit of its tree. The spans of the user's own labels stay.

    A whole tree gives the spans of every clause, which are then checked. A partial tree only
    removes the spans that it contradicts, and their labels are then no longer checked.
    """
    tree = PartialTree.of(annotation)
    if not _is_universal(tree):
        return annotation
    if not tree.is_whole(len(words)) or not all(annotation.upos or [None]):
        return _without_contradicted_spans(words, annotation, tree)
    implied = annotate_tree(tagset, tree_words(words, annotation), (None,) * len(words))
    own_labels = annotation.labels.difference(CLAUSE_LABELS)
    return replace(
        annotation,
        kind=implied.kind,
        spans=with_suggestions(implied.spans, annotation.spans, own_labels),
        name_words=implied.name_words,
        checked=annotation.checked | implied.checked,
    )


def contradicts(tree: PartialTree, words: Sequence[str], span: LabelledSpan) -> bool:
    """Whether no way of completing the tree would give this span of a clause."""
    if span.label not in CLAUSE_LABELS:
        return False
    if (head := _head_of(span, tree)) is None:
        return len(_leaving(tree, span)) > 1
    relation = tree.relations.get(head)
    if span.label == VERB:
        return relation is not None and relation_and_subtype(relation)[0] == "aux"
    if relation is not None and label_of(relation) != span.label:
        return True
    governor = tree.governors.get(head)
    if governor is not None:
        is_in_other_clause = span.is_main_subject and tree.governors.get(governor, ROOT) != ROOT
        if is_in_other_clause or governor == ROOT or governor in range(*span.span):
            return True
    return bool(_across_edges(tree, words, span, head))


def governors_to_fit(tree: PartialTree, words: Sequence[str], span: LabelledSpan) -> dict[int, int]:
    """New governors for the words whose arcs cross the edges of a subject or an object.

    They are a guess: the head for a word inside the span, and the head's governor for one outside.
    """
    head = span.head
    if (
        span.label not in (SUBJECT, OBJECT)
        or head is None
        or tree.governors.get(head, ROOT) == ROOT
    ):
        return {}
    crossing = _across_edges(tree, words, span, head)
    new = {word: head if word in range(*span.span) else tree.governors[head] for word in crossing}
    return {word: governor for word, governor in new.items() if word != governor}


def tree_under_spans(words: Sequence[str], old: Annotation, new: Annotation) -> PartialTree:
    """The tree of `old`, after its spans have been edited into those of `new`.

    A new subject or object gets the arc that it implies. Other arcs that the edit contradicts
    become unknown.
    """
    before = tree = PartialTree.of(old)
    if not before.governors or not _is_universal(before):
        return before
    for span in old.spans:
        if _was_removed(span, new, before) and span.head is not None:
            tree = tree.without([span.head])
    unchanged = set(map(_identity, old.spans))
    edited = [s for s in new.spans if s.label in CLAUSE_LABELS and _identity(s) not in unchanged]
    for span in edited:
        if (head := _head_of(span, before)) is None:
            tree = tree.without(_leaving(tree, span))
        elif span.label != VERB:
            tree = _with_argument(tree, span, head, old, new)
            tree = tree.without(_across_edges(tree, words, span, head))
        elif contradicts(tree, words, span):
            tree = tree.without([head])
        elif span.clause == MAIN_CLAUSE and (top := _predicate(tree, head)) is not None:
            tree = tree.attached(top, ROOT)
    return tree


def _without_contradicted_spans(
    words: Sequence[str], annotation: Annotation, tree: PartialTree
) -> Annotation:
    gone = [span for span in annotation.spans if contradicts(tree, words, span)]
    spans = tuple(span for span in annotation.spans if span not in gone)
    headed = {(span.label, _head_of(span, tree)) for span in spans}
    filled = {(label, tree.governors.get(head)) for label, head in headed if head is not None}
    unmarked = [
        (label, tree.governors.get(word))
        for word, relation in tree.relations.items()
        if (label := label_of(relation)) in (SUBJECT, OBJECT)
        and (label, word) not in headed
        and (label, tree.governors.get(word)) not in filled
    ]
    doubted = {span.label for span in gone} | {label for label, _ in unmarked}
    roots = [word for word, governor in tree.governors.items() if governor == ROOT]
    lacks_main_subject = any((SUBJECT, root) in unmarked for root in roots)
    is_main_subject_open = not any(span.is_main_subject for span in spans) and (
        annotation.subject or lacks_main_subject
    )
    if is_main_subject_open and annotation.kind is not Kind.OUT_OF_SCOPE:
        annotation = replace(annotation, kind=Kind.TAGS_ONLY, name_words=())
    return replace(annotation, spans=spans, checked=annotation.checked - doubted)


def _is_universal(tree: PartialTree) -> bool:
    """Whether its relations are UD's. Those of another scheme say nothing of subjects."""
    relations = set(tree.relations.values())
    names = {relation_and_subtype(relation)[0] for relation in relations}
    return names <= UNIVERSAL_RELATIONS or SUBJECT in map(label_of, relations)


def _identity(span: LabelledSpan) -> tuple[object, ...]:
    """Clauses other than the main one may be numbered anew without any change."""
    return span.label, span.span, span.head, span.clause == MAIN_CLAUSE


def _was_removed(span: LabelledSpan, new: Annotation, tree: PartialTree) -> bool:
    """Whether a person has said that its head does not have the role that the tree gives it."""
    if span.head is None or label_of(tree.relations.get(span.head, "")) != span.label:
        return False
    if not (span.label in new.checked or (span.is_main_subject and new.main_subject_checked)):
        return False
    # A clause such as “there is a leak” has two words with the role, and either may be its span.
    heads = (_head_of(other, tree) for other in new.spans if other.label == span.label)
    return not any(
        label_of(tree.relations.get(head, "")) == span.label
        and tree.governors.get(head) == tree.governors.get(span.head)
        for head in heads
        if head is not None
    )


def _head_of(span: LabelledSpan, tree: PartialTree) -> int | None:
    """Its own head, or else the only one of its words whose governor is outside it."""
    if span.head is not None:
        return span.head
    leaving = _leaving(tree, span)
    return leaving[0] if len(leaving) == 1 else None


def _leaving(tree: PartialTree, span: LabelledSpan) -> list[int]:
    inside = range(*span.span)
    return [word for word in inside if tree.governors.get(word, word) not in inside]


def _across_edges(
    tree: PartialTree, words: Sequence[str], span: LabelledSpan, head: int
) -> list[int]:
    """The words whose arcs make the head's phrase shorter or longer than the span.

    A phrase is an unbroken run, less the punctuation at its ends, so a dependant that stands
    apart from the span does not lengthen it.
    """
    inside = range(*span.span)
    written = [word for word in inside if word == head or has_letter_or_digit(words[word])]
    crossing = [
        word for word in _leaving(tree, span) if word != head and written[0] <= word <= written[-1]
    ]
    for outwards in range(inside.start - 1, -1, -1), range(inside.stop, len(words)):
        for word in outwards:
            top = word
            while top in tree.governors and tree.governors[top] not in inside:
                top = tree.governors[top]
            if top not in tree.governors or top in inside:
                break
            if has_letter_or_digit(words[word]):
                crossing.append(top)
    return crossing


def _with_argument(
    tree: PartialTree, span: LabelledSpan, head: int, old: Annotation, new: Annotation
) -> PartialTree:
    """With the arc of the head of this subject or object, as far as the span implies it."""
    before = PartialTree.of(old)
    former = _in_clause(old.spans, span.label, span.clause)
    verb = _in_clause(new.spans, VERB, span.clause)
    governor = None
    if verb is not None:
        governor = _predicate(before, verb)
    elif span.clause == MAIN_CLAUSE:
        governor = next((word for word, own in tree.governors.items() if own == ROOT), None)
    elif former is not None:
        governor = before.governors.get(former)
    relation, own = tree.relations.get(head, ""), tree.governors.get(head)
    verbs = [word for word, upos in enumerate(old.upos or ()) if upos in VERBS]
    has_role = label_of(relation) == span.label
    if governor is None and (has_role or own in verbs):
        governor = own
    if span.label == OBJECT and not has_role:
        relation = "obj"
    elif not has_role:
        relation = "csubj" if head in verbs else "nsubj"
        # A subtype such as “pass” is the clause's, whichever word is its subject.
        former_relation = "" if former is None else before.relations.get(former, "")
        name, subtype = relation_and_subtype(former_relation)
        if subtype and name in ("nsubj", "csubj"):
            relation += f":{subtype}"
    if governor is None or governor == ROOT or governor in range(*span.span):
        return tree.without([head]).related(head, relation)
    return tree.attached(head, governor).related(head, relation)


def _in_clause(spans: Spans, label: str, clause: int | None) -> int | None:
    """The head of the clause's span with this label."""
    return next((span.head for span in spans if (span.label, span.clause) == (label, clause)), None)


def _predicate(tree: PartialTree, verb: int) -> int | None:
    """The word that governs the verb's clause: the verb itself, unless it is a copula."""
    if verb not in tree.relations:
        return None
    is_auxiliary = relation_and_subtype(tree.relations[verb])[0] in AUXILIARIES
    governor = tree.governors.get(verb) if is_auxiliary else verb
    return None if governor == ROOT else governor
