"""How soon the window opens and answers keys, and whether its memory levels off. Linux only."""

import gc
import itertools
import random
import resource
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QLineEdit, QTabWidget

from benchmarks.common import report, run_parts, seconds, treebank
from benchmarks.window import pause, press, project_of, wait_until, window_on
from workbench.features.annotate.tagset_edits import put_tag
from workbench.features.inspect.curation import add_rules, read_rule
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.services.runs.plan import Plan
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
_WORKSPACES = "Annotate", "Train", "Inspect", "Parse"
_TO_CHECK = 40
_IDLE_MILLISECONDS = 3500  # The window tidies up once it has been left alone for so long.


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


def speed() -> None:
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


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def count_alive(kind: type) -> int:
    return sum(kind in type(each).__mro__ for each in gc.get_objects())


def visit_tabs(window: MainWindow, *workspaces: str) -> None:
    for name in workspaces:
        tabs = window.workspace(name).findChild(QTabWidget)
        for tab in reversed(range(tabs.count() if tabs else 0)):
            tabs.setCurrentIndex(tab)
            pause(100)
            wait_until()


def rename_a_tag(window: MainWindow, number: int) -> None:
    project = window.session.project
    tag = project.tagset.tags[number % len(project.tagset.tags)]
    classes = [name for name, members in project.tagset.classes.items() if tag.name in members]
    put_tag(project, replace(tag, name=f"T{number}"), classes, was=tag.name)


def edit_at_random(window: MainWindow, number: int) -> None:
    """Rename a tag, edit a word, add a rule, check a sentence or undo, and look at a workspace."""
    project, rng = window.session.project, random.Random(number)
    tags = rng.sample(project.tagset.names, 3)
    match rng.randrange(5):
        case 0:
            rename_a_tag(window, number)
        case 1:
            project.set_word_tags(f"word{number}", tags)
        case 2:
            add_rules(project, [read_rule(project, " ".join(tags))])
        case 3:
            window.workspace("Annotate").annotator.open(1 + number % _TO_CHECK)
            press("Return")
        case 4:
            project.history.undo()
    wait_until()
    visit_tabs(window, rng.choice(_WORKSPACES))


def memory_in_edits(edits: int = 60) -> None:
    """In a small project, by a user who never leaves the window alone for three seconds."""
    to_check = [replace(s, annotation=None) for s in treebank("gum-ud-dev")[:_TO_CHECK]]
    with project_of(to_check + treebank("lines-ud-dev")[:100]) as path, window_on(path) as window:
        visit_tabs(window, *_WORKSPACES)
        for number in range(edits + 1):
            if number % (edits // 3) == 0:
                kept = f"{count_alive(Model)} models and {count_alive(Lexicon)} lexicons kept"
                report(f"After {number} edits, with {kept}", resident_megabytes(), "MB")
            edit_at_random(window, number)
            pause(600)
            wait_until()


def work_a_round(window: MainWindow, number: int) -> None:
    """Check five sentences, add a rule, train two nets, and look at every tab."""
    project = window.session.project
    window.workspace("Annotate").annotator.open(1 + 5 * number)
    for _ in range(5):
        press("Return")
    rule = read_rule(project, f"DET DET {project.tagset.names[number]}")
    project.set_rules(project.rules.only([*project.rules.listed, rule]))
    for net in Net.HODYNE, Net.STRUCTURED:
        window.workspace("Train").queue.submit(net.label, Plan(Settings(net)).to_dict())
    wait_until()
    visit_tabs(window, *_WORKSPACES)
    pause(_IDLE_MILLISECONDS)
    wait_until()


def memory_in_training(sentences: int = 2_000, rounds: int = 5) -> None:
    to_check = [replace(s, annotation=None) for s in treebank("gum-ud-dev")[: 5 * rounds]]
    with project_of(to_check + treebank("ewt-ud-train")[:sentences]) as path:
        treebank.cache_clear()
        with window_on(path) as window:
            wait_until()
            report("Resident at the start", resident_megabytes(), "MB")
            after = []
            for number in range(rounds):
                work_a_round(window, number)
                after.append(resident_megabytes())
                models = count_alive(Model)
                report(f"  after round {number + 1}, with {models} models kept", after[-1], "MB")
    report("The last round over the middle one", after[-1] / after[(rounds - 1) // 2], "x")
    report("Peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, "MB")


if __name__ == "__main__":
    run_parts(__doc__, speed, memory_in_training, memory_in_edits)
