"""Cross-fitting: a layer is learned once without each fold of the sentences, and is their mean.

So every sentence gets answers from weights that never saw it. A later decision learns from those
answers, which have the mistakes that new text will bring.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Progress, Steps
from workbench.models.linear.layer import AnyTemplates, Layer
from workbench.models.linear.softmax import EVERY_OUTPUT, AdaGrad, ByAnswer, Outputs, learn

FOLDS = 4
BASELINE = "none"
"""A first output of this name always scores 0, so that each weight speaks of another output."""

_LARGE_CORPUS = 10_000  # sentences, from which a schedule's threshold applies in full
_MOST_SETTLED = 15_000  # sentences
_MUCH_LARGER, _MOST_CAUTION = 20, 10
_USUAL_ERROR = 0.02  # the squared error of one occurrence of an input, where none was recorded

AnySentence = TypeVar("AnySentence")


def fold_numbers(count: int) -> NDArray[np.int64]:
    """Each sentence's fold. Folds are runs, so that their documents seldom overlap."""
    return np.arange(count) * FOLDS // count


def in_folds(sentences: Sequence[AnySentence]) -> list[list[AnySentence]]:
    ends = np.searchsorted(fold_numbers(len(sentences)), np.arange(FOLDS + 1))
    return [list(sentences[ends[fold] : ends[fold + 1]]) for fold in range(FOLDS)]


class Schedule(NamedTuple):
    """How one layer learns."""

    title: str  # of its progress
    epochs: int
    rate: float
    occurrences: int  # In a large corpus, a rarer input gets no weights.
    threshold: float  # An input whose weights are all lighter is dropped in the end.
    caution: float = 1.0  # what every weight's sum of squared errors starts at
    memory: float = 1.0  # how much the errors of earlier training count in that sum

    def for_corpus_of(self, sentences: int, earlier: int) -> "Schedule":
        """For a layer that has learned `earlier` sentences.

        A few sentences give light weights, and few enough to keep. Beside a much larger corpus, an
        input that the layer lacks was often met there and dropped, so it starts with more caution.
        """
        threshold = self.threshold * min(max(sentences / _LARGE_CORPUS, 0.2), 1)
        caution = self.caution * min(1 + earlier / (_MUCH_LARGER * sentences), _MOST_CAUTION)
        return self._replace(threshold=threshold, caution=caution)

    def after(self, sentences: int) -> "Schedule":
        """For a layer that has learned so many. Beyond some size it gets no harder to correct."""
        return self._replace(memory=self.memory * _MOST_SETTLED / max(sentences, _MOST_SETTLED))

    def optimiser(
        self, weights: NDArray[np.float32], squares: NDArray[np.float32], frozen: slice = slice(1)
    ) -> AdaGrad:
        """A copy of the weights to train. The more `squares` one has met, the less it will move.

        The `frozen` rows, by default that of the unknown inputs, do not move at all.
        """
        sums = np.broadcast_to(self._first_sums(squares), weights.shape).copy()
        sums[frozen] = np.inf
        return AdaGrad(weights.copy(), sums, self.rate)

    def squares_met(self, optimiser: AdaGrad, earlier: NDArray[np.float32]) -> NDArray[np.float32]:
        """By row: the `earlier` squared errors, plus those that the optimiser has met since."""
        sums = optimiser.squares.max(axis=1, where=np.isfinite(optimiser.squares), initial=0)
        squares: NDArray[np.float32] = earlier + (sums - self._first_sums(earlier)).clip(0)
        return squares

    def recorded(self, layer: Layer[AnyTemplates], optimiser: AdaGrad) -> Layer[AnyTemplates]:
        """The layer with the optimiser's squared errors added to its own, if it keeps them."""
        if layer.squares is None:
            return layer
        return replace(layer, squares=self.squares_met(optimiser, layer.squares))

    def _first_sums(self, squares: NDArray[np.float32]) -> NDArray[np.float32]:
        return (self.caution + self.memory * (squares - 1)).astype(np.float32)


class Instances(NamedTuple):
    """Questions to learn from, with the options of all of them in flat arrays."""

    values: NDArray[np.uint16]  # of the features, as the layer's templates read them
    rows: NDArray[np.int64]  # by option: its row of `values`
    bounds: NDArray[np.int64]  # each question's first option, and then the end
    folds: NDArray[np.int64]  # by question
    priors: ByAnswer
    right: NDArray[np.bool_]  # by option and answer
    outputs: Outputs = EVERY_OUTPUT


@dataclass(frozen=True)
class CrossFitter:
    """Trains layers on one corpus, from nothing or by fine-tuning the weights that they have."""

    sentences: int
    random: np.random.Generator
    sentences_per_occurrence: int  # A smaller corpus cannot ask an input to occur so often.

    def grown(
        self,
        layer: Layer[AnyTemplates],
        schedule: Schedule,
        values: NDArray[np.uint16],
        rows: NDArray[np.int64],
    ) -> Steps[Layer[AnyTemplates]]:
        """The layer with the inputs that recur in these rows."""
        yield Progress(schedule.title)
        occurrences = min(schedule.occurrences, 1 + self.sentences // self.sentences_per_occurrence)
        layer = layer.grown(values, rows, occurrences)
        yield Progress(schedule.title)
        return replace(layer, sentences=layer.sentences + self.sentences)

    def fit(
        self, start: Layer[AnyTemplates], schedule: Schedule, instances: Instances
    ) -> Steps[tuple[Layer[AnyTemplates], ByAnswer]]:
        """The trained and pruned layer, and each option's scores from weights that never saw it."""
        values, rows, bounds, folds, priors, right, outputs = instances
        # A question without a right answer teaches nothing, and is only scored.
        teaches = np.diff(np.append(0, np.cumsum(right.any(axis=1)))[bounds]) > 0
        taught = rows[teaches.repeat(np.diff(bounds))]
        layer = yield from self.grown(start, schedule, values, taught)
        inputs = layer.inputs_to_learn(values, rows)
        held_out = np.empty_like(priors)

        def epoch(optimiser: AdaGrad, fold: int) -> Steps[None]:
            yield Progress(schedule.title, fold, FOLDS)
            order = self.random.permutation(np.flatnonzero(teaches & (folds != fold)))
            learn(optimiser, inputs, bounds, priors, outputs, right, order)

        def score_unseen(fold: int, learned: Layer[AnyTemplates]) -> None:
            unseen = np.repeat(folds == fold, np.diff(bounds))
            offered = outputs[unseen] if len(outputs) else outputs
            held_out[unseen] = learned.scores(inputs[unseen], priors[unseen], offered)

        mean = yield from self.mean_of_folds(layer, schedule, inputs, epoch, score_unseen)
        return mean, held_out

    def mean_of_folds(
        self,
        layer: Layer[AnyTemplates],
        schedule: Schedule,
        inputs: NDArray[np.int32],
        epoch: Callable[[AdaGrad, int], Steps[None]],
        after_fold: Callable[[int, Layer[AnyTemplates]], object],
    ) -> Steps[Layer[AnyTemplates]]:
        """Train and prune a layer that has `grown`, and that has these inputs in the corpus.

        `epoch` makes one pass over all folds but the given one. `after_fold` is then called with
        that fold's number, and the layer that was learned without it.
        """
        earlier_sentences = layer.sentences - self.sentences
        earlier = self._earlier_squares(layer, inputs, earlier_sentences)
        schedule = schedule.after(earlier_sentences)
        total = np.zeros_like(layer.weights)
        for fold in range(FOLDS):
            optimiser = schedule.optimiser(layer.weights, earlier)
            if layer.outputs[0] == BASELINE:
                optimiser.squares[:, 0] = np.inf
            for _ in range(schedule.epochs):
                yield from epoch(optimiser, fold)
            total += optimiser.weights
            yield Progress(schedule.title, fold, FOLDS)
            after_fold(fold, replace(layer, weights=optimiser.weights))
        mean = replace(schedule.recorded(layer, optimiser), weights=total / np.float32(FOLDS))
        return mean.pruned(schedule.threshold)

    def _earlier_squares(
        self, layer: Layer[AnyTemplates], inputs: NDArray[np.int32], earlier_sentences: int
    ) -> NDArray[np.float32]:
        """The squared errors that the weights have met, or an estimate if the layer keeps none."""
        if layer.squares is not None:
            return layer.squares[:, None]
        squares = np.ones_like(layer.weights)
        if earlier_sentences:  # An input that is common here was presumably common there.
            rates = np.bincount(inputs.ravel("K"), minlength=len(squares)) / self.sentences
            errors = (_USUAL_ERROR * earlier_sentences * rates).astype(np.float32)
            squares += (layer.weights != 0) * errors[:, None]
        return squares
