"""How soon the window opens, and how it answers in a project of 100,000 sentences."""

import itertools
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLineEdit

from benchmarks.common import report, seconds, treebank
from benchmarks.window import pause, press, project_of, wait_until, window_on
from workbench.ui.shell.window import MainWindow
from workbench.ui.tasks.worker import workers

SENTENCES = 100_000
BETWEEN_KEYS = 120  # milliseconds: a very quick typist
READING = 700  # milliseconds before each sentence, in which the learning goes on
_QT_ALONE = (
    "from PySide6.QtWidgets import *; app = QApplication(['', '-platform', 'offscreen']); "
    "window = QMainWindow(); window.show(); app.processEvents(); print(flush=True)"
)
_WORKBENCH = """
import os, pathlib, sys, time, workbench.cli
from workbench.ui.shell.launch import first_window
os.environ["QT_QPA_PLATFORM"] = "offscreen"
window = first_window(pathlib.Path(sys.argv[1]) if sys.argv[1:] else None)
from workbench.ui.shell.application import ThreadPolicy, application
app, policy = application(), ThreadPolicy()
app.processEvents()
print(flush=True)
while window.session.in_use.model is None:
    time.sleep(0.002)
    app.processEvents()
print(flush=True)
window.close()
"""


def launch(code: str, *arguments: str) -> list[float]:
    """The seconds from starting Python to each line that it prints."""
    start = time.perf_counter()
    command = [sys.executable, "-c", code, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        return [time.perf_counter() - start for _ in child.stdout or ()]


def measure_launch(path: Path) -> None:
    [bare] = min(launch(_QT_ALONE) for _ in range(3))
    report("Peer: an empty Qt window is drawn after", bare, "s")
    for name, arguments in (("the sample", ()), (f"{SENTENCES:,} sentences", (str(path),))):
        drawn, advised = min(launch(_WORKBENCH, *arguments) for _ in range(3))
        report(f"The window is drawn, with {name}", drawn, "s", at_most=2)
        report("  as a multiple of the peer", drawn / bare, "x")
        report("  the first suggestion follows at", advised, "s")


def measure_opening(path: Path) -> None:
    with project_of(()) as empty, window_on(empty) as window:
        times = []
        for _ in range(3):
            window.projects.open(empty)
            wait_until()
            times.append(seconds(lambda: (window.projects.open(path), wait_until(lambda: True))))
            assert len(window.session.project.sentences) == SENTENCES
    report(f"Opening {SENTENCES:,} sentences in a running window", min(times), "s", at_most=2)


def measure_keys(rounds: int = 100) -> None:
    """The processor's time, of all threads, is what a key would take if nothing else ran."""
    clock, processor, learning = [], [], []
    for _ in range(rounds):
        pause(READING)
        for key in "Right", "[", "Return":
            learning.append(any(worker.label == "Learning" for worker in workers().busy))
            began = time.process_time()
            clock.append(1000 * seconds(lambda key=key: press(key)))
            processor.append(1000 * (time.process_time() - began))
            pause(BETWEEN_KEYS)
    report("Keys pressed while the model learns", 100 * np.mean(learning), "%")
    for name, times in ("by the clock", clock), ("in processor time", processor):
        report(f"A key is answered, {name}: median", float(np.median(times)), "ms")
        report("  95th percentile", float(np.percentile(times, 95)), "ms", at_most=100)
        report("  longest", max(times), "ms")


def search(field: QLineEdit, text: str) -> float:
    def ended() -> bool:
        return all(worker.background for worker in workers().busy)

    return seconds(lambda: (field.setText(text), wait_until(ended)))


def measure_searches(window: MainWindow) -> None:
    workspace = window.workspace("Annotate")
    found = search(workspace.annotator.worklist.search, "pressure")
    report("Finding a text in the sentence list", found, "s", at_most=1)


def main() -> None:
    # The shipped model has not seen these, so there is something to retrain on.
    unseen = [s for name in ("ewt", "gum", "lines") for s in treebank(f"{name}-ud-dev")]
    repeated = itertools.islice(itertools.cycle(unseen), SENTENCES)
    del unseen
    # Every other one is left to annotate.
    mixed = (s if n % 2 else replace(s, annotation=None) for n, s in enumerate(repeated))
    with project_of(mixed) as path:
        treebank.cache_clear()
        measure_launch(path)
        measure_opening(path)
        with window_on(path) as window:
            annotator = window.workspace("Annotate").annotator
            wait_until(lambda: window.session.in_use.model)
            measure_searches(window)
            annotator.worklist.search.clear()
            annotator.open(1)
            measure_keys()


if __name__ == "__main__":
    main()
