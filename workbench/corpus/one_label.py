"""Any one label in the main subject's place, for nets that mark one span in a sentence."""

from collections.abc import Iterable
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation, Kind, Sentence


def as_subjects(sentences: Iterable[Sentence], label: str) -> list[Sentence]:
    """Those that were checked for `label`, each with its first such span as its only subject.

    They stay checked for it, and keep that span under its own label too, so doing this again
    changes nothing. An empty `label` is the main subject itself.
    """
    if not label:
        return list(sentences)
    return [
        replace(sentence, annotation=_as_subject(sentence.annotation, label))
        for sentence in sentences
        if sentence.annotation and label in sentence.annotation.checked
    ]


def is_stand_in(gold: Annotation) -> bool:
    """Whether `as_subjects` could have made it, with another label's span as its subject."""
    labels = gold.checked
    return len(labels) == 1 and _as_subject(gold, min(labels)).spans == gold.spans


def require_label(sentences: Iterable[Sentence], label: str) -> None:
    """Raises `WorkbenchError` unless some sentence that was checked for `label` has such a span."""
    golds = (sentence.annotation for sentence in sentences if sentence.annotation)
    found = {span.label for gold in golds for span in gold.spans if span.label in gold.checked}
    if label and label not in found:
        known = f", or choose one of {', '.join(sorted(found))}" if found else ""
        raise WorkbenchError(f"no sentence has a checked span labelled “{label}”; mark some{known}")


def _as_subject(gold: Annotation, label: str) -> Annotation:
    spans = tuple(found for found in gold.spans if found.label == label)[:1]
    kind = Kind.DECLARATIVE if spans else Kind.NO_SUBJECT
    span, head = (spans[0].span, spans[0].head) if spans else (None, None)
    checked = frozenset([label])
    return Annotation(kind, gold.tags, span, head, gold.fine_tags, spans=spans, checked=checked)
