"""Scores for spans of any label, and for the main subject in sentences of every kind."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS, HasSpans, Span


class SpanScore(NamedTuple):
    """Of exact spans, whatever their heads and clauses. The shares are in percent."""

    right: int
    found: int
    marked: int  # by annotators

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.marked, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.found + self.marked, 1)


def span_scores(
    golds: Sequence[Annotation], parses: Sequence[HasSpans], labels: Iterable[str] | None = None
) -> dict[str, SpanScore]:
    """Each label's score over the sentences that were checked for it, if there are any."""
    if labels is None:
        checked = frozenset[str]().union(*(gold.checked for gold in golds))
        labels = [*CLAUSE_LABELS, *sorted(checked.difference(CLAUSE_LABELS))]
    scores = {}
    for label in labels:
        pairs = [
            (_spans(gold, label), _spans(parse, label))
            for gold, parse in zip(golds, parses, strict=True)
            if label in gold.checked
        ]
        if pairs:
            counts = [(len(marked & found), len(found), len(marked)) for marked, found in pairs]
            scores[label] = SpanScore(*map(sum, zip(*counts, strict=True)))
    return scores


def main_subject_score(golds: Sequence[Annotation], parses: Sequence[HasSpans]) -> float | None:
    """The percentage of sentences whose main subject, or its absence, is exactly right."""
    right = [
        gold.subject == parse.subject
        for gold, parse in zip(golds, parses, strict=True)
        if gold.main_subject_checked
    ]
    return 100 * sum(right) / len(right) if right else None


def _spans(analysis: HasSpans, label: str) -> set[Span]:
    return {found.span for found in analysis.spans if found.label == label}
