"""Changing a sentence's spans so that they stay possible ones.

A clause has at most one span of each of its labels, and spans of one label never cross. Those of a
user's own label do not even nest.
"""

import itertools
from collections.abc import Iterable

from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, LabelledSpan, Span, Spans, in_order


def with_span(spans: Spans, new: LabelledSpan) -> Spans:
    """`new` takes the place of the spans that cannot stand beside it."""
    return in_order((*(old for old in spans if not _clash(old, new)), new))


def without_span(spans: Spans, old: LabelledSpan | None) -> Spans:
    return tuple(found for found in spans if found != old)


def in_a_clause(spans: Spans, new: LabelledSpan) -> LabelledSpan:
    """`new` in the clause of a span that it displaces, or its own if that has room.

    Otherwise it joins the nearest clause that lacks its label, or begins one.
    """
    if new.label not in CLAUSE_LABELS:
        return new._replace(clause=None)
    displaced = [old.clause for old in spans if _clash(old, new._replace(clause=None))]
    apart = (old for old in spans if not _inside(old.span, new.span))
    nearest = [old.clause for old in sorted(apart, key=lambda old: _distance(old.span, new.span))]
    wishes = (new.clause, *nearest, MAIN_CLAUSE)
    taken = {old.clause for old in spans if old.label == new.label}
    free = (clause for clause in wishes if clause not in taken)
    found = (clause for clause in (*displaced, *free) if clause is not None)
    return new._replace(clause=next(found, _unused_clause(spans)))


def in_next_clause(spans: Spans, old: LabelledSpan) -> LabelledSpan:
    """`old` in the next clause that has no span with its label. A new clause follows the last."""
    others = without_span(spans, old)
    clauses = {MAIN_CLAUSE, _unused_clause(others), *_clauses(others)}
    free = sorted(clauses - {found.clause for found in others if found.label == old.label})
    return old._replace(clause=next((n for n in free if n > (old.clause or 0)), free[0]))


def with_main_clause(spans: Spans, clause: int) -> Spans:
    """That clause and the main one change their numbers."""
    swap: dict[int | None, int] = {clause: MAIN_CLAUSE, MAIN_CLAUSE: clause}
    return tuple(found._replace(clause=swap.get(found.clause, found.clause)) for found in spans)


def with_suggestions(known: Spans, parsed: Spans, wanted: Iterable[str]) -> Spans:
    """`known`, and the parsed spans of the `wanted` labels that can stand beside them.

    A parsed clause takes the number of the known one with which it shares a span. Any other keeps
    its number, if that is free.
    """
    places = {(found.label, found.span): found.clause for found in known}
    numbers = {s.clause: places[s.label, s.span] for s in parsed if (s.label, s.span) in places}
    used = {*_clauses(known), *numbers.values()}
    if MAIN_CLAUSE not in numbers.values():
        numbers.setdefault(MAIN_CLAUSE, MAIN_CLAUSE)
    for clause in sorted(_clauses(parsed) - set(numbers)):
        numbers[clause] = next(n for n in itertools.count(clause or 1) if n not in used)
        used.add(numbers[clause])
    numbers[None], labels = None, set(wanted)
    new = (s._replace(clause=numbers[s.clause]) for s in parsed if s.label in labels)
    return in_order((*known, *(s for s in new if not any(_clash(old, s) for old in known))))


def _clash(a: LabelledSpan, b: LabelledSpan) -> bool:
    if a.label != b.label:
        return False
    if a.clause is not None and a.clause == b.clause:
        return True
    if _distance(a.span, b.span) >= 0:
        return False
    nested = a.span != b.span and (_inside(a.span, b.span) or _inside(b.span, a.span))
    return not nested or a.label not in CLAUSE_LABELS or (a.head is not None and a.head == b.head)


def _inside(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


def _distance(a: Span, b: Span) -> int:
    """The words between them, which is negative where they overlap."""
    return max(a[0], b[0]) - min(a[1], b[1])


def _clauses(spans: Spans) -> set[int]:
    return {found.clause for found in spans if found.clause is not None}


def _unused_clause(spans: Spans) -> int:
    return 1 + max(_clauses(spans), default=MAIN_CLAUSE)
