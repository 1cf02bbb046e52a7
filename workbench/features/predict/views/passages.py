"""The sentences behind a point or a row, with the steps that it is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.features.predict.experiment import Experiment
from workbench.models.sequence.text import Integers, Text


@dataclass(frozen=True, eq=False)
class Passages:
    title: str
    text: Text
    lines: Integers  # of each step, in order
    places: Integers  # of each step's word in its line; the boundary follows the last word

    @property
    def sentences(self) -> list[int]:
        return list(dict.fromkeys(self.lines.tolist()))

    def lit(self, line: int) -> frozenset[int]:
        return frozenset(self.places[self.lines == line].tolist())


class Locator:
    """Gives the sentence and word that is the target at each step of a stream."""

    def __init__(self, text: Text, lines: Iterable[int] | None = None) -> None:
        numbers = np.arange(len(text.lines)) if lines is None else np.fromiter(lines, np.int64)
        self.text, self.stream = text, text.stream(numbers)
        order = self.stream.sentence_numbers
        self.lines = numbers[order]
        self.places = np.arange(len(order)) - np.searchsorted(order, order)

    def passages(self, title: str, steps: Sequence[int] | NDArray[np.bool_] | Integers) -> Passages:
        """`steps` are their numbers, or a mask."""
        return Passages(title, self.text, self.lines[steps], self.places[steps])


def misses(experiment: Experiment, in_training: bool = False) -> Passages:
    """The steps that the model gets wrong in its test or, if it had none, in training."""
    if len(experiment.test_lines) and not in_training:
        side, lines, hits = "in the test", experiment.test_lines, experiment.test_hits
    else:
        side, lines = "in training", experiment.train_lines
        hits = experiment.model.hits(experiment.train_stream)
    title = f"What {experiment.settings.label} does not predict {side}"
    return Locator(experiment.text, lines).passages(title, ~hits)
