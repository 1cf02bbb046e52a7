"""Training one stage's net: sampled wrong strings first, then its own worst mistakes."""

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from workbench.core.steps import Epoch, Progress, Steps
from workbench.grammar.strings import Strings
from workbench.models.paper.nets.choice import new_learner
from workbench.models.paper.selector import PLACEMENTS, Selector
from workbench.models.paper.training_set import TrainingSet
from workbench.models.paper.tuples import Examples, TupleSpace
from workbench.models.settings import Settings, Stage

_ROUNDS = 10
_SAMPLED = 8
_MINED_WITH_GIVEN_TAGS = 4  # more would be easy, and meet the threshold before the net is good
_JUDGED_PLACEMENTS = 3  # enough to find the winner


@dataclass(frozen=True)
class StageSets:
    """One stage's lessons. The first is in pieces that take a moment each."""

    stage: Stage
    taught: Sequence[TrainingSet]
    shown: TrainingSet  # some of those taught, for the training curve
    judged: TrainingSet  # decides which epoch's weights are kept
    tested: TrainingSet  # only ever scored


class _Pool:
    """The training strings, each once."""

    def __init__(
        self, lessons: Sequence[TrainingSet], space: TupleSpace, settings: Settings
    ) -> None:
        self._lessons, self._space, self._settings = lessons, space, settings
        self._held = [np.empty(0, np.uint64) for _ in lessons]
        self._correct = np.sort(np.concatenate([each.correct.fingerprints() for each in lessons]))
        self._parts: list[Examples] = []
        self.frequencies = np.zeros((2, space.size), np.int64)

    @property
    def examples(self) -> Examples:
        if len(self._parts) > 1:
            self._parts = [Examples.joined(self._parts)]
        return self._parts[0]

    def sample(self) -> Steps[None]:
        for index, lesson in enumerate(self._lessons):
            yield Progress("Generating strings", index, len(self._lessons), prepared=True)
            self._add(index, lesson.sample(self._settings.seed + index, _SAMPLED))

    def add_mistakes(self, selector: Selector) -> Steps[None]:
        """Add each sentence's best wrong strings, but none that is another's correct string."""
        placements = _MINED_WITH_GIVEN_TAGS if self._settings.given_tags else PLACEMENTS
        for index, lesson in enumerate(self._lessons):
            yield Progress("Finding the best wrong strings", index, len(self._lessons))
            wrong = lesson.wrong(selector.rank(lesson.lattice, placements).strings)
            self._add(index, wrong.take(_absent(wrong.fingerprints(), self._correct)))

    def _add(self, index: int, strings: Strings) -> None:
        keys = strings.fingerprints() + strings.sentences.astype(np.uint64)
        new = _absent(keys, self._held[index])
        self._held[index] = np.sort(np.concatenate([self._held[index], keys[new]]))
        self._parts.append(self._lessons[index].examples(self._space, strings.take(new)))
        self.frequencies = self.frequencies + self._parts[-1].frequencies(self._space.size)


def _absent(keys: NDArray[np.uint64], ordered: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """`np.isin` would sort both again, and hold the GIL while it did."""
    found: NDArray[np.bool_] = ordered.searchsorted(keys) == ordered.searchsorted(keys, "right")
    return found


def teach(course: StageSets, settings: Settings, began: float) -> Steps[Selector]:
    """The net at the best of its judged epochs. The Epochs' seconds count from `began`."""
    space = TupleSpace(course.judged.correct.symbols, settings.tuples)
    net, pool = new_learner(settings, space.size), _Pool(course.taught, space, settings)
    tested = course.tested.examples(space, course.tested.sample())
    yield from pool.sample()
    net.meet(pool.examples)
    limit, rounds, best_score = net.epoch_limit, 1, -1.0
    half_round = math.ceil(limit / _ROUNDS / 2)
    for number in range(1, limit + 1):
        pause = Progress(f"Training {course.stage}", number - 1, limit)
        learned = yield from net.practise(pool.examples, pause)
        selector, measures = Selector(net, space, pool.frequencies), {"train correct_d": learned}
        if len(tested):
            measures["test correct_d"] = net.correct_d(tested)
        reached = learned >= settings.threshold
        # A search of lattices costs many epochs, so not every epoch is judged.
        if reached or number in (1, 2, limit) or number % half_round == 0:
            if (score := _accuracy(selector, course.judged)) >= best_score:
                best_score, best = score, replace(selector, net=copy.deepcopy(net))
            yield pause
            measures |= _placements(selector, course)
        yield Epoch(number, time.perf_counter() - began, measures, limit, course.stage)

        if (reached or number % (2 * half_round) == 0) and rounds < _ROUNDS and number < limit:
            yield from pool.add_mistakes(selector)
            learned, rounds = (yield from net.measure(pool.examples, pause)), rounds + 1
            net.meet(pool.examples)
        if learned >= settings.threshold:
            break
    return best


def _placements(selector: Selector, course: StageSets) -> dict[str, float]:
    measure = "head" if course.stage is Stage.HEAD else "correct_a"
    lessons = {"train": course.shown, "test": course.tested}
    return {f"{name} {measure}": _accuracy(selector, one) for name, one in lessons.items() if one}


def _accuracy(selector: Selector, lesson: TrainingSet) -> float:
    """The percentage of sentences whose winner has its hypertags in the right places."""
    ranking = selector.rank(lesson.lattice, _JUDGED_PLACEMENTS)
    return 100 * int(lesson.is_placed(ranking.strings)[ranking.winning].sum()) / len(lesson)
