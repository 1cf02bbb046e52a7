"""Fitting a model to a text, and testing it.

The nets are imported where they are used, so that only a worker waits for numba to load.
"""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.models.sequence.curves import EPOCHS, TEST, TRAIN, UNITS, Monitor
from workbench.models.sequence.ngram import NGram
from workbench.models.sequence.predictor import Network, Predictor, percent
from workbench.models.sequence.settings import Holdout, PredictionSettings, PredictorKind
from workbench.models.sequence.text import Stream, Text

TEST_EVERY = 4
MAX_FOLDS = 2_000
"""The most sentences that are left out one by one, since each needs a model of its own."""

_LEAD_IN = 3  # the training sentences that a model reads before the one that was left out


@dataclass(frozen=True, eq=False)
class Experiment:
    """A fitted model. When sentences are left out one by one, this one is fitted on them all."""

    text: Text
    settings: PredictionSettings
    model: Predictor
    test_hits: NDArray[np.bool_]  # for each step of `test_lines`

    @functools.cached_property
    def train_lines(self) -> Sequence[int]:
        return split(len(self.text.lines), self.settings.holdout)[0]

    @functools.cached_property
    def test_lines(self) -> Sequence[int]:
        return split(len(self.text.lines), self.settings.holdout)[1]

    @functools.cached_property
    def train_stream(self) -> Stream:
        return self.text.stream(self.train_lines)

    @property
    def measures(self) -> dict[str, float]:
        measures = {TRAIN: self.model.score(self.train_stream)}
        if len(self.test_hits):
            measures[TEST] = percent(self.test_hits)
        if isinstance(self.model, Network):
            measures[UNITS] = self.model.hidden
        return measures

    @property
    def counts(self) -> dict[str, int]:
        """The sentences that each score rests on."""
        return {TRAIN: len(self.train_lines), TEST: len(self.test_lines)}

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        notes: dict[str, Any] = {"text": self.text.to_dict(), "settings": self.settings.to_dict()}
        arrays: dict[str, NDArray[Any]] = {"test_hits": self.test_hits}
        if isinstance(self.model, Network):
            notes["hidden"], arrays["weights"] = self.model.hidden, self.model.weights
        return arrays | {"notes": np.frombuffer(json.dumps(notes).encode(), np.uint8)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Experiment":
        """Raises `ValueError`, `KeyError` or `TypeError` for arrays that do not fit."""
        from workbench.models.sequence import elman, rcc

        notes = json.loads(arrays["notes"].tobytes())
        text, settings = (
            Text.from_dict(notes["text"]),
            PredictionSettings.from_dict(notes["settings"]),
        )
        size = len(text.scheme.names)
        model: Predictor
        if settings.learner is PredictorKind.ELMAN:
            model = elman.Elman(size, settings.units, settings.reset, arrays["weights"])
        elif settings.learner is PredictorKind.RCC:
            model = rcc.RCC(size, notes["hidden"], arrays["weights"])
        else:
            stream = text.stream(split(len(text.lines), settings.holdout)[0])
            model = NGram(stream, settings.order, settings.smoothed)
        return cls(text, settings, model, arrays["test_hits"])


def split(count: int, holdout: Holdout) -> tuple[Sequence[int], Sequence[int]]:
    """The numbers of the sentences to fit on and to test on."""
    least = {Holdout.NONE: 1, Holdout.LEAVE_ONE_OUT: 2}.get(holdout, TEST_EVERY)
    if count < least:
        raise WorkbenchError(
            f"the corpus is too small to split: this test needs {least} sentences, and it has "
            f"{count}; add sentences or loosen the filters"
        )
    if holdout is Holdout.NONE:
        return range(count), ()
    if holdout is Holdout.LEAVE_ONE_OUT:
        if count > MAX_FOLDS:
            raise WorkbenchError(
                f"leaving one out takes at most {MAX_FOLDS:,} sentences, not {count:,}; "
                "test on every fourth, or keep fewer"
            )
        return range(count), range(count)
    tested = range(TEST_EVERY - 1, count, TEST_EVERY)
    return [number for number in range(count) if number not in tested], tested


def run_experiment(text: Text, settings: PredictionSettings) -> Steps[Experiment]:
    train_lines, test_lines = split(len(text.lines), settings.holdout)
    train, held_out = text.stream(train_lines), settings.holdout in (Holdout.FOURTH, Holdout.SWEEP)
    test = text.stream(test_lines) if held_out else None
    monitor = None
    if settings.learner is not PredictorKind.NGRAM:
        monitor = Monitor(train, test, text.scheme.names)
    if monitor is not None and settings.holdout is Holdout.SWEEP:
        model = yield from _sweep(train, settings, monitor)
    else:
        model = yield from fit(train, settings, monitor)
    if settings.holdout is Holdout.LEAVE_ONE_OUT:
        hits = yield from _leave_one_out(text, settings)
    else:
        hits = np.zeros(0, np.bool_) if test is None else model.hits(test)
    return Experiment(text, settings, model, hits)


def fit(
    stream: Stream, settings: PredictionSettings, monitor: Monitor | None = None, repeat: int = 0
) -> Steps[Predictor]:
    """With a `monitor`, the records include the points of the training curves."""
    if settings.learner is PredictorKind.NGRAM:
        return NGram(stream, settings.order, settings.smoothed)
    if settings.learner is PredictorKind.ELMAN:
        return (yield from _train_elman(stream, settings, monitor))
    return (yield from _grow_rcc(stream, settings, monitor, repeat))


def _train_elman(
    stream: Stream, settings: PredictionSettings, monitor: Monitor | None
) -> Steps[Predictor]:
    from workbench.models.sequence import elman

    net = elman.Elman.untrained(stream.size, settings)
    stops = elman.checkpoints(settings.epochs) if monitor else set()
    for done in elman.train(net, stream, settings, stops):
        if monitor and done in stops:
            yield monitor.record(net, EPOCHS, done, settings.epochs)
        else:
            yield Progress(f"Epoch {done:,} of {settings.epochs:,}", done, settings.epochs)
    return net


def _grow_rcc(
    stream: Stream, settings: PredictionSettings, monitor: Monitor | None, repeat: int
) -> Steps[Predictor]:
    from workbench.models.sequence import rcc

    nets: list[Predictor] = []
    for grown in rcc.grow(stream, settings.units, settings.seed):
        nets += [grown] if grown else []
        if monitor and grown:
            yield monitor.record(grown, UNITS, grown.hidden, settings.units, repeat)
        else:
            yield Progress("Growing", len(nets), settings.units + 1)
    return nets[-1]


def _sweep(stream: Stream, settings: PredictionSettings, monitor: Monitor) -> Steps[Predictor]:
    """Returns the first seed's largest net. To keep the best on test would inflate its score."""
    largest = []
    for repeat in range(settings.seeds):
        seeded = replace(settings, seed=(settings.seed + repeat) % 2**31)
        if settings.learner is PredictorKind.RCC:
            net = yield from fit(stream, seeded, monitor, repeat)
        else:
            for hidden in range(1, settings.units + 1):
                done, total = repeat * settings.units + hidden - 1, settings.seeds * settings.units
                fitting = fit(stream, replace(seeded, hidden=hidden))
                net = yield from masked(fitting, Progress("Sweeping sizes", done, total))
                yield monitor.record(net, UNITS, hidden, settings.units, repeat)
        largest.append(net)
    return largest[0]


def _leave_one_out(text: Text, settings: PredictionSettings) -> Steps[NDArray[np.bool_]]:
    count, hits = len(text.lines), []
    for left in range(count):
        progress = Progress("Leaving one out", left, count)
        yield progress
        others = text.stream(number for number in range(count) if number != left)
        model = yield from masked(fit(others, settings), progress)
        read = text.stream(range(max(left - _LEAD_IN, 0), left + 1))
        hits.append(model.hits(read)[-len(text.lines[left].categories) - 1 :])
    return np.concatenate(hits)
