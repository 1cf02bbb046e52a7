"""Training the structured net.

Every layer is cross-fitted. The paths learn from the held-out taggings, and the whole-span weights
and the confidence from the held-out parses.
"""

import functools
import itertools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Epoch, Progress, Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Sentence
from workbench.grammar.rules import Rules
from workbench.models.calibration import Calibration
from workbench.models.linear.fitting import FOLDS, CrossFitter, Instances, Schedule
from workbench.models.linear.softmax import ByAnswer
from workbench.models.parse import Parse
from workbench.models.pipeline.subject import decoder, reranking, tagger
from workbench.models.pipeline.subject.decoder import LatticeBatch, PathWeights, Shortlists
from workbench.models.pipeline.subject.feature_matrix import COSTS, TAGS, describe_sentences
from workbench.models.pipeline.subject.learning import PathLearner, learn_paths
from workbench.models.pipeline.subject.model import LatticeParser, verb_rows
from workbench.models.pipeline.subject.states import rule_arrays, tuple_shapes
from workbench.models.pipeline.subject.training_set import FoldedCorpus, prepare
from workbench.models.pipeline.subject.whole_spans import describe_paths
from workbench.models.settings import Tuples

_AUGMENTATION = 0.6  # sentences for each real one
_SYNTHETIC_SPANS = 0.5  # the share of those that the whole-span weights learn from
_CHUNK = 4_000  # sentences between two samples of the weights that are averaged
_BATCH = 500  # sentences between two pauses
_SENTENCES_PER_OCCURRENCE = 500

_FROM_NOTHING = {
    "tag": Schedule("Learning tags", epochs=3, rate=0.15, occurrences=5, threshold=0.12),
    "role": Schedule("Learning subjects", epochs=6, rate=0.1, occurrences=6, threshold=0.05),
    "span": Schedule("Learning whole spans", epochs=3, rate=0.03, occurrences=3, threshold=0.01),
    "inversion": Schedule("Learning inversion", epochs=4, rate=0.15, occurrences=2, threshold=0.02),
}
_WHEN_FINE_TUNING: dict[str, dict[str, Any]] = {
    "tag": {"threshold": 0.01, "caution": 2},
    "role": {"epochs": 5, "threshold": 0.01, "caution": 2},
    "span": {"rate": 0.05, "threshold": 0.005},
    "inversion": {"epochs": 2, "caution": 16},
}
_EVEN = 70  # sentences, at which the errors of earlier training count in full
_LEAST_MEMORY, _MOST_MEMORY = 0.02, 8.0


def _fine_tuning_schedules(sentences: int) -> dict[str, Schedule]:
    """The more sentences there are, the further they may move the settled weights."""
    memory = min(max((_EVEN / sentences) ** 3, _LEAST_MEMORY), _MOST_MEMORY)
    return {
        name: _FROM_NOTHING[name]._replace(occurrences=2, memory=memory, **changes)
        for name, changes in _WHEN_FINE_TUNING.items()
    }


def train_with_parses(
    start: LatticeParser,
    sentences: Sequence[Sentence],
    test: Sequence[Sentence] = (),
    fine_tuning: bool = False,
) -> Steps[tuple[LatticeParser, Callable[[], list[Parse]]]]:
    """The trained model, and a function for each annotated sentence's held-out parse, in order."""
    began, augmentation = time.perf_counter(), 0 if fine_tuning else _AUGMENTATION
    corpus = yield from prepare(
        sentences, start.lexicon, start.net.terms, augmentation, start.settings.seed
    )
    return (yield from _SubjectTrainer(start, corpus, test, began, fine_tuning).run())


class _SubjectTrainer:
    def __init__(
        self,
        start: LatticeParser,
        corpus: FoldedCorpus,
        test: Sequence[Sentence],
        began: float,
        fine_tuning: bool,
    ) -> None:
        self._start, self._corpus, self._settings = start, corpus, start.settings
        self._test, self._began = [sentence for sentence in test if sentence.declarative], began
        self._fine_tuning, count = fine_tuning, len(corpus.words)
        self._schedules = _fine_tuning_schedules(count) if fine_tuning else _FROM_NOTHING
        self._random = np.random.default_rng(start.settings.seed)
        self._fitter = CrossFitter(count, self._random, _SENTENCES_PER_OCCURRENCE)
        self._net = replace(start.net, terms=corpus.terms)
        self._epochs = start.settings.epochs or self._schedules["role"].epochs
        # The weights learn without the rules, so that they hold when a rule is withdrawn.
        self._no_rules = rule_arrays(start.tagset, Rules())
        self._in_scope = corpus.of_kind(Kind.DECLARATIVE, Kind.NO_SUBJECT)

    def run(self) -> Steps[tuple[LatticeParser, Callable[[], list[Parse]]]]:
        corpus, matrix = self._corpus, self._corpus.matrix
        scores = yield from self._learn_tags(matrix)
        roles, rows = self._net.layers["role"], decoder.word_rows(matrix)
        roles = yield from self._fitter.grown(roles, self._schedules["role"], matrix, rows)
        inputs = roles.inputs(matrix, rows)
        self._net = self._net.with_layer("role", roles)
        batch = LatticeBatch(matrix, corpus.bounds, scores, inputs, corpus.placements)
        fold_weights, last = yield from self._learn_paths(batch)
        shortlists = yield from self._learn_spans(batch, fold_weights)
        # Fine-tuning keeps the calibration, which knows more than a few sentences can show.
        if not self._fine_tuning:
            self._calibrate(batch, shortlists)
        yield from self._learn_inversion(matrix)
        yield (yield from self._epoch(last.number + 1, last.measures["train correct_a"]))
        model = replace(self._start, net=self._net)

        def held_out() -> list[Parse]:
            parses = model.parses_of(corpus.words, batch, shortlists)
            return list(itertools.compress(parses, corpus.real))

        return model, held_out

    def _learn_tags(self, matrix: NDArray[np.uint16]) -> Steps[NDArray[np.float32]]:
        """Train the tagger, write its guesses into the matrix, and return each row's tag scores."""
        corpus = self._corpus
        describe_sentences(matrix, corpus.bounds, self._no_rules.landmarks)
        rows = tagger.ambiguous_rows(matrix)
        priors, tags = tagger.candidates(matrix, rows)
        instances = self._each_word(rows, priors, tags == corpus.tags[rows, None])
        totals = yield from self._fit("tag", instances._replace(outputs=tags))
        scores = tagger.guess_tags(matrix, rows, totals)
        describe_sentences(matrix, corpus.bounds, self._no_rules.landmarks)
        if self._settings.given_tags:
            listed = (corpus.tags == matrix[:, TAGS:COSTS].T).any(axis=0)
            rows = np.flatnonzero(listed & (corpus.tags > 0))
            exact = np.zeros(len(rows), np.bool_)
            tagger.keep_tags(matrix, scores, self._no_rules.symbols, rows, corpus.tags[rows], exact)
        return scores

    def _learn_paths(self, batch: LatticeBatch) -> Steps[tuple[list[PathWeights], Epoch]]:
        corpus, layer = self._corpus, self._net.layers["role"]
        schedule = self._schedules["role"].after(self._start.net.layers["role"].sentences)
        folds = [PathLearner(self._net, schedule, self._unwanted_tuples()) for _ in range(FOLDS)]
        for number in range(1, self._epochs + 1):
            right = seen = 0
            for fold, learner in enumerate(folds):
                training = np.flatnonzero(self._in_scope & (corpus.folds != fold))
                order = self._random.permutation(training)
                for chunk in np.array_split(order, len(order) // _CHUNK + 1):
                    for some in np.array_split(chunk, len(chunk) // _BATCH + 1):
                        yield Progress(schedule.title, fold, FOLDS)
                        right += learn_paths(
                            learner.latest,
                            learner.optimisers,
                            self._no_rules,
                            batch,
                            corpus.tags,
                            some,
                        )
                    learner.sample()
                seen += len(order)
            self._net = replace(self._net, tuples=_mean(fold.mean.tuples for fold in folds))
            layer = replace(layer, weights=_mean(fold.mean.roles for fold in folds))
            self._net = self._net.with_layer("role", layer)
            epoch = yield from self._epoch(number, 100 * right / max(seen, 1))
            yield epoch
            if 100 * right / max(seen, 1) >= self._settings.threshold:
                break
        of_tuples, of_roles = folds[0].optimisers
        squares = schedule.squares_met(of_tuples, self._net.tuple_squares)
        layer = schedule.recorded(layer, of_roles).pruned(schedule.threshold)
        self._net = replace(self._net, tuple_squares=squares).with_layer("role", layer)
        return [fold.mean for fold in folds], epoch

    def _unwanted_tuples(self) -> slice:
        pairs, *triples = map(math.prod, tuple_shapes(self._start.tagset)[:3])
        return {
            Tuples.BOTH: slice(0),
            Tuples.TRIPLES: slice(pairs),
            Tuples.PAIRS: slice(pairs, pairs + sum(triples)),
        }[self._settings.tuples]

    def _learn_spans(
        self, batch: LatticeBatch, fold_weights: list[PathWeights]
    ) -> Steps[Shortlists]:
        """Train the whole-span weights. Returns the held-out shortlists, scored with them."""
        folds, parts = self._corpus.folds, []
        for fold, weights in enumerate(fold_weights):
            yield Progress(self._schedules["span"].title, fold, FOLDS)
            bounds = batch.bounds[folds == fold]
            own = batch._replace(bounds=bounds, fixed=np.full((len(bounds), 3), decoder.FREE))
            parts.append(decoder.shortlist(weights, (self._no_rules,) * 2, own, decoder.QUICK))
        shortlists = reranking.joined(parts)
        if "span" not in self._net.layers:
            return shortlists
        table = describe_paths(batch.matrix, batch.bounds, shortlists, self._no_rules.landmarks)
        sizes = np.diff(shortlists.bounds)
        wanted = np.repeat(batch.fixed, sizes, axis=0)
        marks_fit = (shortlists.placements == np.maximum(wanted, -1)) | (wanted == decoder.FREE)
        # All the synthetic sentences would outweigh the real ones, which are harder.
        sampled = self._corpus.real | (self._random.random(len(sizes)) < _SYNTHETIC_SPANS)
        right = marks_fit.all(axis=1) & np.repeat(self._in_scope & sampled, sizes)
        contested = sizes > 1  # A sentence with just one path has nothing to teach.
        paths = np.flatnonzero(contested.repeat(sizes))
        bounds = np.append(0, sizes[contested].cumsum())
        priors = (reranking.SOFTNESS * shortlists.gammas[paths, None]).astype(np.float32)
        instances = Instances(table, paths, bounds, folds[contested], priors, right[paths, None])
        scores = yield from self._fit("span", instances)
        shortlists.gammas[paths] = scores[:, 0] / reranking.SOFTNESS
        return shortlists

    def _calibrate(self, batch: LatticeBatch, shortlists: Shortlists) -> None:
        best, real = reranking.winners(shortlists), self._in_scope & self._corpus.real
        right = (shortlists.placements[best] == np.maximum(batch.fixed, -1))[:, :2].all(axis=1)
        odds = reranking.span_log_odds(shortlists, best)
        self._net = replace(self._net, calibration=Calibration.fit(odds[real, None], right[real]))

    def _learn_inversion(self, matrix: NDArray[np.uint16]) -> Steps[None]:
        corpus, verbs = self._corpus, verb_rows(matrix, self._no_rules.landmarks)
        inverted = np.isin(verbs, corpus.inverted_verbs(self._no_rules.landmarks))
        known = inverted | corpus.by_row(self._in_scope)[verbs]
        right = np.column_stack((~inverted, inverted))[known]
        priors = np.zeros(right.shape, np.float32)
        yield from self._fit("inversion", self._each_word(verbs[known], priors, right))

    def _each_word(
        self, rows: NDArray[np.int64], priors: ByAnswer, right: NDArray[np.bool_]
    ) -> Instances:
        """A question of one option for each of these rows of the feature matrix."""
        matrix, folds = self._corpus.matrix, self._corpus.by_row(self._corpus.folds)
        return Instances(matrix, rows, np.arange(len(rows) + 1), folds[rows], priors, right)

    def _fit(self, name: str, instances: Instances) -> Steps[ByAnswer]:
        """Train one of the net's layers, and return its held-out scores."""
        start, schedule = self._net.layers[name], self._schedules[name]
        layer, held_out = yield from self._fitter.fit(start, schedule, instances)
        self._net = self._net.with_layer(name, layer)
        return held_out

    def _epoch(self, number: int, learned: float) -> Steps[Epoch]:
        model, placed, headed = replace(self._start, net=self._net), list[bool](), list[bool]()
        for some in batched(self._test, _BATCH):
            yield Progress("Testing", len(placed), len(self._test))
            golds = [sentence.annotation for sentence in some if sentence.annotation]
            tags = [gold.tags for gold in golds] if self._settings.given_tags else None
            for gold, parse in zip(golds, model.parse([s.words for s in some], tags), strict=True):
                placed.append(parse.subject == gold.subject)
                if gold.head is not None:
                    headed.append(parse.head in (gold.head, *gold.name_words))
        verdicts = {"test correct_a": placed, "test head": headed}
        measures = {
            name: 100 * sum(right) / len(right) for name, right in verdicts.items() if right
        }
        seconds, limit = time.perf_counter() - self._began, self._epochs + 1
        return Epoch(number, seconds, {"train correct_a": learned} | measures, limit, "subject")


def _mean(arrays: Iterable[NDArray[np.float32]]) -> NDArray[np.float32]:
    return functools.reduce(np.add, arrays) / np.float32(FOLDS)
