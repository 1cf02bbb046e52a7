"""Training one stage's net: on sampled wrong strings, then on the wrong ones that it ranks top."""

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Epoch, Progress, Steps
from workbench.grammar.strings import Strings
from workbench.models.paper.nets.learner import new_learner
from workbench.models.paper.selector import PLACEMENTS, Selector
from workbench.models.paper.training_set import TrainingSet
from workbench.models.paper.tuples import Examples, TupleSpace
from workbench.models.settings import Settings, Stage

_ROUNDS = 10
_SAMPLED = 8
_MINED_WITH_GIVEN_TAGS = 4  # more would be easy, and reach the threshold before the net is good
_VALIDATION_PLACEMENTS = 3  # enough to find the winner


@dataclass(frozen=True)
class StageSets:
    """One stage's sentences. `training` is in batches, between which work can pause."""

    stage: Stage
    training: Sequence[TrainingSet]
    curve: TrainingSet  # some of `training`, for the training curve
    validation: TrainingSet  # decides which epoch's weights are kept
    test: TrainingSet  # only ever scored


class _StringPool:
    """The training strings, each once."""

    def __init__(
        self, training_sets: Sequence[TrainingSet], space: TupleSpace, settings: Settings
    ) -> None:
        self._training_sets, self._space, self._settings = training_sets, space, settings
        self._held = [np.empty(0, np.uint64) for _ in training_sets]
        self._correct = np.sort(
            np.concatenate([each.correct.fingerprints() for each in training_sets])
        )
        self._parts: list[Examples] = []
        self.frequencies = np.zeros((2, space.size), np.int64)

    @property
    def examples(self) -> Examples:
        if len(self._parts) > 1:
            self._parts = [Examples.joined(self._parts)]
        return self._parts[0]

    def sample(self) -> Steps[None]:
        for index, training_set in enumerate(self._training_sets):
            yield Progress("Generating strings", index, len(self._training_sets))
            self._add(index, training_set.sample(self._settings.seed + index, _SAMPLED))

    def add_mistakes(self, selector: Selector) -> Steps[None]:
        """Add each sentence's best wrong strings, but none that is another's correct string."""
        placements = _MINED_WITH_GIVEN_TAGS if self._settings.given_tags else PLACEMENTS
        for index, training_set in enumerate(self._training_sets):
            yield Progress("Finding the best wrong strings", index, len(self._training_sets))
            wrong = training_set.wrong(selector.rank(training_set.lattice, placements).strings)
            self._add(index, wrong.take(_absent(wrong.fingerprints(), self._correct)))

    def _add(self, index: int, strings: Strings) -> None:
        keys = strings.fingerprints() + strings.sentences.astype(np.uint64)
        new = _absent(keys, self._held[index])
        self._held[index] = np.sort(np.concatenate([self._held[index], keys[new]]))
        self._parts.append(self._training_sets[index].examples(self._space, strings.take(new)))
        self.frequencies = self.frequencies + self._parts[-1].frequencies(self._space.size)


def _absent(keys: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Whether each key is missing from the sorted array, which `np.isin` would sort again."""
    is_absent: NDArray[np.bool_] = ordered.searchsorted(keys) == ordered.searchsorted(keys, "right")
    return is_absent


def train_stage(
    sets: StageSets, settings: Settings, began: float, start: Selector | None = None
) -> Steps[Selector]:
    """The net at the epoch that validated best. The Epochs' seconds count from `began`."""
    space = TupleSpace(sets.validation.correct.symbols, settings.tuples)
    net, pool = new_learner(settings, space.size), _StringPool(sets.training, space, settings)
    if start is not None:
        net.links[:], net.others[:] = start.net.links, start.net.others
        net.linked[:] = start.net.linked
    tested = sets.test.examples(space, sets.test.sample())
    yield from pool.sample()
    net.add_links(pool.examples)
    limit, rounds, best_score = net.epoch_limit, 1, -1.0
    half_round = math.ceil(limit / _ROUNDS / 2)
    for number in range(1, limit + 1):
        pause = Progress(f"Training {sets.stage}", number - 1, limit)
        learned = yield from net.train_epoch(pool.examples, pause)
        selector, measures = Selector(net, space, pool.frequencies), {"train correct_d": learned}
        if len(tested):
            measures["test correct_d"] = net.correct_d(tested)
        reached = learned >= settings.threshold
        # A search of lattices costs many epochs, so not every epoch is validated.
        if reached or number in (1, 2, limit) or number % half_round == 0:
            if (score := _accuracy(selector, sets.validation)) >= best_score:
                best_score, best = score, replace(selector, net=copy.deepcopy(net))
            yield pause
            measures |= _curve_scores(selector, sets)
        yield Epoch(number, time.perf_counter() - began, measures, limit, sets.stage)

        if (reached or number % (2 * half_round) == 0) and rounds < _ROUNDS and number < limit:
            yield from pool.add_mistakes(selector)
            learned, rounds = (yield from net.measure(pool.examples, pause)), rounds + 1
            net.add_links(pool.examples)
        if learned >= settings.threshold:
            break
    return best


def _curve_scores(selector: Selector, sets: StageSets) -> dict[str, float]:
    measure = "head" if sets.stage is Stage.HEAD else "correct_a"
    training_sets = {"train": sets.curve, "test": sets.test}
    return {
        f"{name} {measure}": _accuracy(selector, one) for name, one in training_sets.items() if one
    }


def _accuracy(selector: Selector, training_set: TrainingSet) -> float:
    """The percentage of sentences whose winner has its hypertags in the right places."""
    ranking = selector.rank(training_set.lattice, _VALIDATION_PLACEMENTS)
    placed = training_set.is_placed(ranking.strings)[ranking.winning]
    return 100 * int(placed.sum()) / len(training_set)


def fine_tune_stage(
    start: Selector, sets: StageSets, settings: Settings, began: float
) -> Steps[Selector]:
    """The net part of the way from `start` to where training on these sets alone takes it.

    It goes as far as the new sentences' share of all that it has learned from.
    """
    end = yield from train_stage(sets, settings, began, start)
    old, new = start.frequencies[0].max(), end.frequencies[0].max()
    share = new / max(old + new, 1)
    for weights, first in (end.net.links, start.net.links), (end.net.others, start.net.others):
        weights[:] = first + share * (weights - first)
    return Selector(end.net, end.space, start.frequencies + end.frequencies)
