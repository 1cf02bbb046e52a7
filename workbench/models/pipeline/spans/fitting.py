"""Fitting the weights of the decisions, one after another.

Each is learned once for each fold, from the other folds, and the net is the mean. So a later
decision learns from answers that have the mistakes which new text will bring.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Progress, Steps
from workbench.models.pipeline.spans import attachment
from workbench.models.pipeline.spans.columns import NOWHERE, RELATIONS
from workbench.models.pipeline.spans.decisions import Decision, SpanScores, each_word
from workbench.models.pipeline.spans.gold import Gold, Right
from workbench.models.pipeline.spans.layer import Layer, Questions, Scores, add_weights, learn
from workbench.models.pipeline.spans.net import Layers
from workbench.models.pipeline.spans.table import Rows, Table

FOLDS = 4


class Schedule(NamedTuple):
    title: str
    epochs: int
    rate: float
    occurrences: int  # in a large corpus, a rarer input gets no weights
    least: float  # and a lighter one is dropped in the end


SCHEDULES = {
    "move": Schedule("phrases", 2, 0.1, 4, 0.08),
    "relation": Schedule("phrases", 2, 0.2, 4, 0.2),
    "verb": Schedule("verbs", 3, 0.2, 2, 0.05),
    "role": Schedule("heads", 3, 0.12, 3, 0.05),
    "link": Schedule("clauses", 3, 0.09, 2, 0.03),
    "relink": Schedule("clauses", 2, 0.06, 2, 0.02),
    "first": Schedule("edges", 4, 0.15, 2, 0.03),
    "last": Schedule("edges", 4, 0.12, 2, 0.03),
    "main": Schedule("main clauses", 4, 0.1, 2, 0.02),
    "head": Schedule("heads", 6, 0.2, 2, 0.02),
}
_LARGE_CORPUS = 10_000
_ERROR = 0.02  # the squared error that each earlier occurrence of an input is taken to have had
_SENTENCES_PER_OCCURRENCE = 2_000  # A smaller corpus cannot ask for so many.


class _Examples(NamedTuple):
    questions: Questions
    values: NDArray[np.uint16]  # of the layer's facts
    right: Right
    sentences: Rows  # by question


@dataclass
class Trainer:
    table: Table
    seed: int

    @functools.cached_property
    def _folds(self) -> NDArray[np.int64]:
        """Runs of sentences, so that their documents seldom overlap."""
        return np.arange(len(self.table.firsts)) * FOLDS // len(self.table.firsts)

    def attachment(self, start: Layers, parents: Rows, relations: Rows) -> Steps[Layers]:
        """Learn the moves of the right trees, and then the way back from the net's own mistakes."""
        table = self.table
        with_tree, layer = np.flatnonzero(parents[table.firsts] != NOWHERE), start["move"]
        met: list[_Examples] = []

        def follow(chooser: Layer | None, asked: Questions, stacks: attachment.Stacks) -> Scores:
            right = attachment.best_moves(parents, stacks, asked.priors)
            values = layer.facts.read(table.cells, asked.slots)
            met.append(_Examples(asked, values, right, table.sentences[asked.slots[0]]))
            if chooser is None:  # Where attaching loses nothing, it comes before waiting.
                return np.where(right, np.arange(1, 4, dtype=np.float32), 0)
            return add_weights(chooser.weights, chooser.inputs(values), asked.priors)

        attachment.attach(table, with_tree, functools.partial(follow, None))
        by_fold, _ = yield from self._fit("move", layer, _joined(met))
        for fold, own in enumerate(by_fold):
            yield Progress("Learning phrases", fold, FOLDS)
            some = with_tree[self._folds[with_tree] == fold]
            attachment.attach(table, some, functools.partial(follow, own))
        by_fold, _ = yield from self._fit("move", layer, _joined(met))
        for fold, own in enumerate(by_fold):
            yield Progress("Learning phrases", fold, FOLDS)
            attachment.attach_by(own, table, np.flatnonzero(self._folds == fold))
        right = relations[table.rows, None] == np.arange(len(RELATIONS))
        asked = each_word(table, len(RELATIONS))
        relation, held_out = yield from self._decide("relation", start["relation"], asked, right)
        table["relation"][table.rows] = held_out.argmax(axis=1) + 1
        return {"move": self._mean("move", by_fold), "relation": relation}

    def decisions(
        self, start: Layers, decisions: Sequence[Decision], gold: Gold
    ) -> Steps[tuple[Layers, SpanScores]]:
        """The trained layers, and what their folds make of the sentences that they did not see."""
        analysis, layers = SpanScores(self.table, gold.labels), {}
        for decision in decisions:
            name, asked = decision.name, decision.ask(analysis)
            right = gold.right(name, asked)
            layers[name], held_out = yield from self._decide(name, start[name], asked, right)
            analysis.record(decision, asked, held_out)
        return layers, analysis

    def _decide(
        self, name: str, start: Layer, asked: Questions, right: Right
    ) -> Steps[tuple[Layer, Scores]]:
        words = asked.slots[start.slots.index("opening") if name == "main" else 0]
        sentences = self.table.sentences[words[asked.bounds[:-1]]]
        values = start.facts.read(self.table.cells, asked.slots)
        examples = _Examples(asked, values, right, sentences)
        by_fold, inputs = yield from self._fit(name, start, examples)
        held_out, folds = np.empty_like(asked.priors), asked.by_option(self._folds[sentences])
        for fold, layer in enumerate(by_fold):
            own = folds == fold
            held_out[own] = add_weights(layer.weights, inputs[own], asked.priors[own])
        return self._mean(name, by_fold), held_out

    def _fit(self, name: str, start: Layer, examples: _Examples) -> Steps[tuple[list[Layer], Rows]]:
        """The layer as trained without each fold, and the examples' inputs."""
        asked, values, right, sentences = examples
        schedule, random = SCHEDULES[name], np.random.default_rng(self.seed)
        yield Progress(label := f"Learning {schedule.title}")
        least = min(schedule.occurrences, 1 + len(self._folds) // _SENTENCES_PER_OCCURRENCE)
        layer = start.grown(values, least)
        yield Progress(label)
        inputs, by_fold = layer.inputs(values), []
        steadiness = self._steadiness(layer, inputs)
        for fold in range(FOLDS):
            weights, squares = layer.weights.copy(), steadiness.copy()
            training = np.flatnonzero(self._folds[sentences] != fold)
            for _ in range(schedule.epochs):
                yield Progress(label, fold, FOLDS)
                order = random.permutation(training)
                learn(weights, squares, schedule.rate, inputs, asked, right, order)
            by_fold.append(replace(layer, weights=weights))
        return by_fold, inputs

    def _steadiness(self, layer: Layer, inputs: Rows) -> Scores:
        """The squared errors that each weight starts with. The more it has, the less it moves.

        An input that is common here was common before, and so its weights were well learned.
        """
        squares = np.ones_like(layer.weights)
        if layer.sentences:
            times = np.bincount(inputs.ravel(), minlength=len(squares)) / len(self._folds)
            squares += (layer.weights != 0) * np.float32(_ERROR * layer.sentences * times[:, None])
        squares[0] = np.inf
        if layer.answers[0] == "none":  # It scores 0, so that a weight speaks of its label.
            squares[:, 0] = np.inf
        return squares

    def _mean(self, name: str, by_fold: Sequence[Layer]) -> Layer:
        weights = np.mean([layer.weights for layer in by_fold], axis=0)
        # A few sentences give light weights, and few enough to keep.
        least = SCHEDULES[name].least * float(np.clip(len(self._folds) / _LARGE_CORPUS, 0.2, 1))
        sentences = by_fold[0].sentences + len(self._folds)
        return replace(by_fold[0], weights=weights, sentences=sentences).pruned(least)


def _joined(parts: Sequence[_Examples]) -> _Examples:
    """Examples of one option each, as one."""
    priors = np.concatenate([part.questions.priors for part in parts])
    asked = Questions(parts[0].questions.slots, np.arange(len(priors) + 1), priors)
    _, *fields = zip(*parts, strict=True)
    return _Examples(asked, *map(np.concatenate, fields))
