"""Whether the window's memory levels off over a long stretch of work. It needs Linux.

Arguments: how many sentences of EWT train, and how many rounds.
"""

import gc
import resource
import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from benchmarks.common import report, treebank
from benchmarks.window import pause, press, project_of, wait_until, window_on
from workbench.features.inspect.curation import read_rule
from workbench.features.train.plan import Plan
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.ui.shell.window import MainWindow

_IDLE_MILLISECONDS = 3500  # The window tidies up once it has been left alone for so long.


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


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
    for name in "Annotate", "Train", "Inspect", "Parse":
        tabs = window.workspace(name).findChild(QTabWidget)
        for tab in reversed(range(tabs.count() if tabs else 0)):
            tabs.setCurrentIndex(tab)
            pause(100)
            wait_until()
    pause(_IDLE_MILLISECONDS)
    wait_until()


def main(sentences: int = 2_000, rounds: int = 5) -> None:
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
                models = sum(Model in type(each).__mro__ for each in gc.get_objects())
                report(f"  after round {number + 1}, with {models} models kept", after[-1], "MB")
    report("The last round over the middle one", after[-1] / after[(rounds - 1) // 2], "x")
    report("Peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, "MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
