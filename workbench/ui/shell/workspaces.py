"""One project's workspaces, and the drawer under them."""

import importlib

from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from workbench.services.mistake import Mistake
from workbench.ui.panel import Workspace
from workbench.ui.preferences import preferences
from workbench.ui.session import Session
from workbench.ui.shell.drawer import Drawer
from workbench.ui.tasks.worker import workers
from workbench.ui.widgets.controls import column, split

WORKSPACES = {
    "Annotate": "pencil-outline",
    "Train": "chart-bell-curve-cumulative",
    "Inspect": "magnify-scan",
    "Parse": "code-brackets",
    "Study": "text-search",
    "Predict": "crystal-ball",
}
"""Each one's icon. Its class is `<Name>Workspace` in `ui/<name>/workspace.py`."""


def workspace_class(name: str) -> type[Workspace]:
    module = importlib.import_module(f"workbench.ui.{name.lower()}.workspace")
    found: type[Workspace] = getattr(module, f"{name}Workspace")
    return found


class Workspaces(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.drawer = Drawer(session)
        self._stack = QStackedWidget()
        self._built: dict[str, Workspace] = {}
        self.setLayout(column(split("", {self._stack: 55, self.drawer: 45}, upright=True)))
        session.rule_offers_wanted.connect(self._offer_rules)

    @property
    def current(self) -> Workspace | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, Workspace) else None

    def workspace(self, name: str) -> Workspace:
        """Built when first wanted, so that the window opens at once."""
        if name not in self._built:
            built = self._built[name] = workspace_class(name)(self.session)
            self._stack.addWidget(built)
            for key, splitter in self._splitters(built).items():
                if state := preferences().value(key):
                    splitter.restoreState(state)
        return self._built[name]

    def bring_up(self, name: str) -> Workspace:
        with workers().queue.holding():  # Building it makes thousands of calls into Qt.
            workspace = self.workspace(name)
            left = self.current
            self._stack.setCurrentWidget(workspace)
        workspace.setFocus()
        if workspace is not left:
            self.drawer.follow(left, workspace)
        return workspace

    def remember_layout(self) -> None:
        stored = preferences()
        for key, splitter in self._splitters(self._stack).items():
            stored.setValue(key, splitter.saveState())

    def _offer_rules(self, mistake: Mistake) -> None:
        # Imported late, so that the window starts without Inspect's modules.
        from workbench.ui.inspect.make_rule import MakeRuleDialog

        MakeRuleDialog(self, self.session, mistake).open()

    def _splitters(self, within: QWidget) -> dict[str, QSplitter]:
        found = within.findChildren(QSplitter)
        return {f"splitters/{s.objectName()}": s for s in found if s.objectName()}
