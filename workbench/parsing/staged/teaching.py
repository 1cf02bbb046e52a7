"""Training one stage's net: sampled wrong strings first, then its own worst mistakes."""

import copy
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.grammar.strings import Strings
from workbench.nets.choice import new_learner
from workbench.nets.settings import Settings, Stage
from workbench.nets.tuples import Examples, TupleSpace
from workbench.parsing.staged.lessons import Lesson
from workbench.parsing.staged.selector import Selector
from workbench.steps import Epoch, Progress, Steps

_ROUNDS = 10
_SAMPLED, _MINED = 20, 9
_JUDGED_PLACEMENTS = 3  # enough to find the winner, at a third of a parse's cost
_PLACED = {Stage.SUBJECT: "correct_a", Stage.HEAD: "head"}


@dataclass(frozen=True)
class Course:
    """One stage's lessons. The first is in pieces that take a moment each."""

    stage: Stage
    taught: Sequence[Lesson]
    shown: Lesson  # some of those taught, for the training curve
    judged: Lesson  # decides which epoch's weights are kept
    tested: Lesson  # only ever scored


class _Pool:
    """The training strings, each once."""

    def __init__(self, lessons: Sequence[Lesson], space: TupleSpace) -> None:
        self._lessons, self._space = lessons, space
        self._held = [np.empty(0, np.uint64) for _ in lessons]
        self._correct = np.concatenate([lesson.correct.fingerprints() for lesson in lessons])
        self._parts: list[Examples] = []

    def sample(self, seed: int) -> Steps[Examples]:
        for index, lesson in enumerate(self._lessons):
            yield Progress("Generating strings", index, len(self._lessons))
            self._add(index, lesson.sample(seed + index, _SAMPLED))
        return self._examples()

    def add_mistakes(self, selector: Selector) -> Steps[Examples]:
        """Add each sentence's best wrong strings, but none that is another's correct string."""
        for index, lesson in enumerate(self._lessons):
            yield Progress("Finding the best wrong strings", index, len(self._lessons))
            wrong = lesson.wrong(selector.rank(lesson.lattice, _MINED).strings)
            self._add(index, wrong.take(~np.isin(wrong.fingerprints(), self._correct)))
        return self._examples()

    def _add(self, index: int, strings: Strings) -> None:
        keys = strings.fingerprints() + strings.sentences.astype(np.uint64)
        new = ~np.isin(keys, self._held[index])
        self._held[index] = np.concatenate([self._held[index], keys[new]])
        self._parts.append(self._lessons[index].examples(self._space, strings.take(new)))

    def _examples(self) -> Examples:
        self._parts = [Examples.joined(self._parts)]
        return self._parts[0]


def teach(course: Course, settings: Settings, began: float) -> Steps[Selector]:
    """The net at its best epoch. The Epochs' seconds count from `began`."""
    space = TupleSpace(course.judged.correct.symbols, settings.tuples)
    net, pool = new_learner(settings, space.size), _Pool(course.taught, space)
    tested = course.tested.examples(space, course.tested.sample())
    examples = yield from pool.sample(settings.seed)
    net.meet(examples)
    frequencies = examples.frequencies(space.size)
    limit, placed, rounds, best_score = net.epoch_limit, _PLACED[course.stage], 1, -1.0
    for number in range(1, limit + 1):
        for _ in net.epoch(examples):
            yield Progress(f"Training {course.stage}", number - 1, limit)
        selector, learned = Selector(net, space, frequencies), net.correct_d(examples)
        if (score := _accuracy(selector, course.judged)) >= best_score:
            best_score, best = score, Selector(copy.deepcopy(net), space, frequencies)
        yield Progress(f"Training {course.stage}", number - 1, limit)
        measures = {"train correct_d": learned}
        measures[f"train {placed}"] = (
            score if course.shown is course.judged else _accuracy(selector, course.shown)
        )
        if len(tested):
            measures["test correct_d"] = net.correct_d(tested)
            measures[f"test {placed}"] = _accuracy(selector, course.tested)
        yield Epoch(number, time.perf_counter() - began, measures, limit, course.stage)

        round_is_over = learned >= settings.threshold or number % math.ceil(limit / _ROUNDS) == 0
        if round_is_over and rounds < _ROUNDS and number < limit:
            examples = yield from pool.add_mistakes(selector)
            learned, rounds = net.correct_d(examples), rounds + 1
            net.meet(examples)
            frequencies = examples.frequencies(space.size)
        if learned >= settings.threshold:
            break
    return best


def _accuracy(selector: Selector, lesson: Lesson) -> float:
    """The percentage of sentences whose winner has its hypertags in the right places."""
    ranking = selector.rank(lesson.lattice, _JUDGED_PLACEMENTS)
    return 100 * int(lesson.is_placed(ranking.strings)[ranking.winning].sum()) / len(lesson)
