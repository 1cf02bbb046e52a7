"""Training the structured net.

Tags and paths are learned once for each fold, from the other folds, and the net is the mean. So
each sentence has a tagging and a shortlist from weights that never saw it, with the mistakes that
new text will bring, and the next layer learns from those.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.sentence import Kind, Sentence
from workbench.grammar.rules import Rules
from workbench.nets.settings import Settings, Tuples
from workbench.parsing.model import Model
from workbench.parsing.scoring import judge, percentages
from workbench.parsing.structured import decoder, tagger
from workbench.parsing.structured.course import FOLDS, Course, prepare
from workbench.parsing.structured.decoder import Batch, PathWeights, Shortlists
from workbench.parsing.structured.learning import learn_paths
from workbench.parsing.structured.links import Choices, learn_choices
from workbench.parsing.structured.model import StructuredModel
from workbench.parsing.structured.net import (
    StructuredNet,
    inversion_choices,
    scores_of,
    span_choices,
    span_log_odds,
    tagged_batch,
    winners,
)
from workbench.parsing.structured.states import make_grammar, tuple_shapes
from workbench.parsing.training import train
from workbench.steps import Epoch, Progress, Steps
from workbench.tagging.lexicon import Lexicon


@dataclass(frozen=True)
class _Regime:
    epochs: int
    rate: float
    links_a_word: float  # the room that is made for new links
    least: float  # a lighter link is dropped


_REGIMES = {
    "tag": _Regime(3, 0.1, 4, 0.02),
    "role": _Regime(6, 0.1, 2, 0.01),
    "span": _Regime(3, 0.05, 2, 0.01),
    "inversion": _Regime(4, 0.15, 0.2, 0.02),
}
_CHUNK = 2_000  # sentences between two samples of the weights that are averaged
_FIRST_SQUARE = 1.0
_LEAST_TO_CALIBRATE = 100


def train_structured(
    sentences: Sequence[Sentence],
    settings: Settings,
    lexicon: Lexicon,
    rules: Rules,
    test: Sequence[Sentence] = (),
) -> Steps[Model]:
    """A sentence that `lexicon` has not counted is taken for a made-up one: it teaches no tags."""
    start = StructuredModel(settings, lexicon, rules, StructuredNet.blank(lexicon.tagset))
    course = yield from prepare(sentences, lexicon, start.net.terms)
    return (yield from _Trainer(start, course, test).run())


def fine_tune(model: Model, sentences: Sequence[Sentence]) -> Steps[Model]:
    """The model after it has also learned these sentences. Any other net starts afresh."""
    if not isinstance(model, StructuredModel):
        return (yield from train(sentences, model.settings, model.lexicon, model.rules))
    if not any(sentence.in_scope for sentence in sentences):
        return model
    start = model.using(lexicon=model.lexicon.including(sentences))
    course = yield from prepare(sentences, start.lexicon, start.net.terms)
    tuned = yield from _Trainer(start, course, ()).run()
    return replace(tuned, net=replace(tuned.net, calibration=model.net.calibration))


class _Averaged:
    """One fold's weights as they learn, and their running mean."""

    def __init__(self, start: NDArray[np.float32]) -> None:
        self.weights, self.mean = start.copy(), start.copy()
        self.squares = np.full_like(start, _FIRST_SQUARE)
        self._samples = 0

    def sample(self) -> None:
        self._samples += 1
        self.mean += (self.weights - self.mean) * np.float32(2 / (self._samples + 1))


class _Trainer:
    def __init__(self, start: StructuredModel, course: Course, test: Sequence[Sentence]) -> None:
        self._start, self._course, self._settings = start, course, start.settings
        self._test = [sentence for sentence in test if sentence.in_scope]
        self._random = np.random.default_rng(start.settings.seed)
        # The weights learn without the rules, so that they hold when a rule is withdrawn.
        self._free = make_grammar(start.tagset, Rules())
        self._in_scope = course.of_kind(Kind.DECLARATIVE, Kind.NO_SUBJECT)
        self._began = time.perf_counter()
        self._layers = {
            name: layer.resized(int(_REGIMES[name].links_a_word * len(course.sheet)) + 2_000)
            for name, layer in start.net.layers.items()
        }
        self._tuples = start.net.tuples

    def run(self) -> Steps[StructuredModel]:
        batch = yield from self._learn_tags()
        fold_weights, last = yield from self._learn_paths(batch)
        found = yield from self._shortlists(batch, fold_weights)
        calibration = yield from self._learn_spans(found)
        self._layers = {
            name: layer.resized(least=_REGIMES[name].least) for name, layer in self._layers.items()
        }
        model = self._model()
        model = replace(model, net=replace(model.net, calibration=calibration))
        yield self._epoch(last.number + 1, last.measures["train correct_a"], model)
        return model

    def _learn_tags(self) -> Steps[Batch]:
        course, links = self._course, self._layers["tag"].links
        tagger.describe_sentences(course.sheet, course.bounds, self._free.landmarks)
        choices, rows = tagger.tag_choices(
            course.sheet, course.tags * course.by_row(course.natural)
        )
        row_folds, taggers = course.by_row(course.folds), []
        sheet, scores = (
            course.sheet.copy(),
            np.empty((len(course.sheet), tagger.OPTIONS), np.float32),
        )
        for fold in range(FOLDS):
            yield Progress("Learning tags", fold, FOLDS)
            taggers.append(self._fit("tag", choices, np.flatnonzero(row_folds[rows] != fold)))
            own, fitted = row_folds == fold, links._replace(weights=taggers[-1])
            guessed = tagged_batch(fitted, course.sheet.copy(), course.bounds, self._free.landmarks)
            sheet[own], scores[own] = guessed.sheet[own], guessed.tag_scores[own]
        links.weights[:] = np.mean(taggers, axis=0)
        if self._settings.given_tags:
            rows = np.flatnonzero(
                (course.tags == sheet[:, tagger.TAGS : tagger.COSTS].T).any(axis=0)
            )
            exact = np.zeros(len(rows), np.bool_)
            tagger.keep_tags(sheet, scores, self._free.symbols, rows, course.tags[rows], exact)
        return Batch(sheet, course.bounds, scores, course.placements)

    def _learn_paths(self, batch: Batch) -> Steps[tuple[list[PathWeights], Epoch]]:
        course, layer, regime = self._course, self._layers["role"], _REGIMES["role"]
        folds = [(_Averaged(self._tuples), _Averaged(layer.links.weights)) for _ in range(FOLDS)]
        for tuples, _ in folds:
            tuples.squares[self._unwanted_tuples()] = np.inf
        for number in range(1, (self._settings.epochs or regime.epochs) + 1):
            right = seen = 0
            for fold, (tuples, roles) in enumerate(folds):
                yield Progress("Learning subjects", fold, FOLDS)
                links = layer.links._replace(weights=roles.weights)
                weights = PathWeights(tuples.weights, links, layer.role_bounds)
                order = self._random.permutation(
                    np.flatnonzero(self._in_scope & (course.folds != fold))
                )
                for chunk in np.array_split(order, len(order) // _CHUNK + 1):
                    squares = tuples.squares, roles.squares
                    right += learn_paths(
                        weights, squares, self._free, batch, course.tags, chunk, regime.rate
                    )
                    tuples.sample()
                    roles.sample()
                seen += len(order)
            self._tuples = np.mean([tuples.mean for tuples, _ in folds], axis=0)
            layer.links.weights[:] = np.mean([roles.mean for _, roles in folds], axis=0)
            yield (epoch := self._epoch(number, 100 * right / seen, self._model()))
            if 100 * right / seen >= self._settings.threshold:
                break
        means = [(tuples.mean, layer.links._replace(weights=roles.mean)) for tuples, roles in folds]
        return [PathWeights(*mean, layer.role_bounds) for mean in means], epoch

    def _unwanted_tuples(self) -> slice:
        pairs, *triples = (int(np.prod(shape)) for shape in tuple_shapes(self._start.tagset)[:3])
        return {
            Tuples.BOTH: slice(0),
            Tuples.TRIPLES: slice(pairs),
            Tuples.PAIRS: slice(pairs, pairs + sum(triples)),
        }[self._settings.tuples]

    def _shortlists(self, batch: Batch, fold_weights: list[PathWeights]) -> Steps[Shortlists]:
        grammars = make_grammar(self._start.tagset, self._start.rules), self._free
        parts = []
        for fold, weights in enumerate(fold_weights):
            yield Progress("Listing rivals", fold, FOLDS)
            bounds = batch.bounds[self._course.folds == fold]
            own = batch._replace(bounds=bounds, fixed=np.full((len(bounds), 3), decoder.FREE))
            limits = decoder.SHORTLIST, decoder.SHORTLIST_MARGIN
            parts.append(decoder.shortlist(weights, grammars, own, *limits))
        sizes = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        columns = map(np.concatenate, zip(*(part[1:] for part in parts), strict=True))
        return Shortlists(np.cumsum(sizes), *columns)

    def _learn_spans(self, found: Shortlists) -> Steps[NDArray[np.float64]]:
        course, links = self._course, self._layers["span"].links
        spans, heads = course.judge(found)
        choices = span_choices(found)._replace(right=spans & heads)
        gammas, learned = np.empty(len(spans)), []
        for fold in range(FOLDS):
            yield Progress("Learning whole parses", fold, FOLDS)
            learned.append(
                self._fit("span", choices, np.flatnonzero(self._in_scope & (course.folds != fold)))
            )
            own = np.repeat(course.folds == fold, np.diff(found.bounds))
            gammas[own] = scores_of(links._replace(weights=learned[-1]), choices)[own]
        links.weights[:] = np.mean(learned, axis=0)
        best = winners(found, gammas)
        inverted = course.of_kind(Kind.INVERTED)
        choices = inversion_choices(found.facts[best])
        choices.right[:] = np.column_stack((~inverted, inverted)).ravel()
        questions = np.flatnonzero(self._in_scope | inverted)
        self._layers["inversion"].links.weights[:] = self._fit("inversion", choices, questions)
        judged = self._in_scope & course.natural
        return _calibrate(span_log_odds(found, gammas, best)[judged], spans[best][judged])

    def _fit(self, name: str, choices: Choices, questions: NDArray[np.intp]) -> NDArray[np.float32]:
        """The layer's weights after it has learned these questions. It keeps only the new keys."""
        links, regime = self._layers[name].links, _REGIMES[name]
        links = links._replace(weights=links.weights.copy())
        squares = np.full_like(links.weights, _FIRST_SQUARE)
        for _ in range(regime.epochs):
            learn_choices(links, squares, choices, self._random.permutation(questions), regime.rate)
        return links.weights

    def _model(self) -> StructuredModel:
        net = StructuredNet(
            self._course.terms, self._layers, self._tuples, self._start.net.calibration
        )
        return replace(self._start, net=net)

    def _epoch(self, number: int, learned: float, model: Model) -> Epoch:
        golds = [sentence.annotation for sentence in self._test if sentence.annotation]
        tags = [gold.tags for gold in golds] if self._settings.given_tags else None
        parses = model.parse_all([sentence.words for sentence in self._test], tags)
        scores = percentages(map(judge, golds, parses))
        measures = {
            f"test {name}": scores[name] for name in ("correct_a", "head") if name in scores
        }
        limit = (self._settings.epochs or _REGIMES["role"].epochs) + 1
        seconds = time.perf_counter() - self._began
        return Epoch(number, seconds, {"train correct_a": learned} | measures, limit, "subject")


def _calibrate(log_odds: NDArray[np.float64], right: NDArray[np.bool_]) -> NDArray[np.float64]:
    fitted, inputs = np.array([1.0, 0.0]), np.column_stack((log_odds, np.ones(len(log_odds))))
    for _ in range(50):
        chances = 0.5 + 0.5 * np.tanh(inputs @ fitted / 2)
        slope = inputs.T @ (right - chances) - (fitted - [1, 0])
        fitted += 0.5 * np.linalg.solve(
            (inputs.T * chances * (1 - chances)) @ inputs + np.eye(2), slope
        )
    return fitted
