"""The spans of the labels that the user has chosen. No labels means the main subject alone."""

from collections.abc import Collection

from workbench.corpus.spans import SUBJECT, HasSpans, LabelledSpan
from workbench.models.parse import Parse


def is_shown(span: LabelledSpan, labels: Collection[str]) -> bool:
    return span.label in labels if labels else span.is_main_subject


def shown_spans(analysis: HasSpans, labels: Collection[str]) -> set[object]:
    """For comparing two analyses, which may number their clauses differently."""
    if isinstance(analysis, Parse) and analysis.only_label:
        labels = analysis.labels
    return {span[:3] for span in analysis.spans if is_shown(span, labels)}


def least_confidence(parse: Parse, labels: Collection[str]) -> float:
    """That of the least sure span that is shown, and of the main subject or its absence."""
    confidences = [parse.confidence_of(span) for span in parse.spans if span.label in labels]
    if not labels or SUBJECT in labels:
        confidences.append(parse.confidence)
    return min((each for each in confidences if each is not None), default=1.0)


def percent(probability: float) -> str:
    """Rounded down, so that the alternatives of a span never add up to more than 100."""
    return f"{int(100 * probability)}%" if probability >= 0.01 else "<1%"
