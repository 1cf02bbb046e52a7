"""Labelled spans as the formats write them, and the labels that a file was checked for."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, SUBJECT, VERB, LabelledSpan, Spans
from workbench.corpus.treebank import is_question

AS_IN_FILE = frozenset({""})
"""Stands for `Annotation.checked` until `checked_as_in_file` has seen all the file's labels."""

_SHAPE = 'a span must be like {"label": "object", "span": [first, last + 1], "head": index}'
_MOST_CLAUSES = 10_000


def has_spans(annotation: Annotation | None) -> bool:
    """Whether it says more than `subject` and `head` can."""
    if annotation is None:
        return False
    return bool(annotation.checked) or len(annotation.spans) > (annotation.subject is not None)


def spans_to_json(spans: Spans) -> list[dict[str, object]]:
    return [each._asdict() for each in spans]


def spans_from_json(values: Any) -> Spans:
    if not isinstance(values, list):
        raise WorkbenchError("“spans” must be a list")
    return tuple(map(_span, values))


def _span(value: Any) -> LabelledSpan:
    match value:
        case {"label": str(label), "span": [int(first), int(end)]} if label.strip():
            head, clause = value.get("head"), value.get("clause")
            if all(type(each) is int for each in (first, end, head or 0, clause or 0)):
                if not 0 <= (clause or 0) < _MOST_CLAUSES:
                    raise WorkbenchError(f"a clause has a number from 0 to {_MOST_CLAUSES - 1:,}")
                return LabelledSpan(label_name(label), (first, end), head, clause)
    raise WorkbenchError(_SHAPE)


def label_name(written: str) -> str:
    """The label with single spaces. Subject, verb and object are put in lower case."""
    name = " ".join(written.split())
    return name.lower() if name.lower() in CLAUSE_LABELS else name


def label_list(text: str) -> frozenset[str]:
    """The labels in a list with commas."""
    return frozenset(filter(None, map(label_name, text.split(","))))


def in_main_clause(spans: Spans) -> Spans:
    """The spans, with a lone subject, verb and object that name no clause put in the main one."""
    roles = [each for each in spans if each.label in CLAUSE_LABELS]
    repeated = len({each.label for each in roles}) < len(roles)
    if repeated or any(each.clause is not None for each in roles):
        return spans
    return tuple(each._replace(clause=MAIN_CLAUSE) if each in roles else each for each in spans)


def kind_from_spans(words: Sequence[str], spans: Spans, checked: frozenset[str]) -> Kind:
    main = {each.label: each.span for each in spans if each.clause == MAIN_CLAUSE}
    unplaced = any(each.label == SUBJECT and each.clause is None for each in spans)
    if SUBJECT not in main and (SUBJECT not in checked or unplaced):
        return Kind.TAGS_ONLY
    if is_question(words):
        return Kind.QUESTION
    if SUBJECT not in main:
        return Kind.NO_SUBJECT
    if VERB not in main:
        return Kind.VERBLESS if VERB in checked else Kind.DECLARATIVE
    return Kind.INVERTED if main[VERB] < main[SUBJECT] else Kind.DECLARATIVE


def checked_as_in_file(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences, with the file's labels in place of `AS_IN_FILE`.

    From the first that has it, they are held until the file's end.
    """
    sentences, labels = iter(sentences), set[str]()
    for sentence in sentences:
        if sentence.annotation and sentence.annotation.checked == AS_IN_FILE:
            held = list(itertools.chain([sentence], sentences))
            for each in held:
                labels.update(each.annotation.labels - AS_IN_FILE if each.annotation else ())
            yield from (_checked_for(frozenset(labels), each) for each in held)
        else:
            labels.update(sentence.annotation.checked if sentence.annotation else ())
            yield sentence


def _checked_for(labels: frozenset[str], sentence: Sentence) -> Sentence:
    if (annotation := sentence.annotation) is None or annotation.checked != AS_IN_FILE:
        return sentence
    kind = annotation.kind
    if kind is Kind.TAGS_ONLY:
        kind = kind_from_spans(sentence.words, annotation.spans, labels)
    return replace(sentence, annotation=replace(annotation, kind=kind, checked=labels))
