"""Scores for spans of any label, and for the main subject in sentences of every kind."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, HasSpans, Span
from workbench.models.model import Level, Model
from workbench.models.parse import Parse

_BATCH = 500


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


def evaluate_spans(
    model: Model, sentences: Iterable[Sentence], given_tags: bool = False
) -> Steps[dict[str, float]]:
    """`main_subject`, and `LABEL_f1` for each label of the model, where a sentence applies."""
    marked = [(s.words, s.annotation) for s in sentences if s.annotation]
    golds, parses = [gold for _, gold in marked], list[Parse]()
    for some in batched(marked, _BATCH):
        yield Progress("Scoring spans", len(parses), len(marked))
        tags = [gold.tags for _, gold in some] if given_tags else None
        parses += model.parse([words for words, _ in some], tags, until=Level.LABELS)
    scores = {f"{label}_f1": s.f1 for label, s in span_scores(golds, parses, model.labels).items()}
    main = None if model.settings.label else main_subject_score(golds, parses)
    return scores if main is None else {"main_subject": main, **scores}


def _spans(analysis: HasSpans, label: str) -> set[Span]:
    return {found.span for found in analysis.spans if found.label == label}
