"""What has been decided of a batch of sentences, and what a decision is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.models.pipeline.spans.layer import Questions, Scores, softmax
from workbench.models.pipeline.spans.table import Rows, Table


class Answers(NamedTuple):
    questions: Questions
    scores: Scores
    chances: Scores


class Candidates(NamedTuple):
    """The heads whose edges are sought."""

    heads: Rows
    labels: Rows
    verbs: Rows
    chances: NDArray[np.float32]
    options: NDArray[np.intp]  # of the decision that found each


@dataclass
class Analysis:
    """What has been decided of a batch, for the three labels of clauses or for one other."""

    table: Table
    wanted: Rows  # by row: a label for which this head is followed up, however unlikely it is
    marked: tuple[int, int] | None = None  # rows that the edges of `wanted` heads must reach
    answers: dict[str, Answers] = field(default_factory=dict)
    inputs: dict[str, Rows] = field(default_factory=dict)  # the rows of weights that gave them
    candidates: Candidates = field(init=False)

    @classmethod
    def of(cls, table: Table) -> "Analysis":
        return cls(table, np.zeros_like(table.sentences))

    def record(self, decision: "Decision", questions: Questions, scores: Scores) -> None:
        answers = Answers(questions, scores, softmax(scores, questions.bounds))
        self.answers[decision.name] = answers
        decision.record(self, answers)

    def likeliest(self, edge: str) -> Rows:
        """Each candidate's likeliest first or last word."""
        questions, _, chances = self.answers[edge]
        found: Rows = questions.slots[0, best_options(chances[:, 0], questions.bounds)]
        return found


class Decision(ABC):
    slots: Sequence[str] = ("head",)
    answers: Sequence[str] = ("yes",)

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def ask(self, analysis: Analysis) -> Questions:
        """The options, with no weights added to them yet."""

    def record(self, analysis: Analysis, answers: Answers) -> None:  # noqa: B027
        """Write what later decisions read into the table."""


def each_word(table: Table, answers: int) -> Questions:
    count = len(table.rows)
    return Questions(table.rows[None], np.arange(count + 1), np.zeros((count, answers), np.float32))


def best_options(chances: NDArray[np.float32], bounds: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each question's likeliest option, and the first of them in a tie."""
    best = np.flatnonzero(
        chances == np.maximum.reduceat(chances, bounds[:-1]).repeat(np.diff(bounds))
    )
    return best[np.searchsorted(best, bounds[:-1])]


def questions_of(sizes: NDArray[np.integer], slots: ArrayLike, answers: int) -> Questions:
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    return Questions(np.array(slots, np.int32), bounds, np.zeros((bounds[-1], answers), np.float32))
