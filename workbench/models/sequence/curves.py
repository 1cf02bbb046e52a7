"""The measures of a net as it learns: one point of every training curve."""

import time

import numpy as np

from workbench.core.steps import Epoch
from workbench.models.sequence.ngram import NGram
from workbench.models.sequence.predictor import Predictor, entropies, guesses, percent, rms
from workbench.models.sequence.settings import MAX_ORDER
from workbench.models.sequence.text import Stream

EPOCHS, UNITS = "epoch", "hidden units"
"""The stages: what an `Epoch`'s number counts."""

PREDICTED, BASELINE = "predicted", "commonest category"
TRAIN, TEST = f"train {PREDICTED}", f"test {PREDICTED}"
SUM, SUM_DEVIATION, ENTROPY = "output sum", "output sum deviation", "entropy"
TARGET_ERROR = "target error"
NGRAM_ERRORS = {order: f"{order}-gram error" for order in range(2, MAX_ORDER + 1)}
HITS = "hits of "  # and a category's name


class Monitor:
    def __init__(self, train: Stream, test: Stream | None, names: tuple[str, ...]) -> None:
        self._train, self._test, self._names = train, test, names
        self._references = {TARGET_ERROR: np.eye(train.size)[train.targets]} | {
            name: NGram(train, order).outputs(train.inputs) for order, name in NGRAM_ERRORS.items()
        }
        self._baseline = NGram(train, 1).score(train)
        self._start = time.perf_counter()

    def record(self, net: Predictor, stage: str, number: int, limit: int, repeat: int = 0) -> Epoch:
        outputs, targets = net.outputs(self._train.inputs), self._train.targets
        hits, sums = guesses(outputs) == targets, outputs.sum(axis=1)
        measures = {TRAIN: percent(hits), BASELINE: self._baseline}
        if self._test is not None:
            measures[TEST] = net.score(self._test)
        measures |= {name: rms(outputs, wanted) for name, wanted in self._references.items()}
        measures |= {SUM: float(sums.mean()), SUM_DEVIATION: float(sums.std())}
        measures[ENTROPY] = float(np.nan_to_num(entropies(outputs)).mean())
        counts = zip(self._names, np.bincount(targets[hits]).tolist(), strict=False)
        measures |= {HITS + name: count for name, count in counts if count}
        return Epoch(number, time.perf_counter() - self._start, measures, limit, stage, repeat)
