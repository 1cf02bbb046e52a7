"""The spans that could stand in one span's place."""

import itertools
from collections.abc import Iterator

from workbench.corpus.marks import Marks
from workbench.corpus.spans import (
    CLAUSE_LABELS,
    MAIN_CLAUSE,
    VERB,
    LabelledSpan,
    Span,
    Spans,
    in_order,
    main_subject,
)
from workbench.models.model import SpanOption
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.explaining import Explainer, Placement
from workbench.models.pipeline.spans.parsing import Found


def verb_of(span: LabelledSpan) -> int:
    return span.span[0] if span.head is None else span.head


def main_subjects(explainer: Explainer, marks: Marks) -> list[tuple[Spans, float, float]]:
    """Each main subject that fits the marks, with its probability and Γ; the likeliest first."""
    found = [] if marks.no_subject else _distinct(explainer.placements(marks))
    options = [(main_subject(p.span, p.head), p.probability, p.gamma) for p in found]
    if marks.no_subject or not marks.places_subject:
        options.append(((), *explainer.no_subject()))
    return sorted(options, key=lambda option: -option[1])


def span_options(
    explainer: Explainer, parse: Parse, span: LabelledSpan, headed: bool
) -> Iterator[SpanOption]:
    """The span and its rivals, the likeliest first. Together they have at most probability 1."""
    options: list[SpanOption]
    if span.label == VERB:
        chance = explainer.verb_chance(verb_of(span))
        options = [SpanOption(span, chance), SpanOption(None, 1 - chance)]
    else:
        found = [p for p in explainer.placements() if _is_rival(p, parse, span)]
        # Heads are judged one by one, so all but the likeliest may have to share what it leaves.
        heads = {p.head: explainer.head_chance(p) for p in found}
        best = max(heads, key=heads.__getitem__, default=-1)
        left = 1 - heads.pop(best, 0.0)
        claimed = sum(heads.values())
        scale = left / claimed if claimed > left else 1.0
        options = [SpanOption(None, max(left - claimed, 0))] + [
            SpanOption(
                span._replace(span=p.span, head=p.head if headed else None),
                p.probability * (1 if p.head == best else scale),
            )
            for p in _distinct(found)
        ]
    return iter(sorted(options, key=lambda option: -option.probability))


def completed(explainer: Explainer, parse: Parse, span: LabelledSpan) -> LabelledSpan:
    """The span with its likeliest head, in the nearest clause that lacks its label."""
    if span.label == VERB:
        head = verb = max(range(*span.span), key=explainer.verb_chance)
    else:
        best = explainer.placements(Marks(*span.span))[0]
        head, verb = best.head, best.head if best.verb is None else best.verb
    if span.label not in CLAUSE_LABELS:
        return span._replace(head=head)
    parts = [own for own in parse.spans if own.clause is not None]
    # A span that this one overlaps is taken to be on its way out.
    taken = {s.clause for s in parts if s.label == span.label and not _overlap(s.span, span.span)}
    free = [own for own in parts if own.clause not in taken and own.span != span.span]
    verbs = [own for own in free if own.label == VERB and not _overlap(own.span, span.span)]
    if nearest := min(verbs or free, key=lambda own: abs(verb_of(own) - verb), default=None):
        return span._replace(head=head, clause=nearest.clause)
    used = {own.clause for own in parts}
    clause = next(number for number in itertools.count(MAIN_CLAUSE) if number not in used)
    return span._replace(head=head, clause=clause)


def with_subject(found: Found, subject: Spans, chance: float, gamma: float) -> Found:
    """The analysis with another main subject, and without the spans that this displaces."""
    chances = {
        span: confidence
        for span, confidence in zip(found.spans, found.confidences, strict=True)
        if not (span.is_main_subject or any(_displaces(new, span) for new in subject))
    }
    chances |= dict.fromkeys(subject, chance)
    spans = in_order(chances)
    return Found(spans, tuple(map(chances.__getitem__, spans)), chance, gamma)


def _displaces(subject: LabelledSpan, other: LabelledSpan) -> bool:
    if other.clause is None or not _overlap(subject.span, other.span):
        return False
    is_inside = subject.span[0] <= other.span[0] and other.span[1] <= subject.span[1]
    same_head = other.head == subject.head and other.label != VERB
    return same_head or other.clause == MAIN_CLAUSE or not is_inside


def _is_rival(placement: Placement, parse: Parse, span: LabelledSpan) -> bool:
    """Whether it has its head in the span or has the span's verb, and is not another's place."""
    if span.is_main_subject:
        return True
    others = [own for own in parse.spans if own.label == span.label and own.span != span.span]
    if placement.head != span.head and any(own.head == placement.head for own in others):
        return False
    verbs = [verb_of(s) for s in parse.spans if s.label == VERB and s.clause == span.clause]
    return placement.head in range(*span.span) or placement.verb in verbs


def _distinct(placements: list[Placement]) -> list[Placement]:
    """The likeliest for each span."""
    return list({placement.span: placement for placement in reversed(placements)}.values())


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
