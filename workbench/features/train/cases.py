"""The sentences behind a score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.corpus.sentence import Annotation, Sentence
from workbench.models.scoring import SENTENCE_MEASURES


@dataclass(frozen=True, slots=True)
class Answer:
    """An annotated sentence and, where there is one, what a net made of it."""

    sentence: Sentence
    found: Annotation | None = None
    verdict: Mapping[str, bool] = field(default_factory=dict)  # by measure

    @property
    def gold(self) -> Annotation:
        assert self.sentence.annotation is not None
        return self.sentence.annotation


@dataclass(frozen=True, eq=False)
class Cases:
    """The sentences that a point or cell opens. They are found only then."""

    title: str
    find: Callable[[], Sequence[Answer]]
    lit: tuple[str, ...] = ()  # a tuple to highlight
    measure: str = ""  # what the answers are judged by

    @classmethod
    def of(cls, title: str, sentences: Iterable[Sentence]) -> "Cases":
        kept = list(sentences)
        return cls(title, lambda: [Answer(sentence) for sentence in kept])

    @classmethod
    def judged(cls, name: str, answers: Callable[[], Sequence[Answer]], measure: str) -> "Cases":
        """The answers that `measure` applies to, the wrong ones first."""
        if measure not in SENTENCE_MEASURES:
            measure = "correct_c"  # Measures of strings give no verdict on a sentence.

        def find() -> list[Answer]:
            judged = (answer for answer in answers() if measure in answer.verdict)
            return sorted(judged, key=lambda answer: answer.verdict[measure])

        return cls(f"{name}: {measure.replace('_', '-')}, the wrong first", find, measure=measure)
