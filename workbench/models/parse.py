"""What a model says of a sentence. It is kept apart from what an annotator says."""

from dataclasses import dataclass, field, replace

from workbench.corpus.analysis import Analysis
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import LabelledSpan, in_order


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
    confidence: float  # the probability that the leading span, or its absence, is right
    rules_relaxed: bool = False  # the rules left no string, so it was parsed without them
    disagreement: Disagreement | None = None
    labels: frozenset[str] = frozenset()  # those that the model looked for, beside the main subject
    span_confidences: tuple[float, ...] = ()  # parallel to `spans`, where labels were sought
    arc_confidences: tuple[float, ...] = field(default=(), kw_only=True)  # by word, with a tree
    other_disagreements: tuple[Disagreement, ...] = ()  # outside the main clause
    foreign: bool = False  # the model is English, and the sentence seems not to be
    only_label: str = ""  # the label that a model of one label marks, in place of the main subject
    # The lattice's own parse, where the span net decided the main subject, Γ and the confidence.
    proposal: "Parse | None" = field(default=None, compare=False, repr=False)

    @property
    def leading(self) -> LabelledSpan | None:
        """The span that is decided with the tags: the main subject, or that of `only_label`."""
        for span in self.spans:
            if self._leads(span):
                return span
        return None

    def _leads(self, span: LabelledSpan) -> bool:
        return span.label == self.only_label or span.is_main_subject

    def confidence_of(self, span: LabelledSpan) -> float | None:
        """The probability that one of its spans is right, or `None` for a span that it lacks."""
        if span not in self.spans:
            return None
        if self.span_confidences:
            return self.span_confidences[self.spans.index(span)]
        return self.confidence if self._leads(span) else None

    @property
    def disagreements(self) -> tuple[Disagreement, ...]:
        """The disagreements of every clause, the main clause's first."""
        main = (self.disagreement,) if self.disagreement else ()
        return main + self.other_disagreements

    def exchanging(self, old: LabelledSpan | None, new: LabelledSpan | None) -> "Parse":
        """This parse with `new` in place of `old`. It never has two leading spans."""
        gone = (old, new, self.leading) if new and self._leads(new) else (old, new)
        kept = [span for span in self.spans if span not in gone]
        return replace(self, spans=in_order([*kept, new] if new else kept), span_confidences=())

    def with_other_spans_of(self, other: "Parse") -> "Parse":
        """This parse of the main subject alone, with all the other spans of `other`."""
        spans = other.exchanging(other.leading, self.leading).spans
        return replace(self, spans=spans, labels=other.labels)

    def accepted(self) -> Annotation:
        """The annotation that a user makes by accepting this parse."""
        return Annotation(
            self.kind, self.tags, fine_tags=self.fine_tags, spans=self.spans, checked=self.labels
        )
