"""Training the structured net.

Tags and paths are learned once for each fold, from the other folds, and the net is the mean. So
each sentence has a tagging and a parse from weights that never saw it, with the mistakes that new
text will bring. The paths learn from those taggings, and the whole-span weights and the
confidence from those parses.
"""

import functools
import itertools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Epoch, Progress, Steps
from workbench.corpus.sentence import Kind, Sentence
from workbench.grammar.rules import Rules
from workbench.models.calibration import Calibration
from workbench.models.parse import Parse
from workbench.models.pipeline.subject import decoder, inversion, reranking, schedules, tagger
from workbench.models.pipeline.subject.choices import AdaGrad, Choices, learn_choices, score_options
from workbench.models.pipeline.subject.decoder import Batch, PathWeights, Shortlists
from workbench.models.pipeline.subject.feature_matrix import COSTS, TAGS, describe_sentences
from workbench.models.pipeline.subject.layers import Layer
from workbench.models.pipeline.subject.learning import learn_paths
from workbench.models.pipeline.subject.links import locate
from workbench.models.pipeline.subject.model import LatticeParser
from workbench.models.pipeline.subject.schedules import FROM_NOTHING, PathLearner
from workbench.models.pipeline.subject.states import rule_arrays, tuple_shapes
from workbench.models.pipeline.subject.training_set import FOLDS, TrainingSet, prepare
from workbench.models.pipeline.subject.whole_spans import describe_paths
from workbench.models.scoring import judge, percentages
from workbench.models.settings import Tuples

_AUGMENTATION = 0.6  # sentences for each real one
_LEARNING_SPANS = "Learning whole spans"
_SYNTHETIC_SPANS = 0.5  # the share of those that the whole-span weights learn from
_CHUNK = 4_000  # sentences between two samples of the weights that are averaged
_BATCH = 500  # sentences between two pauses
_SENTENCES_PER_OCCURRENCE = 500  # A smaller corpus cannot ask for so many.


def train_with_parses(
    start: LatticeParser,
    sentences: Sequence[Sentence],
    test: Sequence[Sentence] = (),
    going_on: bool = False,
) -> Steps[tuple[LatticeParser, Callable[[], list[Parse]]]]:
    """The trained model, and a function for each annotated sentence's held-out parse, in order."""
    began, augmentation = time.perf_counter(), 0 if going_on else _AUGMENTATION
    training_set = yield from prepare(
        sentences, start.lexicon, start.net.terms, augmentation, start.settings.seed
    )
    return (yield from _Trainer(start, training_set, test, began, going_on).run())


class _Trainer:
    def __init__(
        self,
        start: LatticeParser,
        training_set: TrainingSet,
        test: Sequence[Sentence],
        began: float,
        going_on: bool,
    ) -> None:
        self._start, self._training_set, self._settings = start, training_set, start.settings
        self._test, self._began = [sentence for sentence in test if sentence.in_scope], began
        self._going_on, count = going_on, len(training_set.words)
        self._schedules = schedules.going_on(count) if going_on else FROM_NOTHING
        self._random = np.random.default_rng(start.settings.seed)
        self._net = replace(start.net, terms=training_set.terms)
        self._epochs = start.settings.epochs or self._schedules["role"].epochs
        # The weights learn without the rules, so that they hold when a rule is withdrawn.
        self._free = rule_arrays(start.tagset, Rules())
        self._in_scope = training_set.of_kind(Kind.DECLARATIVE, Kind.NO_SUBJECT)

    def run(self) -> Steps[tuple[LatticeParser, Callable[[], list[Parse]]]]:
        training_set, matrix = self._training_set, self._training_set.matrix
        scores = yield from self._learn_tags(matrix)
        inputs = yield from self._inputs("role", matrix, decoder.word_rows(matrix))
        batch = Batch(matrix, training_set.bounds, scores, inputs, training_set.placements)
        fold_weights, last = yield from self._learn_paths(batch)
        found = yield from self._learn_spans(batch, fold_weights)
        if not self._going_on:  # A few sentences say less of the confidence than the model knows.
            self._calibrate(batch, found)
        yield from self._learn_inversion(matrix)
        layers = {n: own.pruned(self._schedules[n].least) for n, own in self._net.layers.items()}
        self._net = replace(self._net, layers=layers)
        yield (yield from self._epoch(last.number + 1, last.measures["train correct_a"]))
        model = replace(self._start, net=self._net)

        def held_out() -> list[Parse]:
            parses = model.parses_of(training_set.words, batch, found)
            return list(itertools.compress(parses, training_set.real))

        return model, held_out

    def _learn_tags(self, matrix: NDArray[np.uint16]) -> Steps[NDArray[np.float32]]:
        """Train the tagger, write its guesses into the matrix, and return each row's tag scores."""
        training_set = self._training_set
        describe_sentences(matrix, training_set.bounds, self._free.landmarks)
        rows = tagger.ambiguous_rows(matrix)
        inputs = yield from self._inputs("tag", matrix, rows)
        choices = tagger.tag_choices(matrix, rows, inputs)
        right = choices.labels == training_set.tags[rows[choices.places]]
        folds = training_set.by_row(training_set.folds)[rows]
        totals = yield from self._cross_fit("tag", choices, right, folds, "Learning tags")
        scores = tagger.guess_tags(matrix, rows, totals)
        describe_sentences(matrix, training_set.bounds, self._free.landmarks)
        if self._settings.given_tags:
            listed = (training_set.tags == matrix[:, TAGS:COSTS].T).any(axis=0)
            rows = np.flatnonzero(listed & (training_set.tags > 0))
            exact = np.zeros(len(rows), np.bool_)
            tagger.keep_tags(
                matrix, scores, self._free.symbols, rows, training_set.tags[rows], exact
            )
        return scores

    def _learn_paths(self, batch: Batch) -> Steps[tuple[list[PathWeights], Epoch]]:
        training_set, schedule = self._training_set, self._schedules["role"]
        folds = [PathLearner(self._net, schedule, self._unwanted_tuples()) for _ in range(FOLDS)]
        for number in range(1, self._epochs + 1):
            right = seen = 0
            for fold, learner in enumerate(folds):
                training = np.flatnonzero(self._in_scope & (training_set.folds != fold))
                order = self._random.permutation(training)
                for chunk in np.array_split(order, len(order) // _CHUNK + 1):
                    for some in np.array_split(chunk, len(chunk) // _BATCH + 1):
                        yield Progress("Learning subjects", fold, FOLDS)
                        right += learn_paths(
                            *learner.state, self._free, batch, training_set.tags, some
                        )
                    learner.sample()
                seen += len(order)
            self._net = replace(self._net, tuples=_mean(fold.mean.tuples for fold in folds))
            self._set_weights("role", _mean(fold.mean.roles for fold in folds))
            epoch = yield from self._epoch(number, 100 * right / max(seen, 1))
            yield epoch
            if 100 * right / max(seen, 1) >= self._settings.threshold:
                break
        (tuples, roles), layer = folds[0].state[1], self._net.layers["role"]
        layer.squares[:] = schedules.errors_met(roles, layer.squares, schedule, axis=1)
        squares = schedules.errors_met(tuples, self._net.tuple_squares, schedule, axis=0)
        self._net = replace(self._net, tuple_squares=squares)
        return [fold.mean for fold in folds], epoch

    def _unwanted_tuples(self) -> slice:
        pairs, *triples = map(math.prod, tuple_shapes(self._start.tagset)[:3])
        return {
            Tuples.BOTH: slice(0),
            Tuples.TRIPLES: slice(pairs),
            Tuples.PAIRS: slice(pairs, pairs + sum(triples)),
        }[self._settings.tuples]

    def _learn_spans(self, batch: Batch, fold_weights: list[PathWeights]) -> Steps[Shortlists]:
        """Train the whole-span weights. Returns the held-out shortlists, scored with them."""
        folds, parts = self._training_set.folds, []
        for fold, weights in enumerate(fold_weights):
            yield Progress(_LEARNING_SPANS, fold, FOLDS)
            bounds = batch.bounds[folds == fold]
            own = batch._replace(bounds=bounds, fixed=np.full((len(bounds), 3), decoder.FREE))
            parts.append(decoder.shortlist(weights, (self._free,) * 2, own, decoder.QUICK))
        found = reranking.joined(parts)
        if "span" not in self._net.layers:
            return found
        table = describe_paths(batch.matrix, batch.bounds, found, self._free.landmarks)
        sizes = np.diff(found.bounds)
        contested = np.flatnonzero(np.repeat(sizes > 1, sizes))
        choices = reranking.path_choices(self._grown("span", table, contested), table, found)
        wanted = np.repeat(batch.fixed, sizes, axis=0)
        right = ((found.placements == np.maximum(wanted, -1)) | (wanted == decoder.FREE)).all(
            axis=1
        )
        # All the synthetic sentences would outweigh the real ones, which are harder.
        sampled = self._training_set.real | (self._random.random(len(sizes)) < _SYNTHETIC_SPANS)
        right &= np.repeat(self._in_scope & sampled, sizes)
        scores = yield from self._cross_fit("span", choices, right, folds, _LEARNING_SPANS)
        return found._replace(gammas=scores / reranking.SOFTNESS)

    def _calibrate(self, batch: Batch, found: Shortlists) -> None:
        best, real = reranking.winners(found), self._in_scope & self._training_set.real
        right = (found.placements[best] == np.maximum(batch.fixed, -1))[:, :2].all(axis=1)
        odds = reranking.span_log_odds(found, best)
        self._net = replace(self._net, calibration=Calibration.fit(odds[real, None], right[real]))

    def _learn_inversion(self, matrix: NDArray[np.uint16]) -> Steps[None]:
        yield (progress := Progress("Learning inversions"))
        training_set, verbs = self._training_set, inversion.verb_rows(matrix, self._free.landmarks)
        inverted = np.isin(verbs, training_set.inverted_verbs(self._free.landmarks))
        choices = inversion.inversion_choices(
            self._grown("inversion", matrix, verbs), matrix, verbs
        )
        right = np.column_stack((~inverted, inverted)).ravel()
        training = inverted | training_set.by_row(self._in_scope)[verbs]
        fitted = yield from self._fit("inversion", choices, right, training, progress)
        self._set_weights("inversion", fitted.weights, fitted)

    def _cross_fit(
        self,
        name: str,
        choices: Choices,
        right: NDArray[np.bool_],
        folds: NDArray[np.int64],
        label: str,
    ) -> Steps[NDArray[np.float64]]:
        """Train the layer once without each fold of questions. Returns the held-out scores."""
        scores, weights = np.empty(len(right)), np.zeros_like(self._net.layers[name].weights)
        for fold in range(FOLDS):
            progress = Progress(label, fold, FOLDS)
            fitted = yield from self._fit(name, choices, right, folds != fold, progress)
            weights += fitted.weights
            own = np.repeat(folds == fold, np.diff(choices.bounds))
            scores[own] = score_options(fitted.weights, choices.among(own))
        self._set_weights(name, weights / np.float32(FOLDS), fitted)
        return scores

    def _fit(
        self,
        name: str,
        choices: Choices,
        right: NDArray[np.bool_],
        training: NDArray[np.bool_],
        progress: Progress,
    ) -> Steps[AdaGrad]:
        """The layer's weights after training on the questions that `training` selects."""
        layer, schedule = self._net.layers[name], self._schedules[name]
        learner = schedules.learner(layer.weights, layer.squares[:, None], schedule)
        for _ in range(schedule.epochs):
            yield progress
            learn_choices(
                learner, choices, right, self._random.permutation(np.flatnonzero(training))
            )
        return learner

    def _inputs(
        self, name: str, matrix: NDArray[np.uint16], rows: NDArray[np.int64]
    ) -> Steps[NDArray[np.int32]]:
        yield (progress := Progress("Choosing the inputs"))
        layer = self._grown(name, matrix, rows)
        yield progress
        return locate(layer.index, matrix, rows)

    def _grown(self, name: str, matrix: NDArray[np.uint16], rows: NDArray[np.int64]) -> Layer:
        least = min(
            self._schedules[name].occurrences,
            1 + len(self._training_set.bounds) // _SENTENCES_PER_OCCURRENCE,
        )
        layer = self._net.layers[name].grown(matrix, rows, least)
        self._net = replace(self._net, layers={**self._net.layers, name: layer})
        return layer

    def _set_weights(
        self, name: str, weights: NDArray[np.float32], learner: AdaGrad | None = None
    ) -> None:
        layer = self._net.layers[name]
        layer.weights[:] = weights
        if learner is not None:
            layer.squares[:] = schedules.errors_met(
                learner, layer.squares, self._schedules[name], 1
            )

    def _epoch(self, number: int, learned: float) -> Steps[Epoch]:
        model, verdicts = replace(self._start, net=self._net), list[dict[str, bool]]()
        for some in batched(self._test, _BATCH):
            yield Progress("Testing", len(verdicts), len(self._test))
            golds = [sentence.annotation for sentence in some if sentence.annotation]
            tags = [gold.tags for gold in golds] if self._settings.given_tags else None
            verdicts += map(judge, golds, model.parse([s.words for s in some], tags))
        scores = percentages(verdicts)
        measures = {
            f"test {name}": scores[name] for name in ("correct_a", "head") if name in scores
        }
        seconds, limit = time.perf_counter() - self._began, self._epochs + 1
        return Epoch(number, seconds, {"train correct_a": learned} | measures, limit, "subject")


def _mean(arrays: Iterable[NDArray[np.float32]]) -> NDArray[np.float32]:
    return functools.reduce(np.add, arrays) / np.float32(FOLDS)
