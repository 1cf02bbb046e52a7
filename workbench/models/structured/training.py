"""Training the structured net.

Tags and paths are learned once for each fold, from the other folds, and the net is the mean. So
each sentence has a tagging and a parse from weights that never saw it, with the mistakes that new
text will bring. The paths learn from those taggings, and the confidence from those parses.
"""

import functools
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Epoch, Progress, Steps
from workbench.corpus.sentence import Kind, Sentence
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.calibration import Calibration
from workbench.models.model import Model
from workbench.models.scoring import judge, percentages
from workbench.models.settings import Settings, Tuples
from workbench.models.structured import decoder, inversion, tagger
from workbench.models.structured.choices import AdaGrad, Choices, learn_choices, score_options
from workbench.models.structured.decoder import Batch, PathWeights
from workbench.models.structured.feature_matrix import COSTS, TAGS, describe_sentences
from workbench.models.structured.layers import Layer
from workbench.models.structured.learning import learn_paths
from workbench.models.structured.links import locate
from workbench.models.structured.model import StructuredModel
from workbench.models.structured.net import StructuredNet
from workbench.models.structured.states import rule_arrays, tuple_shapes
from workbench.models.structured.training_set import FOLDS, TrainingSet, prepare
from workbench.models.training import train


class _Schedule(NamedTuple):
    epochs: int
    rate: float
    occurrences: int  # in a large corpus, a rarer input gets no links
    least: float  # a lighter one is dropped in the end


_SCHEDULES = {
    "tag": _Schedule(3, 0.15, 5, 0.12),
    "role": _Schedule(6, 0.1, 6, 0.05),
    "inversion": _Schedule(4, 0.15, 2, 0.02),
}
_AUGMENTATION = 0.6  # sentences for each real one
_CHUNK = 4_000  # sentences between two samples of the weights that are averaged
_BATCH = 500  # sentences between two pauses
_SENTENCES_PER_OCCURRENCE = 500  # A smaller corpus cannot ask for so many.


def train_structured(
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
) -> Steps[Model]:
    began = time.perf_counter()
    start = StructuredModel(settings, lexicon, rules, StructuredNet.blank(lexicon.tagset))
    training_set = yield from prepare(
        sentences, lexicon, start.net.terms, _AUGMENTATION, settings.seed
    )
    return (yield from _Trainer(start, training_set, test, began).run())


def fine_tune(model: Model, sentences: Sequence[Sentence]) -> Steps[Model]:
    """The model after it has also learned these sentences. Any other net starts afresh."""
    if not isinstance(model, StructuredModel):
        return (yield from train(sentences, model.settings, model.lexicon, model.rules))
    if not any(sentence.in_scope for sentence in sentences):
        return model
    start = model.using(lexicon=model.lexicon.including(sentences))
    training_set = yield from prepare(sentences, start.lexicon, start.net.terms, 0, 0)
    tuned = yield from _Trainer(start, training_set, (), time.perf_counter()).run()
    return replace(tuned, net=replace(tuned.net, calibration=model.net.calibration))


class _Trainer:
    def __init__(
        self,
        start: StructuredModel,
        training_set: TrainingSet,
        test: Sequence[Sentence],
        began: float,
    ) -> None:
        self._start, self._training_set, self._settings = start, training_set, start.settings
        self._test, self._began = [sentence for sentence in test if sentence.in_scope], began
        self._random = np.random.default_rng(start.settings.seed)
        self._net = replace(start.net, terms=training_set.terms)
        self._epochs = start.settings.epochs or _SCHEDULES["role"].epochs
        # The weights learn without the rules, so that they hold when a rule is withdrawn.
        self._free = rule_arrays(start.tagset, Rules())
        self._in_scope = training_set.of_kind(Kind.DECLARATIVE, Kind.NO_SUBJECT)

    def run(self) -> Steps[StructuredModel]:
        matrix = self._training_set.matrix
        scores = yield from self._learn_tags(matrix)
        rows = decoder.word_rows(matrix)
        inputs = yield from self._inputs("role", matrix, rows)
        batch = Batch(
            matrix, self._training_set.bounds, scores, inputs, self._training_set.placements
        )
        fold_weights, last = yield from self._learn_paths(batch)
        yield from self._calibrate(batch, fold_weights)
        yield from self._learn_inversion(matrix)
        layers = {n: layer.pruned(_SCHEDULES[n].least) for n, layer in self._net.layers.items()}
        self._net = replace(self._net, layers=layers)
        yield (yield from self._epoch(last.number + 1, last.measures["train correct_a"]))
        return replace(self._start, net=self._net)

    def _learn_tags(self, matrix: NDArray[np.uint16]) -> Steps[NDArray[np.float32]]:
        """Train the tagger, write its guesses into the matrix, and return each row's tag scores."""
        training_set = self._training_set
        describe_sentences(matrix, training_set.bounds, self._free.landmarks)
        rows = tagger.ambiguous_rows(matrix)
        inputs = yield from self._inputs("tag", matrix, rows)
        choices = tagger.tag_choices(matrix, rows, inputs)
        right = choices.labels == training_set.tags[rows[choices.places]]
        folds = training_set.by_row(training_set.folds)[rows]
        totals, weights = np.empty(len(right)), np.zeros_like(self._net.layers["tag"].weights)
        for fold in range(FOLDS):
            progress = Progress("Learning tags", fold, FOLDS)
            fitted = yield from self._fit("tag", choices, right, folds != fold, progress)
            weights += fitted
            own = folds[choices.places] == fold
            totals[own] = score_options(fitted, choices.among(own))
        self._set_weights("tag", weights / np.float32(FOLDS))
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
        training_set, start = self._training_set, self._net.path_weights
        folds = [_PathLearner(start, self._unwanted_tuples()) for _ in range(FOLDS)]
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
            epoch = yield from self._epoch(number, 100 * right / seen)
            yield epoch
            if 100 * right / seen >= self._settings.threshold:
                break
        return [fold.mean for fold in folds], epoch

    def _unwanted_tuples(self) -> slice:
        pairs, *triples = map(math.prod, tuple_shapes(self._start.tagset)[:3])
        return {
            Tuples.BOTH: slice(0),
            Tuples.TRIPLES: slice(pairs),
            Tuples.PAIRS: slice(pairs, pairs + sum(triples)),
        }[self._settings.tuples]

    def _calibrate(self, batch: Batch, fold_weights: list[PathWeights]) -> Steps[None]:
        """Fit the confidence to each fold's real sentences, parsed by the other folds' weights."""
        training_set, odds, right = self._training_set, [], []
        grammars = rule_arrays(self._start.tagset, self._start.rules), self._free
        for fold, weights in enumerate(fold_weights):
            yield Progress("Measuring confidence", fold, FOLDS)
            validation = self._in_scope & training_set.real & (training_set.folds == fold)
            if validation.any():
                fixed = batch.fixed[validation]
                own = batch._replace(
                    bounds=batch.bounds[validation], fixed=np.full_like(fixed, decoder.FREE)
                )
                found = decoder.shortlist(weights, grammars, own, decoder.QUICK)
                odds.append(decoder.span_log_odds(found, best := found.bounds[:-1]))
                right.append((found.placements[best] == np.maximum(fixed, -1))[:, :2].all(axis=1))
        calibration = Calibration.fit(np.concatenate(odds)[:, None], np.concatenate(right))
        self._net = replace(self._net, calibration=calibration)

    def _learn_inversion(self, matrix: NDArray[np.uint16]) -> Steps[None]:
        yield (progress := Progress("Learning inversions"))
        training_set, verbs = self._training_set, inversion.verb_rows(matrix, self._free.landmarks)
        inverted = np.isin(verbs, training_set.inverted_verbs(self._free.landmarks))
        choices = inversion.inversion_choices(
            self._grown("inversion", matrix, verbs), matrix, verbs
        )
        right = np.column_stack((~inverted, inverted)).ravel()
        training = inverted | training_set.by_row(self._in_scope)[verbs]
        weights = yield from self._fit("inversion", choices, right, training, progress)
        self._set_weights("inversion", weights)

    def _fit(
        self,
        name: str,
        choices: Choices,
        right: NDArray[np.bool_],
        training: NDArray[np.bool_],
        progress: Progress,
    ) -> Steps[NDArray[np.float32]]:
        """The layer's weights after training on the questions that `training` selects."""
        learner = _learner(self._net.layers[name].weights, name, slice(0, 1))
        for _ in range(_SCHEDULES[name].epochs):
            yield progress
            learn_choices(
                learner, choices, right, self._random.permutation(np.flatnonzero(training))
            )
        return learner.weights

    def _inputs(
        self, name: str, matrix: NDArray[np.uint16], rows: NDArray[np.int64]
    ) -> Steps[NDArray[np.int32]]:
        yield (progress := Progress("Choosing the inputs"))
        layer = self._grown(name, matrix, rows)
        yield progress
        return locate(layer.index, matrix, rows)

    def _grown(self, name: str, matrix: NDArray[np.uint16], rows: NDArray[np.int64]) -> Layer:
        least = min(
            _SCHEDULES[name].occurrences,
            1 + len(self._training_set.bounds) // _SENTENCES_PER_OCCURRENCE,
        )
        layer = self._net.layers[name].grown(matrix, rows, least)
        self._net = replace(self._net, layers={**self._net.layers, name: layer})
        return layer

    def _set_weights(self, name: str, weights: NDArray[np.float32]) -> None:
        self._net.layers[name].weights[:] = weights

    def _epoch(self, number: int, learned: float) -> Steps[Epoch]:
        model, verdicts = replace(self._start, net=self._net), list[dict[str, bool]]()
        for some in batched(self._test, _BATCH):
            yield Progress("Testing", len(verdicts), len(self._test))
            golds = [sentence.annotation for sentence in some if sentence.annotation]
            tags = [gold.tags for gold in golds] if self._settings.given_tags else None
            verdicts += map(judge, golds, model.parse_all([s.words for s in some], tags))
        scores = percentages(verdicts)
        measures = {
            f"test {name}": scores[name] for name in ("correct_a", "head") if name in scores
        }
        seconds, limit = time.perf_counter() - self._began, self._epochs + 1
        return Epoch(number, seconds, {"train correct_a": learned} | measures, limit, "subject")


class _PathLearner:
    """One fold's weights as they learn, and their running mean, in which later ones count more."""

    def __init__(self, start: PathWeights, fixed_tuples: slice) -> None:
        tuples = _learner(start.tuples[None], "role", (0, fixed_tuples))
        roles = _learner(start.roles, "role", slice(0, 1))
        self.state = start._replace(tuples=tuples.weights[0], roles=roles.weights), (tuples, roles)
        self.mean = start._replace(tuples=start.tuples.copy(), roles=start.roles.copy())
        self._samples = 0

    def sample(self) -> None:
        self._samples += 1
        now = self.state[0]
        for mean, latest in ((self.mean.tuples, now.tuples), (self.mean.roles, now.roles)):
            mean += (latest - mean) * np.float32(2 / (self._samples + 1))


def _learner(start: NDArray[np.float32], name: str, fixed: slice | tuple[int, slice]) -> AdaGrad:
    squares = np.ones_like(start)
    squares[fixed] = np.inf
    return AdaGrad(start.copy(), squares, _SCHEDULES[name].rate)


def _mean(arrays: Iterable[NDArray[np.float32]]) -> NDArray[np.float32]:
    return functools.reduce(np.add, arrays) / np.float32(FOLDS)
