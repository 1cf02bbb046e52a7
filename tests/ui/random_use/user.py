"""A user who works the window at random, and likes best what they have not yet tried."""

import random
import re
import time
from collections import Counter

from PySide6.QtCore import QEventLoop, QThread, QTimer
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QMenu, QMenuBar, QWidget

from tests.ui.random_use.gestures import KEYS, front_window, gestures_of, press, scroll_to
from workbench.features.sample import is_sample
from workbench.ui.shell.workspaces import WORKSPACES, workspace_class
from workbench.ui.tasks.worker import workers

# These lead away from the workspace or the project, or are slow, so they are chosen less often.
RARE = re.compile(
    rf"(menu )?({'|'.join(WORKSPACES)}|New project…|Open (pro|the sam).*|Save as…|Restore a b.*"
    r"|.*[Tt]heme|Light|Dark|.*system|.*(er|al) text|Keys|Glossary|About|Open recent|.*  \(/.*)"
)
ROUTE = [*WORKSPACES, "Annotate", "Inspect", "Study", "Study"]  # The larger come more often.
WAYS_OUT = ("Cancel", "Close")
# Of the processor, so that a busy machine gets as far. A paused task takes none, hence the second.
PATIENCE_SECONDS, LONGEST_WAIT_SECONDS = 1.5, 15
STEPS_BESIDE_SLOW_WORK = 8


class RandomUser:
    def __init__(self, window, seed, log, haste=0.0):
        """With the probability `haste`, a step does not wait for the work of the one before."""
        self.window, self.rng, self.log, self.haste = window, random.Random(seed), log, haste
        self.tried, self.seen = Counter(), set()
        self.before_step = lambda: None
        self._slow = Counter()  # by task, the steps that have been taken beside it

    def work(self, steps):
        """Take `steps`, shared among the workspaces of the route.

        A timer drives the gestures, since a click that opens a dialog returns only when that
        closes. The user meanwhile begins other gestures, from the dialog's own event loop.
        """
        self._steps = self._plan(steps)
        self._gestures, self._levels, self._errors = {}, [], []
        self._loop = QEventLoop()
        self._wake()
        self._loop.exec()
        if self._errors:
            raise self._errors[0]

    def _wake(self):
        QTimer.singleShot(1, self._tick)

    def _tick(self):
        level, depth = QThread.currentThread().loopLevel(), len(self._levels)
        if depth and level <= self._levels[-1]:  # A key or a click is still being delivered.
            self._wake()
            return
        if depth not in self._gestures:
            if gesture := next(self._steps, None):
                self._gestures[depth] = gesture
            elif window := QApplication.activePopupWidget() or QApplication.activeModalWidget():
                window.close()
            elif not depth:
                self._loop.quit()
                return
        self._wake()
        self._levels.append(level)
        try:
            next(self._gestures.get(depth, iter(())))
        except StopIteration:
            self._gestures.pop(depth, None)
        except Exception as error:
            self._errors.append(error)
            self._steps.close()
        finally:
            self._levels.pop()
            self._gestures.pop(depth + 1, None)

    def _plan(self, steps):
        stay, route = 0, self.rng.sample(ROUTE, len(ROUTE))
        for number in range(steps):
            if not self.window.isVisible():  # Keys have led to Quit.
                return
            stay = stay + 1 if front_window() is not self.window else 0
            yield self._step(number, route[number * len(route) // steps], stay)

    def _step(self, number, workspace, stay):
        yield from self._wait() if self.rng.random() >= self.haste else ()
        self.before_step()
        if not QApplication.activePopupWidget():  # There is no window manager to do this.
            shown = [w for w in QApplication.topLevelWidgets() if w.isVisible() and w.isWindow()]
            aside = [w for w in shown if w.parentWidget() and w.inherits("QDialog")]
            wanted = QApplication.activeModalWidget() or next(iter(aside), self.window)
            if not (QApplication.activeWindow() in shown and not aside):
                wanted.activateWindow()
                yield
        front = front_window() or self.window
        name, gesture = self._choose(front, workspace, stay)
        self.tried[name] += 1
        print(number, name, file=self.log, flush=True)
        yield from gesture

    def _wait(self):
        """Work that outlasts the user's patience goes on for some steps, and is then cancelled."""
        for worker in list(workers().busy):
            if worker.task in self._slow:
                self._slow[worker.task] += 1
                if worker.background and self._slow[worker.task] > STEPS_BESIDE_SLOW_WORK:
                    worker.stop()
        used, start = time.process_time(), time.monotonic()
        yield
        while busy := [w for w in workers().busy if w.task and w.task not in self._slow]:
            is_long = time.monotonic() - start > LONGEST_WAIT_SECONDS
            if is_long or time.process_time() - used > PATIENCE_SECONDS:
                self._slow.update(worker.task for worker in busy)
            time.sleep(0.01)
            yield

    def _choose(self, front, workspace, stay):
        rng, widgets = self.rng, [front, *front.findChildren(QWidget)]
        widgets = [w for w in widgets if w.isVisible() and w.window() is front]
        self.seen.update(map(type, widgets))
        is_due = workspace_class(workspace) not in self.seen
        if front is not self.window and (is_due or rng.random() < stay / 60):
            return "close", _close(front)
        is_elsewhere = self.window.workspaces.current.name != workspace
        if front is self.window and is_elsewhere and (is_due or rng.random() < 0.5):
            return workspace, press(f"Ctrl+{list(WORKSPACES).index(workspace) + 1}")
        choices = [
            (f"{_owner(widget)}: {name}", widget, gesture, _liking(widget, name))
            for widget in widgets
            if widget.isEnabled() and not _is_part(widget)
            for name, gesture in gestures_of(widget).items()
        ]
        if not choices or rng.random() < 0.1:
            key = rng.choice(KEYS)
            return f"key {key}", press(key)
        weights = [liking / (1 + self.tried[name]) ** 1.5 for name, _, _, liking in choices]
        [(name, widget, gesture, _)] = rng.choices(choices, weights)
        scroll_to(widget)
        return name, gesture(rng)


def _close(window):
    window.close()
    yield


def _is_part(widget):
    return isinstance(widget.parentWidget(), QAbstractSpinBox) or (
        isinstance(widget.parentWidget(), QComboBox) and not isinstance(widget, QMenu)
    )


def _owner(widget):
    """The panel or dialog that it is part of."""
    while parent := widget.parentWidget():
        widget, module = parent, type(parent).__module__
        if module.startswith("workbench.") and not module.startswith("workbench.ui.widgets"):
            break
    return type(widget).__name__


def _liking(widget, name):
    leaves_for_tour = name == "menu Tour" and not is_sample(widget.window().session.project)
    if RARE.fullmatch(name) or leaves_for_tour:
        return 0.01
    if name.startswith("tab ") or "_search" in name:
        return 1.5
    return 0.2 if isinstance(widget, QMenuBar) or name in WAYS_OUT else 1
