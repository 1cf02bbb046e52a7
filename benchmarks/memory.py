"""Whether the window's memory levels off over a long stretch of work. It needs Linux.

Arguments: `rounds [SENTENCES [ROUNDS]]`, `renames [COUNT]` or `edits [COUNT]`.
"""

import gc
import random
import resource
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from benchmarks.common import report, treebank
from benchmarks.window import pause, press, project_of, wait_until, window_on
from workbench.features.annotate.tagset_edits import put_tag
from workbench.features.inspect.curation import add_rules, read_rule
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Model
from workbench.models.settings import Net, Settings
from workbench.services.runs.plan import Plan
from workbench.ui.shell.window import MainWindow

_WORKSPACES = "Annotate", "Train", "Inspect", "Parse"
_TO_CHECK = 40
_IDLE_MILLISECONDS = 3500  # The window tidies up once it has been left alone for so long.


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


def edit_without_a_pause(edit: Callable[[MainWindow, int], None], edits: int) -> None:
    """In a small project, by a user who never leaves the window alone for three seconds."""
    to_check = [replace(s, annotation=None) for s in treebank("gum-ud-dev")[:_TO_CHECK]]
    with project_of(to_check + treebank("lines-ud-dev")[:100]) as path, window_on(path) as window:
        visit_tabs(window, *_WORKSPACES)
        for number in range(edits + 1):
            if number % (edits // 3) == 0:
                kept = f"{count_alive(Model)} models and {count_alive(Lexicon)} lexicons kept"
                report(f"{edit.__name__} × {number}, with {kept}", resident_megabytes(), "MB")
            edit(window, number)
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


def train_in_rounds(sentences: int = 2_000, rounds: int = 5) -> None:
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
    name, *sizes = sys.argv[1:] or ["rounds"]
    {
        "rounds": train_in_rounds,
        "renames": lambda edits=30: edit_without_a_pause(rename_a_tag, edits),
        "edits": lambda edits=90: edit_without_a_pause(edit_at_random, edits),
    }[name](*map(int, sizes))
