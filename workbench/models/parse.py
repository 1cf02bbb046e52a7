"""What a model says of a sentence. It is kept apart from what an annotator says."""

from dataclasses import dataclass

from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.spans import HasSpans, Spans


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A head and a verb that differ in number."""

    head: int
    verb: int
    message: str


@dataclass(slots=True)
class Parse(HasSpans):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    fine_tags: tuple[str, ...]
    spans: Spans
    gamma: float
    confidence: float  # the chance that the subject, or its absence, is right
    kind: Kind  # a question or an inverted sentence is outside the model's scope
    rules_relaxed: bool = False  # the rules left no string, so it was parsed without them
    disagreement: Disagreement | None = None

    def accepted(self) -> Annotation:
        """The annotation that a user makes by accepting this parse."""
        return Annotation(self.kind, self.tags, fine_tags=self.fine_tags, spans=self.spans)
