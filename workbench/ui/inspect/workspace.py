"""Read a net's weights, and curate the rules on their evidence."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.ui.inspect.candidates_panel import CandidatesPanel
from workbench.ui.inspect.context import InspectContext, InspectPanel
from workbench.ui.inspect.rules_panel import RulesPanel
from workbench.ui.inspect.trace_panel import TracePanel
from workbench.ui.inspect.weights_panel import WeightsPanel
from workbench.ui.panel import Workspace
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action, boxed, button, column, icon_button, label, row


class InspectWorkspace(Workspace):
    name = "Inspect"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.context, self.tabs = InspectContext(self), QTabWidget()
        self.weights, self.candidates = WeightsPanel(self.context), CandidatesPanel(self.context)
        self.rules, self.trace = RulesPanel(self.context), TracePanel(self.context)
        self._panels: dict[str, InspectPanel] = {
            "Weights": self.weights,
            "Candidates": self.candidates,
            "Rules": self.rules,
            "Trace": self.trace,
        }
        self._commands: list[QAction | None] = [self.context.train, self.context.stop]
        for number, (title, panel) in enumerate(self._panels.items(), 1):
            self.tabs.addTab(panel, title)
            self._commands += [
                None,
                action(self, title, panel.reveal, f"Alt+{number}"),
                *panel.commands(),
            ]
        training = button(self.context.train), icon_button(self.context.stop)
        model = row(label("Model", "muted"), self.context.choice, *training)
        self.tabs.setCornerWidget(boxed(model))
        self.setLayout(column(self.notice, self.tabs, grow=self.tabs))
        self._turn()
        self.tabs.currentChanged.connect(self._turn)
        self.context.tuple_wanted.connect(self.weights.find_input)
        session.run_wanted.connect(self.context.inspect)
        session.rule_wanted.connect(self.rules.show_rule)

    def commands(self) -> list[QAction | None]:
        return self._commands

    def other_keys(self) -> dict[str, str]:
        return {
            "Shift+↑ ↓, Ctrl+A": "Select several candidates, rules or tuples",
            "L": "Draw Hodyne's links for the chosen string",
        }

    def _turn(self) -> None:
        """A hidden tab's commands leave the menu, so that none acts on a selection out of sight."""
        self.focus_target = self.tabs.currentWidget()
        for panel in self._panels.values():
            for command in panel.commands():
                command.setVisible(panel is self.tabs.currentWidget())
