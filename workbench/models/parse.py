"""What a model says of a sentence. It is kept apart from what an annotator says."""

from dataclasses import dataclass

from workbench.corpus.analysis import Analysis
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import LabelledSpan


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A head and a verb that differ in number."""

    head: int
    verb: int
    message: str


@dataclass(slots=True)
class Parse(Analysis):
    tags: tuple[str, ...]
    fine_tags: tuple[str, ...]
    words: tuple[str, ...]
    gamma: float
    confidence: float  # the chance that the subject, or its absence, is right
    rules_relaxed: bool = False  # the rules left no string, so it was parsed without them
    disagreement: Disagreement | None = None
    labels: frozenset[str] = frozenset()  # those that were sought, beside the main subject
    span_confidences: tuple[float, ...] = ()  # parallel to `spans`, where labels were sought
    other_disagreements: tuple[Disagreement, ...] = ()  # outside the main clause
    foreign: bool = False  # the model is English, and the sentence seems not to be

    def confidence_of(self, span: LabelledSpan) -> float | None:
        """The chance that one of its spans is right, or `None` for a span that it lacks."""
        if span not in self.spans:
            return None
        if self.span_confidences:
            return self.span_confidences[self.spans.index(span)]
        return self.confidence if span.is_main_subject else None

    @property
    def disagreements(self) -> tuple[Disagreement, ...]:
        """Those of every clause, the main one first."""
        main = (self.disagreement,) if self.disagreement else ()
        return main + self.other_disagreements

    def accepted(self) -> Annotation:
        """The annotation that a user makes by accepting this parse."""
        return Annotation(
            self.kind, self.tags, fine_tags=self.fine_tags, spans=self.spans, checked=self.labels
        )
