"""Labelled spans as brackets among words: `[ The { pump } ] [:verb/0 { stops } ]`.

A bare `[` opens the main subject, and `[:label/clause` any other span. `]` and `{` belong to the
innermost open span, unless they are named in the same way.
"""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import MAIN_CLAUSE, SUBJECT, LabelledSpan, Spans
from workbench.formats.span_fields import label_name

NAME = r":[^\s\[\]{}/]*[^\W_][^\s\[\]{}/]*(?:/\d{1,4})?(?=[\s\[\]{}]|$)"
_UNPAIRED = "the brackets do not pair: a sentence takes one [subject], and one {head} inside it"
_ESCAPED = re.compile(r"[%\s\[\]{}/\\]|^[\W_]+$")


def bracketed(words: Sequence[str], spans: Spans) -> str:
    """The words as they are, with each span and its head in brackets."""
    if not spans:
        return " ".join(words)
    words = list(words)
    if len(spans) == 1 and spans[0].is_main_subject:
        (first, end), head = spans[0].span, spans[0].head
        if head is not None:
            words[head] = f"{{ {words[head]} }}"
        return " ".join([*words[:first], "[", *words[first:end], "]", *words[end:]])
    parts, unclosed = [], list[LabelledSpan]()
    for index, word in enumerate(words):
        for each in spans:
            if each.span[0] == index:
                parts.append("[" if each.is_main_subject else f"[{_name(each)}")
                unclosed.append(each)
        heads = [_mark("{", each, unclosed) for each in unclosed if each.head == index]
        parts += [*heads, word, *"}" * len(heads)]
        for each in unclosed[::-1]:
            if each.span[1] == index + 1:
                parts.append(_mark("]", each, unclosed))
                unclosed.remove(each)
    return " ".join(parts)


def _mark(bracket: str, span: LabelledSpan, unclosed: Sequence[LabelledSpan]) -> str:
    return bracket if span is unclosed[-1] else bracket + _name(span)


def _name(span: LabelledSpan) -> str:
    label = _ESCAPED.sub(lambda m: "".join(f"%{byte:02X}" for byte in m[0].encode()), span.label)
    return f":{label}" if span.clause is None else f":{label}/{span.clause}"


def spans_of(marks: Iterable[tuple[str, int]]) -> Spans:
    """The spans that brackets mark, given each bracket with the number of words before it."""
    spans, unclosed, heads = [], list[LabelledSpan](), list[int]()
    for mark, place in marks:
        if mark[0] == "[":
            label, clause = _parsed(mark[1:]) if mark[1:] else (SUBJECT, MAIN_CLAUSE)
            unclosed.append(LabelledSpan(label, (place, place), None, clause))
        elif mark[0] == "}":
            if not heads or heads.pop() != place - 1:
                raise WorkbenchError("the {head} must be one word")
        elif mark[0] == "{":
            if unclosed[at := _owner(mark, unclosed)].head is not None:
                raise WorkbenchError(_UNPAIRED)
            unclosed[at] = unclosed[at]._replace(head=place)
            heads.append(place)
        else:
            span = unclosed.pop(_owner(mark, unclosed))
            spans.append(span._replace(span=(span.span[0], place)))
    if unclosed or heads or sum(each.is_main_subject for each in spans) > 1:
        raise WorkbenchError(_UNPAIRED)
    return tuple(spans)


def _parsed(name: str) -> tuple[str, int | None]:
    label, _, clause = name[1:].partition("/")
    return label_name(unquote(label)), int(clause) if clause else None


def _owner(mark: str, unclosed: Sequence[LabelledSpan]) -> int:
    for at in reversed(range(len(unclosed))):
        if not mark[1:] or _parsed(mark[1:]) == (unclosed[at].label, unclosed[at].clause):
            return at
    raise WorkbenchError(_UNPAIRED)
