"""Labelled spans: the constituents that an analysis marks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from workbench.core.errors import WorkbenchError

Span: TypeAlias = tuple[int, int]
"""The first index and the last + 1, counted from 0."""

SUBJECT, VERB, OBJECT = CLAUSE_LABELS = ("subject", "verb", "object")
MAIN_CLAUSE = 0
_CLOSERS = dict(zip('([{“‘«（「『《"', ')]}”’»）」』》"', strict=True))
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
PAIRED_MARKS = frozenset((*_CLOSERS, *_OPENERS))


class LabelledSpan(NamedTuple):
    """A user's own label needs neither head nor clause."""

    label: str
    span: Span
    head: int | None = None
    clause: int | None = None

    @property
    def is_main_subject(self) -> bool:
        return self.clause == MAIN_CLAUSE and self.label == SUBJECT

    def shifted(self, words: int, clauses: int = 0) -> "LabelledSpan":
        return LabelledSpan(
            self.label,
            (self.span[0] + words, self.span[1] + words),
            None if self.head is None else self.head + words,
            None if self.clause is None else self.clause + clauses,
        )


Spans: TypeAlias = tuple[LabelledSpan, ...]


class HasSpans:
    """An analysis, with `subject` and `head` as views of its main subject."""

    __slots__ = ()
    spans: Spans

    @property
    def subject(self) -> Span | None:
        for label, span, _, clause in self.spans:
            if clause == MAIN_CLAUSE and label == SUBJECT:
                return span
        return None

    @property
    def head(self) -> int | None:
        for label, _, head, clause in self.spans:
            if clause == MAIN_CLAUSE and label == SUBJECT:
                return head
        return None

    def leading_span(self, label: str) -> Span | None:
        """The span that a net of this one label is judged by: the label's first.

        Without a label it is the main subject.
        """
        if not label:
            return self.subject
        return next((each.span for each in self.spans if each.label == label), None)

    def leading_head(self, label: str) -> int | None:
        if not label:
            return self.head
        return next((each.head for each in self.spans if each.label == label), None)


def main_subject(subject: Span | None, head: int | None = None) -> Spans:
    """The spans of an analysis that marks nothing else."""
    return () if subject is None else (LabelledSpan(SUBJECT, subject, head, MAIN_CLAUSE),)


def with_main_subject(spans: Spans, subject: Span | None, head: int | None) -> Spans:
    others = (found for found in spans if not found.is_main_subject)
    return in_order((*others, *main_subject(subject, head)))


def in_order(spans: Iterable[LabelledSpan]) -> Spans:
    """From the sentence's start, a span before those inside it."""
    return tuple(sorted(spans, key=lambda found: (found.span[0], -found.span[1], found.label)))


def whole(words: Sequence[str], span: Span) -> Span:
    """With the bracket or quote just outside it whose partner is inside.

    Spans are stored and scored without punctuation at their ends, but shown and counted whole.
    """
    first, end = span
    while True:
        inside = words[first:end]
        if end < len(words) and _lacks(inside, words[end], _OPENERS):
            end += 1
        elif first and _lacks(inside, words[first - 1], _CLOSERS):
            first -= 1
        else:
            return first, end


def _lacks(words: Sequence[str], mark: str, partners: Mapping[str, str]) -> bool:
    if (partner := partners.get(mark)) is None:
        return False
    return (
        words.count(mark) % 2 == 1 if partner == mark else words.count(partner) > words.count(mark)
    )


def check_spans(spans: Spans, words: int) -> None:
    for label, (first, end), head, _ in spans:
        if not 0 <= first < end <= words:
            raise WorkbenchError(f"the {label} is empty or lies outside the sentence")
        if head is not None and not first <= head < end:
            raise WorkbenchError(f"the head lies outside the {label}")
    if len(spans) > 1 and sum(found.is_main_subject for found in spans) > 1:
        raise WorkbenchError("the main clause has two subjects")
