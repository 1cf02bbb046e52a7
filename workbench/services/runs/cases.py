"""The sentences behind a score."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from workbench.corpus.sentence import Annotation, Sentence
from workbench.models.scoring import SENTENCE_MEASURES
from workbench.reporting.measures import F1
from workbench.reporting.run_result import RunResult


@dataclass(frozen=True, slots=True)
class Answer:
    """An annotated sentence and, where there is one, what a net made of it."""

    sentence: Sentence  # one from a test file has a negative id
    found: Annotation | None = None
    verdict: Mapping[str, bool] = field(default_factory=dict)  # by measure
    rival: "Answer | None" = None  # another net's, to show beside it

    @property
    def gold(self) -> Annotation:
        assert self.sentence.annotation is not None
        return self.sentence.annotation

    @property
    def key(self) -> object:
        """The same for each answer to one sentence, until its subject is corrected."""
        return self.sentence.id, self.sentence.words, self.gold.subject


RunAnswers: TypeAlias = Mapping[RunResult, Sequence[Answer]]


@dataclass(frozen=True, eq=False)
class Cases:
    """The sentences that a point or cell opens. They are found only then."""

    title: str
    find: Callable[[], Sequence[Answer]]
    lit: tuple[str, ...] = ()  # a tuple to highlight
    measure: str = ""  # what the answers are judged by
    names: tuple[str, ...] = ("The net's answer",)  # of the net, and of any rival

    @classmethod
    def of(cls, title: str, sentences: Iterable[Sentence]) -> "Cases":
        kept = list(sentences)
        return cls(title, lambda: [Answer(sentence) for sentence in kept])

    @classmethod
    def judged(cls, name: str, answers: Callable[[], Sequence[Answer]], measure: str) -> "Cases":
        """Each sentence that `measure` applies to, the wrong ones first."""
        if measure not in SENTENCE_MEASURES and not measure.startswith(F1):
            # Measures of strings give no verdict on a sentence.
            measure = "correct_c" if measure in ("correct_d", "always_no") else "correct_a"
        title = f"{name}: the wrong first"
        return cls(title, lambda: wrong_first(answers(), measure), measure=measure, names=(name,))


def by_sentence(answers: Iterable[Answer], measure: str) -> dict[object, list[Answer]]:
    """The answers, one for each seed and the wrong first, to each sentence that `measure` fits."""
    groups = defaultdict[object, list[Answer]](list)
    for answer in answers:
        if measure in answer.verdict:
            groups[answer.key].append(answer)
    return {key: sorted(group, key=lambda a: a.verdict[measure]) for key, group in groups.items()}


def wrong_first(answers: Iterable[Answer], measure: str) -> list[Answer]:
    """One answer to each sentence that `measure` fits: a wrong one, if some seed gave one."""
    worst = (group[0] for group in by_sentence(answers, measure).values())
    return sorted(worst, key=lambda answer: answer.verdict[measure])


def percent_right(answers: Iterable[Answer], measure: str) -> float:
    verdicts = [answer.verdict[measure] for answer in answers if measure in answer.verdict]
    return 100 * sum(verdicts) / len(verdicts)
