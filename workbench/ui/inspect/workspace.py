"""Read a net's weights, and curate the rules on their evidence."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.ui.inspect.bench import Bench, InspectPanel
from workbench.ui.inspect.candidates_panel import CandidatesPanel
from workbench.ui.inspect.rules_panel import RulesPanel
from workbench.ui.inspect.trace_panel import TracePanel
from workbench.ui.inspect.weights_panel import WeightsPanel
from workbench.ui.panel import Workspace
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action, boxed, button, column, label, row


class InspectWorkspace(Workspace):
    name = "Inspect"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench, self.tabs = Bench(self), QTabWidget()
        self.weights, self.candidates = WeightsPanel(self.bench), CandidatesPanel(self.bench)
        self.rules, self.trace = RulesPanel(self.bench), TracePanel(self.bench)
        self._commands: list[QAction | None] = [self.bench.train]
        self._add(self.weights, "Weights", "Alt+1")
        self._add(self.candidates, "Candidates", "Alt+2")
        self._add(self.rules, "Rules", "Alt+3")
        self._add(self.trace, "Trace", "Alt+4")
        model = row(label("Model", "muted"), self.bench.choice, button(self.bench.train))
        self.tabs.setCornerWidget(boxed(model))
        self.setLayout(column(self.notice, self.tabs, grow=self.tabs))
        self.setFocusProxy(self.weights)
        self.tabs.currentChanged.connect(lambda: self.setFocusProxy(self.tabs.currentWidget()))
        self.bench.tuple_wanted.connect(self.weights.find_input)
        session.run_wanted.connect(self.bench.inspect)
        session.rule_wanted.connect(self.rules.show_rule)

    def commands(self) -> list[QAction | None]:
        return self._commands

    def other_keys(self) -> dict[str, str]:
        return {"L": "Draw Hodyne's links for the chosen string"}

    def _add(self, panel: InspectPanel, title: str, keys: str) -> None:
        self.tabs.addTab(panel, title)
        self._commands += [None, action(self, title, panel.reveal, keys), *panel.commands()]
        for command in panel.commands():
            command.triggered.connect(lambda: self.tabs.setCurrentWidget(panel))
