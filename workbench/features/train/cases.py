"""The sentences behind a score."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from workbench.corpus.sentence import Sentence
from workbench.evaluation.scorer import has_verdicts
from workbench.evaluation.scores import Answer, by_sentence
from workbench.reporting.run_result import RunResult

RunAnswers: TypeAlias = Mapping[RunResult, Sequence[Answer]]


@dataclass(frozen=True, eq=False)
class Cases:
    """The sentences that a point or cell opens. `find` is called only when they are opened."""

    title: str
    find: Callable[[], Sequence[Answer]]
    lit: tuple[str, ...] = ()  # a tuple to highlight
    measure: str = ""  # what the answers are judged by
    names: tuple[str, ...] = ("The net's answer",)  # of the net, and of any rival
    keys: tuple[object, ...] = ()  # the `RunResult.key` of each, if their models are stored

    @classmethod
    def of(cls, title: str, sentences: Iterable[Sentence]) -> "Cases":
        kept = list(sentences)
        return cls(title, lambda: [Answer(sentence) for sentence in kept])

    @classmethod
    def judged(cls, name: str, answers: Callable[[], Sequence[Answer]], measure: str) -> "Cases":
        """Each sentence that `measure` applies to, the wrong ones first."""
        if not has_verdicts(measure):
            # Measures of strings give no verdict on a sentence.
            measure = "correct_c" if measure in ("correct_d", "always_no") else "correct_a"
        title = f"{name}: the wrong first"
        return cls(title, lambda: wrong_first(answers(), measure), measure=measure, names=(name,))


def wrong_first(answers: Iterable[Answer], measure: str) -> list[Answer]:
    """One answer to each sentence that `measure` fits: a wrong one, if some seed gave one."""
    worst = (group[0] for group in by_sentence(answers, measure).values())
    return sorted(worst, key=lambda answer: answer.verdict[measure])
