"""The Train workspace under load, in a real window, and `compare` as a user runs it.

Name any of `stalls`, `stop`, `cores` and `compare` to run only those.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from benchmarks.common import ROOT, report, seconds, treebank
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.models.settings import Net, Settings
from workbench.services.runs.plan import Plan
from workbench.store.project import Project
from workbench.ui.runs.queue import RunEntry, RunState
from workbench.ui.shell.application import ThreadPolicy, application
from workbench.ui.shell.window import MainWindow
from workbench.ui.tasks.worker import workers
from workbench.ui.train.workspace import TrainWorkspace

FOUR_NETS = (Net.HODYNE, Net.PERCEPTRON, Net.LMS, Net.STRUCTURED)
STOPPED_AFTER = (0.05, 0.3, 0.7, 1.5, 3, 6, 12)  # seconds
COMPARED = 600


def new_project(path: Path, sentences: Sequence[Sentence]) -> Project:
    project = Project.create(path)
    finish(project.sentences.add(sentences))
    return project


def wait_until(ended: Callable[[], bool], tick: int = 5) -> np.ndarray:
    """Run the event loop, and return the seconds between the ticks of a timer, `tick` ms apart."""
    loop, ticks = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=tick, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()) or (ended() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(ticks)


def idle() -> bool:
    return not workers().busy


def submit(train: TrainWorkspace, nets: Sequence[Net]) -> list[RunEntry]:
    plans = [Plan(Settings(net)) for net in nets]
    return [train.queue.submit(plan.name, plan.to_dict()) for plan in plans]


def complete(train: TrainWorkspace, nets: Sequence[Net], tick: int = 5) -> np.ndarray:
    entries = submit(train, nets)
    gaps = wait_until(idle, tick)
    if failed := [entry for entry in entries if entry.state is not RunState.DONE]:
        sys.exit(f"{failed[0].name} failed: {failed[0].error}")
    return gaps


def stalls(train: TrainWorkspace) -> None:
    gaps = 1000 * complete(train, FOUR_NETS)
    report("Four runs on EWT train: until all are stored", gaps.sum() / 1000, "s")
    report("  GUI thread's gaps, 99th percentile", np.percentile(gaps, 99), "ms")
    report("  GUI thread's longest gap", gaps.max(), "ms", at_most=100)


def stop(train: TrainWorkspace) -> None:
    delays = []
    for wait in STOPPED_AFTER:
        entries, due = submit(train, FOUR_NETS), time.perf_counter() + wait
        wait_until(lambda due=due: time.perf_counter() > due)
        train.queue.stop(entries)
        delays.append(wait_until(idle).sum())
    report("From Stop until all four threads have ended, median", np.median(delays), "s")
    report(f"  longest of {len(delays)} tries", max(delays), "s", at_most=0.5)


def cores(train: TrainWorkspace) -> None:
    def timed(*nets: Net) -> float:
        return complete(train, nets, tick=50).sum()  # A quicker timer would take a share of a core.

    for first, second in (Net.HODYNE, Net.PERCEPTRON), (Net.LMS, Net.LMS):
        # The runs alone flank the pair, so that a drift in the machine's speed cancels out.
        rounds = np.array([(timed(first), timed(first, second), timed(second)) for _ in range(3)])
        in_turn, together = rounds[:, 0] + rounds[:, 2], rounds[:, 1]
        report(f"{first.label} and {second.label} on EWT train, in turn", np.median(in_turn), "s")
        report("  together", np.median(together), "s")
        report("  speed-up, median of three", np.median(in_turn / together), "×", at_least=1.6)
        report("  least", min(in_turn / together), "×")


def in_window(folder: Path, parts: Sequence[Callable[[TrainWorkspace], None]]) -> None:
    application(offscreen=True)
    policy = ThreadPolicy()
    sentences = treebank("ewt-ud-train")
    # A small project goes first, so that compiling the kernels is not measured.
    for name, corpus in ("small", sentences[:300]), ("whole", sentences):
        window = MainWindow(new_project(folder / f"{name}.hypertag", corpus))
        window.show()
        train = window.workspace("Train")
        assert isinstance(train, TrainWorkspace)
        wait_until(idle)
        for part in parts if name == "whole" else [lambda train: complete(train, FOUR_NETS)]:
            part(train)
        window.close()
    policy.stop()


def compare(folder: Path) -> None:
    declaratives = [sentence for sentence in treebank("ewt-ud-train") if sentence.declarative]

    def timed(count: int) -> float:
        path = folder / f"{count}.hypertag"
        new_project(path, random.Random(0).sample(declaratives, count)).close()
        command = [sys.executable, ROOT / "main.py", "compare", path, "-o", folder / f"{count}"]
        return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    timed(30)  # So that compiling is not measured.
    report(f"compare on {COMPARED} declaratives of EWT train", timed(COMPARED), "s", at_most=60)


def main(names: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HYPERTAG_HOME"] = folder
        if parts := [part for part in (stalls, stop, cores) if part.__name__ in names]:
            in_window(Path(folder), parts)
        if "compare" in names:
            compare(Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or ["stalls", "stop", "cores", "compare"])
