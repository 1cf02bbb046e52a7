"""The tour: a strip above the workspace, which takes the user once round the loop."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFrame

from workbench.ui.panel import Workspace
from workbench.ui.preferences import preferences
from workbench.ui.tour_step import TourNotes, TourStep
from workbench.ui.widgets.controls import (
    GAP,
    action,
    button,
    column,
    icon_button,
    label,
    restyle,
    row,
)

STOPS = ("Annotate", "Train", "Inspect", "Parse", "Study")
"""The workspaces in turn. Each one's step is `<Name>Step` in `ui/<name>/tour_step.py`."""
_DISMISSED = "tour dismissed"


class Tour(QFrame):
    """It never takes the keys from the workspace, and moves on only when the user does."""

    def __init__(self, bring_up: Callable[[str], Workspace]) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setAccessibleName("Tour")
        self._bring_up, self._place, self._notes = bring_up, 0, TourNotes()
        self._is_away = False
        self.step: TourStep[Any] | None = None
        self._count, self._title = label(role="caption"), label(role="title")
        self.text = label(wrap=True)
        self.back = action(self, "Back in the tour", partial(self._move, -1), "Shift+F9")
        self.next = action(self, "Next in the tour", partial(self._move, +1), "F9")
        self._next_button = button(self.next)
        close = icon_button(action(self, "Close the tour", self.dismiss, icon_name="close"))
        heading = column(self._count, self._title, gap=0)
        parts = heading, self.text, button(self.back, "Back"), self._next_button, close
        self.setLayout(strip := row(*parts, grow=self.text))
        strip.insertSpacing(1, GAP)
        strip.setContentsMargins(GAP + 2, 4, 3, 4)
        self.hide()

    def start(self, workspace: str = STOPS[0]) -> None:
        preferences().remove(_DISMISSED)
        self._notes = TourNotes()
        self._go_to(STOPS.index(workspace))

    def resume(self, workspace: str) -> None:
        """Go on at that workspace's step, unless the user has dismissed the tour."""
        if workspace in STOPS and not preferences().value(_DISMISSED, False, bool):
            self.start(workspace)

    def stop(self) -> None:
        """End it for now, as when its project closes."""
        self._leave_step()
        self.hide()

    def dismiss(self) -> None:
        """End it until the user asks for it again."""
        preferences().setValue(_DISMISSED, True)
        if self.step is not None:
            self.step.session.say("Help › Tour opens the tour again")
        self.stop()

    def follow(self, workspace: str) -> None:
        """The user has brought up this workspace, in which the step's words may make no sense."""
        self._is_away = workspace != STOPS[self._place]
        self._show_step()

    def _move(self, steps: int) -> None:
        if self._place + steps < len(STOPS):
            self._go_to(self._place + steps)
        else:
            self.dismiss()

    def _go_to(self, place: int) -> None:
        self._leave_step()
        self._place, name = place, STOPS[place]
        module = importlib.import_module(f"workbench.ui.{name.lower()}.tour_step")
        self.step = step = getattr(module, f"{name}Step")(self._bring_up(name), self._notes)
        step.changed.connect(self._show_step)
        step.begin()
        self._count.setText(f"Tour, step {place + 1} of {len(STOPS)}")
        self._title.setText(step.title)
        self.back.setEnabled(place > 0)
        self.show()

    def _leave_step(self) -> None:
        if self.step is not None:
            self.step.changed.disconnect(self._show_step)
            self.step.deleteLater()
            self.step = None

    def _show_step(self) -> None:
        if (step := self.step) is not None:
            reminder = f"Look round as you like. This step waits in {STOPS[self._place]}."
            self.text.setText(reminder if self._is_away and not step.done else step.text)
            self.setAccessibleDescription(self.text.text())
            onward = "Finish" if self._place == len(STOPS) - 1 else "Next" if step.done else "Skip"
            self._next_button.setText(f"{onward}  (F9)")
            restyle(self._next_button, "primary", step.done)
            restyle(self, "tone", "good" if step.done else "accent")
