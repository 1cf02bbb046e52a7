"""The spans of the labels that the user has chosen. No labels means the main subject alone."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from workbench.corpus.checked import TREE
from workbench.corpus.spans import CLAUSE_LABELS, SUBJECT, HasSpans, LabelledSpan
from workbench.models.parse import Parse

Alternative = TypeVar("Alternative")

UNSURE = 0.8
"""An arc that is less probable than this is drawn as unsure."""


def is_shown(span: LabelledSpan, labels: Collection[str]) -> bool:
    return span.label in labels if labels else span.is_main_subject


def shown_spans(analysis: HasSpans, labels: Collection[str]) -> set[object]:
    """The spans that are shown, without their clauses, which two analyses may number apart.

    If the labels include `TREE`, the arcs are among them.
    """
    if TREE in labels and isinstance(analysis, Parse):
        return {*analysis.arcs, *shown_spans(analysis, CLAUSE_LABELS)}
    if isinstance(analysis, Parse) and analysis.only_label:
        labels = analysis.labels
    return {span[:3] for span in analysis.spans if is_shown(span, labels)}


def least_confidence(parse: Parse, labels: Collection[str]) -> float:
    """The lowest confidence of the spans that are shown. A lack of main subject counts too.

    If the labels include `TREE` and the parse has one, it is that of the least sure arc.
    """
    if TREE in labels:
        return min(parse.arc_confidences, default=parse.confidence)
    confidences = [parse.confidence_of(span) for span in parse.spans if span.label in labels]
    if not labels or SUBJECT in labels:
        confidences.append(parse.confidence)
    return min((each for each in confidences if each is not None), default=1.0)


def with_room_for(
    wanted: Sequence[Alternative], ranked: Sequence[Alternative], most: int
) -> list[Alternative]:
    """The first `most` of `ranked`, whose last give way to any that are `wanted` and missing."""
    kept = list(dict.fromkeys([*wanted, *ranked]))[:most]
    return [each for each in dict.fromkeys([*ranked, *wanted]) if each in kept]


def percent(probability: float) -> str:
    """A percentage, rounded down so that a span's alternatives never add up to more than 100."""
    return f"{int(100 * probability)}%" if probability >= 0.01 else "<1%"
