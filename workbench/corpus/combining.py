"""Combining two annotations of one sentence, so that nothing which a person checked is lost."""

from dataclasses import replace
from typing import Any

from workbench.corpus.analysis import Analysis, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Annotation
from workbench.corpus.span_editing import with_suggestions
from workbench.corpus.spans import SUBJECT, LabelledSpan, with_main_subject
from workbench.corpus.tree_editing import PartialTree


def checked_only(annotation: Annotation) -> Annotation:
    """Without the tags or the main subject that nobody has vouched for."""
    if not annotation.tags_checked:
        annotation = replace(annotation, tags=(None,) * len(annotation.tags), fine_tags=None)
    return annotation if annotation.main_subject_checked else annotation.with_subject(None, None)


def combined(new: Annotation, old: Annotation | None) -> Annotation:
    """`new` for the parts that it was checked for, and what was checked of `old` for the rest."""
    new, old = checked_only(new), checked_only(old or Annotation.blank(len(new.tags)))
    spans = with_suggestions(new.spans, old.spans, old.labels - new.checked)
    placing = old if old.main_subject_checked and not new.main_subject_checked else new
    kind, checked = placing.kind, new.checked | old.checked
    if new.kind is Kind.OUT_OF_SCOPE or (old.kind is Kind.OUT_OF_SCOPE and kind is Kind.TAGS_ONLY):
        kind = Kind.OUT_OF_SCOPE
    elif placing.main_subject_checked and placing.subject is None and SUBJECT not in checked:
        # Once exported and imported, a question without a subject would count as unmarked.
        kind = Kind.NO_SUBJECT
    placed_alike = (placing.subject, placing.head) == (old.subject, old.head)
    both = replace(
        new,
        kind=kind,
        spans=with_main_subject(spans, placing.subject, placing.head),
        checked=checked,
        name_words=placing.name_words or (old.name_words if placed_alike else ()),
        **merged_tags(new, old),
        **merged_columns(new, old),
    )
    return both if both.tags_checked or not any(both.tags) else replace(both, origin=Origin.MARKED)


def merged_tags(first: Analysis, second: Analysis) -> dict[str, Any]:
    """The `tags` and `fine_tags` of the first analysis, and the second's where it has none."""
    blank = (None,) * len(first.tags)
    tags = tuple(own or other for own, other in zip(first.tags, second.tags, strict=True))
    words = zip(tags, second.tags, first.fine_tags or blank, second.fine_tags or blank, strict=True)
    fine = tuple(own or (other if tag == theirs else None) for tag, theirs, own, other in words)
    return {"tags": tags, "fine_tags": fine if any(fine) else first.fine_tags}


def merged_columns(first: Analysis, second: Analysis) -> dict[str, Any]:
    """The UD columns of the first analysis, with what fits of the second's where it has none."""
    columns = second.ud_columns | first.ud_columns
    for name in second.ud_columns.keys() & first.ud_columns.keys():
        cells = zip(getattr(first, name), getattr(second, name), strict=True)
        columns[name] = tuple(other if own is None else own for own, other in cells)
    if first.governors and second.governors and len(first.arcs) < len(first.tags):
        columns |= PartialTree.of(first).over(PartialTree.of(second)).columns(len(first.tags))
    return columns


def contradict(one: Annotation, other: Annotation) -> bool:
    """Whether either has a span or a head that the other was checked for and does not have."""
    one, other = checked_only(one), checked_only(other)
    return any(_rules_out(a, span) for a, b in ((one, other), (other, one)) for span in b.spans)


def _rules_out(annotation: Annotation, span: LabelledSpan) -> bool:
    if span.is_main_subject and annotation.main_subject_checked:
        rivals = [own for own in annotation.spans if own.is_main_subject]
    elif span.label in annotation.checked:
        rivals = [own for own in annotation.spans if own.label == span.label]
    else:
        return False
    heads = [own.head for own in rivals if own.span == span.span]
    return not any(head == span.head or None in (head, span.head) for head in heads)
