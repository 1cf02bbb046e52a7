"""The speed of the prediction lab, on 106 sentences of the first reader."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import elman_in_numpy
from benchmarks.common import report, seconds
from benchmarks.prediction_texts import reader, reader_source, run
from workbench.models.sequence.curves import TRAIN
from workbench.models.sequence.elman import Elman
from workbench.models.sequence.settings import (
    REGIMES,
    Holdout,
    Phase,
    PredictionSettings,
    PredictorKind,
    Regime,
)

SLOW = PredictionSettings(holdout=Holdout.NONE, schedule=REGIMES[Regime.SLOW])


def elman_update() -> None:
    stream, leg, rounds = reader().stream(), Phase(5, 0.01), 20
    net = Elman.untrained(stream.size, PredictionSettings())
    peer, momentum = net.weights.copy(), 0.9
    net.learn(stream, leg, momentum)
    elman_in_numpy.learn(*net.layers(peer), stream, leg, momentum)
    difference = np.abs(net.weights - peer).max()
    ours = seconds(lambda: net.learn(stream, leg, momentum), rounds)
    theirs = seconds(lambda: elman_in_numpy.learn(*net.layers(peer), stream, leg, momentum), rounds)
    updates = leg.epochs * len(stream)
    report("Elman update, 9 units, compiled", 1e6 * ours / updates, "µs")
    report("Elman update, 9 units, numpy", 1e6 * theirs / updates, "µs")
    report("  times as fast", theirs / ours, "×", at_least=40)
    report(
        f"  largest difference in a weight after {updates:,}",
        1e15 * difference,
        "e-15",
        at_most=1000,
    )


def leave_one_out() -> None:
    settings = PredictionSettings(holdout=Holdout.LEAVE_ONE_OUT)
    report("Leave one out, fast regime", seconds(lambda: run(reader(), settings)), "s", at_most=30)


def rcc() -> None:
    settings, times, sizes = PredictionSettings(PredictorKind.RCC, hidden=45), [], []
    run(reader(), replace(settings, hidden=1))  # compiles
    for seed in range(10):
        start = time.perf_counter()
        _, epochs = run(reader(), replace(settings, seed=seed))
        times.append(time.perf_counter() - start)
        sizes.append(next((e.number for e in epochs if e.measures[TRAIN] >= 99), np.inf))
    report("RCC, units to fit 99% of the training set, median of 10 seeds", np.median(sizes))
    report("  of the worst seed", max(sizes), at_most=45)
    report("RCC, to 45 units with its curves, slowest seed", max(times), "s", at_most=3)


def slow_regime_in_the_window(folder: Path) -> None:
    from PySide6.QtCore import QEventLoop, QTimer

    from workbench.features.predict.lab import run_settings
    from workbench.store.project import Project
    from workbench.ui.shell.application import ThreadPolicy, application
    from workbench.ui.shell.window import MainWindow

    application(offscreen=True)
    policy, window = ThreadPolicy(), MainWindow(Project.create(folder / "slow.hypertag"))
    window.show()
    lab, loop, ticks = window.workspace("Predict"), QEventLoop(), []
    lab.views["Learning"].reveal()
    lab.queue.ended.connect(loop.quit)
    clock = QTimer(interval=5, timeout=lambda: ticks.append(time.perf_counter()))
    clock.start()
    for settings in PredictionSettings(), SLOW:  # The first, short run loads the plotting library.
        ticks.clear()
        entry = lab.queue.submit(settings.title, run_settings(reader_source(), settings))
        loop.exec()
        assert entry.run, entry.error
    report("Slow regime in the window, curves drawn live", ticks[-1] - ticks[0], "s", at_most=60)
    report("  longest stall of the window", 1000 * np.diff(ticks).max(), "ms", at_most=100)
    window.close()
    policy.stop()


if __name__ == "__main__":
    elman_update()
    rcc()
    leave_one_out()
    with tempfile.TemporaryDirectory() as home:
        os.environ["HYPERTAG_HOME"] = home
        slow_regime_in_the_window(Path(home))
