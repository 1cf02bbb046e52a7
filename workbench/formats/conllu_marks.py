"""Our marks in the MISC column of CoNLL-U."""

import functools
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import LabelledSpan, Spans
from workbench.formats.context import UNANNOTATED, Context, named_kind
from workbench.formats.records import ParseDetails
from workbench.formats.span_fields import label_list

KIND = "HtKind"
_TAG, _FINE, _SUBJECT = "HtTag", "HtFine", "HtSubject"
_GAMMA, _CONFIDENCE = "HtGamma", "HtConfidence"
_SPANS, _CHECKED = "HtSpans", "HtChecked"
_KEYS = (KIND, _TAG, _FINE, _SUBJECT, _SPANS, _CHECKED, _GAMMA, _CONFIDENCE)
_PREFIXES = tuple(f"{key}=" for key in _KEYS)
_SPAN = re.compile(r"([^:]+):(\d{1,5})(?::(\d{1,5}|_)?(?::(\d{1,4}|_))?)?")
_ESCAPES = str.maketrans({each: f"%{ord(each):02X}" for each in "%|,:= "})


def to_marks(count: int, annotation: Annotation | None, details: ParseDetails | None) -> list[str]:
    """Each word's marks as `|Key=value` items. The first word also has the sentence's."""
    if annotation is None:
        return [f"|{KIND}={UNANNOTATED}"] + [""] * (count - 1)
    marks = list(map(_tag_marks, annotation.tags, annotation.fine_tags or annotation.tags))
    head = annotation.head
    for index in range(*annotation.subject or (0, 0)):
        role = "Head" if index == head else "Name" if index in annotation.name_words else "Yes"
        marks[index] += f"|{_SUBJECT}={role}"
    previous = None  # Spans that begin at one word share an item.
    for each in annotation.spans:
        if not each.is_main_subject:
            first = each.span[0]
            marks[first] += ("," if first == previous else f"|{_SPANS}=") + _span_mark(each)
            previous = first
    marks[0] += f"|{KIND}={annotation.kind.replace(' ', '-')}"
    if annotation.checked:
        labels = map(_escaped, sorted(annotation.checked))
        marks[0] += f"|{_CHECKED}={','.join(labels)}"
    if details:
        marks[0] += f"|{_GAMMA}={details.gamma:.4f}|{_CONFIDENCE}={details.confidence:.4f}"
    return marks


def _span_mark(span: LabelledSpan) -> str:
    """A span written as its label, the ids of its last word and its head, and its clause."""
    head = "_" if span.head is None else span.head + 1
    clause = "_" if span.clause is None else span.clause
    return f"{_escaped(span.label)}:{span.span[1]}:{head}:{clause}"


@functools.cache
def _escaped(label: str) -> str:
    return label.translate(_ESCAPES)


@functools.cache
def _tag_marks(tag: str | None, fine: str | None) -> str:
    pairs = {_TAG: tag, _FINE: fine if fine != tag else None}
    return "".join(
        f"|{key}={name.replace('%', '%25').replace('|', '%7C')}"
        for key, name in pairs.items()
        if name
    )


def with_marks(miscs: Sequence[str], marks: Sequence[str]) -> list[str]:
    """The words' MISC cells, with these marks in place of any that they had."""
    if "Ht" in "".join(miscs):
        miscs = list(map(_without_marks, miscs))
    pairs = zip(miscs, marks, strict=True)
    return [(own[1:] or "_") if misc == "_" else misc + own for misc, own in pairs]


def _without_marks(misc: str) -> str:
    return "|".join(part for part in misc.split("|") if not part.startswith(_PREFIXES)) or "_"


def are_our_parse(first_misc: str) -> bool:
    return f"{_GAMMA}=" in first_misc


def from_marks(
    words: Sequence[str], miscs: Sequence[str], columns: dict[str, Any], context: Context
) -> Annotation | None:
    """The annotation that the words' MISC cells mark, with these columns of the treebank."""
    marks = [dict(part.partition("=")[::2] for part in misc.split("|")) for misc in miscs]
    if (kind := marks[0].get(KIND, "")) == UNANNOTATED:
        return context.tags_only([None] * len(words), **columns)
    given = [unquote(mark.get(_FINE) or mark.get(_TAG, "")) or None for mark in marks]
    roles = {index: mark[_SUBJECT].title() for index, mark in enumerate(marks) if _SUBJECT in mark}
    subject = (min(roles), max(roles) + 1) if roles else None
    if subject and subject[1] - subject[0] != len(roles):
        raise WorkbenchError(f"the words marked {_SUBJECT} must follow each other")
    head = next((index for index, role in roles.items() if role == "Head"), None)
    names = (index for index, role in roles.items() if role == "Name")
    tags = context.translate(words, given)
    checked = label_list(unquote(marks[0].get(_CHECKED, "")))
    spans = _spans([mark.get(_SPANS, "") for mark in marks])
    return context.annotation(
        named_kind(kind), tags, subject, head, names, spans, checked, **columns
    )


def _spans(marks: Sequence[str]) -> Spans:
    spans = []
    for first, mark in enumerate(marks):
        for written in filter(None, mark.split(",")):
            if not (found := _SPAN.fullmatch(written)):
                raise WorkbenchError(f"{_SPANS} must be label:last word:head:clause")
            head, clause = (int(n) if n.isdecimal() else None for n in found.groups("")[2:])
            head = None if head is None else head - 1
            spans.append(LabelledSpan(unquote(found[1]), (first, int(found[2])), head, clause))
    return tuple(spans)
