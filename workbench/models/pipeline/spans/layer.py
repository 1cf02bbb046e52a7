"""One kind of decision: its templates, its weights, and how they learn.

A question offers some options, and each option some answers, which are the columns of weights.
An answer's score is the sum of its weights, and a softmax turns the scores into probabilities.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import inner, kernel
from workbench.models.pipeline.spans.columns import Vocabulary
from workbench.models.pipeline.spans.facts import Facts
from workbench.models.pipeline.spans.table import Rows
from workbench.models.pipeline.subject import links
from workbench.models.pruning import prune

Scores: TypeAlias = NDArray[np.float32]
"""By option and answer."""

PRECISION = 2**-7  # Weights are rounded to this, so that files are small.
_NEGLIGIBLE_ERROR = 0.005


class Questions(NamedTuple):
    slots: Rows  # by slot and option
    bounds: NDArray[np.int64]  # each question's first option, and then the end
    priors: Scores  # added to the weights; minus infinity for an answer that is not offered

    def by_option(self, by_question: NDArray[np.generic]) -> NDArray[np.generic]:
        return np.repeat(by_question, np.diff(self.bounds))


@dataclass(frozen=True, eq=False)
class Layer:
    slots: Sequence[str]
    templates: Sequence[str]
    answers: Sequence[str]
    keys: NDArray[np.int64]  # of the known inputs, in order
    weights: Scores  # by input and answer, after a row of zeros for the unknown inputs
    sentences: int = 0  # how many it has learned from

    @classmethod
    def blank(
        cls, slots: Sequence[str], templates: Sequence[str], answers: Sequence[str]
    ) -> "Layer":
        weights = np.zeros((1, len(answers)), np.float32)
        return cls(slots, templates, answers, np.empty(0, np.int64), weights)

    @functools.cached_property
    def fact_names(self) -> list[str]:
        return list(dict.fromkeys(" ".join(self.templates).split()))

    @functools.cached_property
    def facts(self) -> Facts:
        return Facts(self.slots, self.fact_names)

    @functools.cached_property
    def forms(self) -> NDArray[np.int64]:
        """The templates as `links` reads them. Raises `ValueError` if one does not fit a key."""
        if len(self.templates) > links.MAX_TEMPLATES:
            raise ValueError("there are too many templates")
        forms = np.zeros((len(self.templates), 1 + links.MAX_FEATURES), np.int64)
        for form, template in zip(forms, self.templates, strict=True):
            facts = list(map(self.fact_names.index, template.split()))
            last = [self.facts.columns[fact].values for fact in facts[links.MAX_FEATURES - 1 :]]
            if len(last) > 1 or {Vocabulary.TERMS, Vocabulary.OUTLINES}.intersection(last):
                raise ValueError(f"“{template}” has too many facts, or too large a last one")
            form[0] = (2 ** (16 * len(facts)) - 1) % 2**links.TEMPLATE_SHIFT
            form[1 : 1 + len(facts)] = facts
        return forms

    @functools.cached_property
    def index(self) -> links.Index:
        return links.make_index(self.forms, self.keys)

    def inputs(self, values: NDArray[np.uint16]) -> Rows:
        """For the `values` of its facts: the row of weights of each option and template."""
        return links.locate(self.index, values, np.arange(len(values)))

    def scores(self, cells: Rows, questions: Questions) -> Scores:
        inputs = self.inputs(self.facts.read(cells, questions.slots))
        return add_weights(self.weights, inputs, questions.priors)

    def grown(self, values: NDArray[np.uint16], least: int) -> "Layer":
        """A copy with zero weights for each new input that `least` options or more have."""
        parts, options = [self.keys], np.arange(len(values))
        for template in range(len(self.templates)):
            made = links.keys_at(self.forms, template, values, options)
            seen, times = np.unique(made, return_counts=True)
            parts.append(seen[times >= least])
        keys = np.sort(np.concatenate(parts))
        keys = keys[np.diff(keys, prepend=0) != 0]
        weights = np.zeros((len(keys) + 1, len(self.answers)), np.float32)
        weights[np.searchsorted(keys, self.keys) + 1] = self.weights[1:]
        return replace(self, keys=keys, weights=weights)

    def pruned(self, least: float) -> "Layer":
        """A rounded copy, without the inputs whose every weight is under `least`."""
        kept, rounded = prune(self.weights, least, least / 2, PRECISION)
        return replace(self, keys=self.keys[kept[1:]], weights=rounded)


@kernel
def add_weights(weights: Scores, inputs: Rows, priors: Scores) -> Scores:
    scores = np.empty_like(priors)
    for option in range(len(scores)):
        _score(weights, inputs, priors, scores, option)
    return scores


@inner
def _score(weights: Scores, inputs: Rows, priors: Scores, scores: Scores, option: int) -> None:
    for answer in range(priors.shape[1]):
        total = priors[option, answer]
        if total > -np.inf:
            for template in range(inputs.shape[1]):
                total += weights[np.uint32(inputs[option, template]), answer]
        scores[option, answer] = total


@kernel
def softmax(scores: Scores, bounds: NDArray[np.int64]) -> Scores:
    """The probabilities, which add up to 1 over each question's options and answers."""
    chances = np.empty_like(scores)
    for question in range(len(bounds) - 1):
        first, end = bounds[question], bounds[question + 1]
        _softmax(scores[first:end], chances[first:end])
    return chances


@inner
def _softmax(scores: Scores, chances: Scores) -> None:
    best, total = np.float32(-np.inf), np.float32(0)
    for score in scores.flat:
        best = max(best, score)
    for cell in range(scores.size):
        behind = scores.flat[cell] - best
        chances.flat[cell] = np.exp(max(behind, np.float32(-40))) if behind > -np.inf else 0
        total += chances.flat[cell]
    for cell in range(scores.size):
        chances.flat[cell] /= total


@kernel
def learn(
    weights: Scores,
    squares: Scores,
    rate: float,
    inputs: Rows,
    questions: Questions,
    right: NDArray[np.bool_],
    order: NDArray[np.int64],
) -> None:
    """One pass of AdaGrad, which makes the `right` answers likelier.

    `squares` sums each weight's squared errors, and an infinite sum freezes its weight.
    """
    chances = np.empty_like(questions.priors)
    for question in order:
        first, end = questions.bounds[question], questions.bounds[question + 1]
        for option in range(first, end):
            _score(weights, inputs, questions.priors, chances, option)
        _softmax(chances[first:end], chances[first:end])
        wanted = 0.0
        for option in range(first, end):
            for answer in range(right.shape[1]):
                wanted += chances[option, answer] * right[option, answer]
        for option in range(first, end if wanted else first):
            for answer in range(right.shape[1]):
                error = np.float32(chances[option, answer] * (right[option, answer] / wanted - 1))
                if abs(error) > _NEGLIGIBLE_ERROR:
                    for row in inputs[option]:
                        cell = np.uint32(row), answer
                        squares[cell] += error * error
                        weights[cell] += np.float32(rate) * error / np.sqrt(squares[cell])
